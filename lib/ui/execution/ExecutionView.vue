<script setup lang="ts">
import { computed, ref, shallowRef } from 'vue';
import type { RouteView, RunView } from '../../model/api/views';
import { useContext } from '../app/context';
import { useLive } from '../client/live';
import EmptyState from '../parts/EmptyState.vue';
import Icon from '../parts/Icon.vue';
import LoadState from '../parts/LoadState.vue';
import Notice from '../parts/Notice.vue';
import BacklogDialog from './BacklogDialog.vue';
import ConnectionList from './ConnectionList.vue';
import RouteCard, { type RouteAction } from './RouteCard.vue';
import RunList from './RunList.vue';
import RunStarted from './RunStarted.vue';
import StartRunDialog from './StartRunDialog.vue';
import TransferDialog from './TransferDialog.vue';

const { api, can, t } = useContext();
const live = useLive(() => api.get('routes'));

/** A dispatch is shown only if it has runs, expects messages or has refused a request, and what is gone only while work is left in it. */
const routes = computed(() =>
  live.data.value?.items.filter(({ kind, state, backlog, refused, input, expected }) =>
    state === 'gone' ? backlog > 0 : kind === 'route' || input === 'trigger' || refused !== null || expected !== null,
  ),
);
const targets = computed(
  () =>
    routes.value?.filter(
      ({ id, kind, state }) => kind === 'route' && state === 'active' && can('dispatch.execution.write', id),
    ) ?? [],
);
const dialog = shallowRef<{ action: RouteAction; route: RouteView }>();
const started = shallowRef<RunView>();
const message = ref('');
const close = (): void => (dialog.value = undefined);
</script>

<template>
  <div class="stack">
    <LoadState :live="live" />
    <Notice v-if="message" colour="green">
      {{ message }}
      <template #actions>
        <button class="quiet" :aria-label="t('dismiss')" @click="message = ''"><Icon name="cross" /></button>
      </template>
    </Notice>
    <div v-if="routes?.length" class="route-cards">
      <RouteCard v-for="route in routes" :key="route.id" :route="route" @choose="dialog = { action: $event, route }" />
    </div>
    <EmptyState
      v-else-if="routes"
      class="card"
      icon="branch"
      :title="t('routes.empty')"
      :text="t('routes.empty.text')"
    />
    <ConnectionList />
    <RunList />

    <template v-if="dialog">
      <StartRunDialog
        v-if="dialog.action === 'start'"
        :route="dialog.route"
        @started="started = $event"
        @close="close"
      />
      <TransferDialog
        v-else-if="dialog.action === 'transfer'"
        :route="dialog.route"
        @started="started = $event"
        @close="close"
      />
      <BacklogDialog
        v-else
        :route="dialog.route"
        :action="dialog.action"
        :targets="targets"
        @done="message = $event"
        @close="close"
      />
    </template>
    <RunStarted v-else-if="started" :started="started" @close="started = undefined" />
  </div>
</template>
