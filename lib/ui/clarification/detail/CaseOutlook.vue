<script setup lang="ts">
import { computed } from 'vue';
import { useContext } from '../../app/context';
import { useLive } from '../../client/live';
import LoadState from '../../parts/LoadState.vue';
import Notice from '../../parts/Notice.vue';
import { useCanvas } from '../../snapshots/review';

/** `known` is the case's own cause, which needs no repeating. */
const { id, known } = defineProps<{ id: number; known?: string; ofGroup?: boolean }>();
const { api, place, t } = useContext();
const canvas = useCanvas();
const path = `cases/${id}/outlook` as const;
const live = useLive(() => (canvas?.isDirty() ? api.ask(path, { flows: canvas.flows() }) : api.get(path)), {
  interval: 3000,
});
const outlook = live.data;

const destination = computed(() => {
  const { cause, skipped, outputs = [], routes = [] } = outlook.value ?? {};
  if (cause) return cause === known ? t('outlook.sameCause') : t('outlook.cause', { cause });
  if (skipped) return t('outlook.skipped');
  if (!outputs.length) return t('outlook.again', { routes: routes.join(', ') });
  return t(routes.length ? 'outlook.routes' : 'outlook.outputs', {
    outputs: outputs.join(', '),
    routes: routes.join(', '),
  });
});
</script>

<template>
  <LoadState v-if="live.error.value" :live="live" />
  <div v-else-if="outlook" class="stack tight">
    <Notice :colour="outlook.cause ? 'orange' : outlook.outputs.length ? 'green' : 'grey'">
      <strong v-if="ofGroup">{{ t('outlook.newest') }}</strong>
      {{ t(outlook.changed ? 'outlook.changed' : 'outlook.unchanged') }} {{ destination }}
    </Notice>
    <Notice v-if="outlook.draft" colour="blue">
      {{ t(`outlook.draft.${outlook.draft}`) }}
      <template v-if="!ofGroup" #actions>
        <button type="button" @click="place.open('draft', 0)">{{ t('draft.review') }}</button>
      </template>
    </Notice>
  </div>
</template>
