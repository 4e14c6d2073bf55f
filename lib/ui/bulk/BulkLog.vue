<!-- The latest bulk actions, for whoever was not there when they ended. -->
<script setup lang="ts">
import { ref } from 'vue';
import { useContext } from '../app/context';
import { useLive } from '../client/live';
import LoadState from '../parts/LoadState.vue';
import BulkSummary from './BulkSummary.vue';

const { api, t } = useContext();
const isOpen = ref(false);
const live = useLive(async () => (isOpen.value ? api.get('bulks', { limit: 10 }) : undefined), {
  dependsOn: () => isOpen.value,
  interval: 3000,
});
const page = live.data;
</script>

<template>
  <details @toggle="isOpen = $event.newState === 'open'">
    <summary>{{ t('bulk.log') }}</summary>
    <template v-if="isOpen">
      <LoadState :live="live" />
      <ul v-if="page?.items.length" class="card lines bulk-log" :aria-label="t('bulk.log')">
        <li v-for="bulk in page.items" :key="bulk.id"><BulkSummary :bulk="bulk" /></li>
      </ul>
      <p v-else-if="page" class="muted">{{ t('bulk.log.empty') }}</p>
    </template>
  </details>
</template>
