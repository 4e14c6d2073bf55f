<script setup lang="ts">
import { computed } from 'vue';
import type { RunView } from '../../model/api/views';
import { countWaiting } from '../../model/work/operations';
import { useContext } from '../app/context';

const { run } = defineProps<{ run: RunView }>();
const { t, number } = useContext();

/** Every record of the run is in exactly one segment of the bar. */
const parts = computed(() => {
  const { counts } = run;
  const { unchanged, stillWaiting, stillOpen, stillClosed } = counts;
  const all = [
    { name: 'completed', colour: 'green', count: counts.completed },
    { name: 'unchanged', colour: 'grey', count: counts.unchanged },
    { name: 'skipped', colour: 'grey', count: counts.skipped - unchanged - stillWaiting - stillOpen - stillClosed },
    { name: 'failed', colour: 'red', count: counts.failed },
    { name: 'stillClosed', colour: 'red', count: stillClosed },
    { name: 'stillOpen', colour: 'orange', count: stillOpen },
    { name: 'clarification', colour: 'orange', count: counts.clarification },
    { name: 'waiting', colour: 'blue', count: countWaiting(counts) },
    { name: 'stillWaiting', colour: 'blue', count: stillWaiting },
  ] as const;
  return all.filter(({ count }) => count > 0);
});
</script>

<template>
  <div class="stack tight">
    <div
      class="meter"
      :class="{ reading: run.status === 'reading' }"
      role="progressbar"
      :aria-label="t('progress')"
      :aria-valuemax="run.counts.total"
      :aria-valuenow="run.status === 'reading' ? undefined : run.counts.total - countWaiting(run.counts)"
    >
      <span v-for="part in parts" :key="part.name" :class="part.colour" :style="{ flexGrow: part.count }" />
    </div>
    <p class="row small legend">
      <strong>{{
        t(run.status === 'reading' ? 'run.recordsSoFar' : 'run.records', { count: run.counts.total })
      }}</strong>
      <span v-for="part in parts" :key="part.name" class="muted">
        <span class="dot" :class="part.colour" />{{ number(part.count) }} {{ t(`run.part.${part.name}`) }}
      </span>
    </p>
  </div>
</template>
