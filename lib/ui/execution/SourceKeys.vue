<!-- Whether a route's target is in step with its source. -->
<script setup lang="ts">
import { computed } from 'vue';
import type { RouteView } from '../../model/api/views';
import { useContext } from '../app/context';
import { useAction } from '../client/action';
import { download } from '../client/download';
import Notice from '../parts/Notice.vue';

const { route, keys } = defineProps<{ route: RouteView; keys: NonNullable<RouteView['keys']> }>();
const { api, t, number } = useContext();
const { run, busy, error } = useAction();

const STATES = [
  ['delivered', 'green'],
  ['waiting', 'blue'],
  ['clarification', 'orange'],
  ['closed', 'red'],
  ['vanished', 'grey'],
  ['skipped', 'grey'],
] as const;
const shown = computed(() => STATES.filter(([state]) => state !== 'skipped' || keys.skipped > 0));
const COLOURS = { 'in-step': 'green', 'catching-up': 'blue', unread: 'orange', 'not-in-step': 'orange' } as const;

async function saveVanished(): Promise<void> {
  const pages: string[] = [];
  for (let after: string | null = ''; after !== null;) {
    const page: { items: string[]; next: string | null } = await api.get(
      `routes/${encodeURIComponent(route.id)}/vanished`,
      { after },
    );
    pages.push(page.items.map((key) => `${key}\n`).join(''));
    after = page.next;
  }
  download('vanished-keys.txt', new Blob(pages, { type: 'text/plain' }));
}
</script>

<template>
  <div class="stack tight" role="group" :aria-label="t('keys')">
    <p class="row">
      <strong>{{ t('keys') }}</strong><span v-if="route.source" class="badge" :class="COLOURS[route.source]">{{
        t(`source.${route.source}`)
      }}</span>
    </p>
    <p class="row small legend">
      <span v-for="[state, colour] in shown" :key="state" :class="{ muted: keys[state] === 0 }">
        <span class="dot" :class="colour" />{{ number(keys[state]) }} {{ t(`keys.${state}`) }}
      </span>
      <button v-if="keys.vanished" class="link" :aria-busy="busy" @click="run(saveVanished)">
        {{ t('keys.download') }}
      </button>
    </p>
    <Notice v-if="error" colour="red">{{ error }}</Notice>
  </div>
</template>
