<script setup lang="ts">
import type { NodeCall } from '../../model/work/attempts';
import { useContext } from '../app/context';
import NodeLink from '../parts/NodeLink.vue';
import type { Colour } from '../parts/colours';

defineProps<{ calls: NodeCall[]; omitted: number }>();
const { t, duration } = useContext();

const COLOURS: Record<NodeCall['outcome'], Colour> = { succeeded: 'green', failed: 'red', unfinished: 'grey' };

function statusOf({ status, outcome }: NodeCall): string {
  const word = t(`call.${outcome}`);
  if (status === null) return word;
  return outcome === 'succeeded' ? String(status) : `${status} · ${word}`;
}
</script>

<template>
  <ol class="card lines calls" :aria-label="t('calls')">
    <li v-for="(call, index) in calls" :key="index">
      <p class="row">
        <span class="grow"><NodeLink :id="call.node.id" :name="call.node.name || call.node.type" /></span>
        <span class="badge" :class="COLOURS[call.outcome]">{{ statusOf(call) }}</span>
        <span class="muted small">{{ duration(call.duration) }}</span>
      </p>
      <code v-if="call.reply" class="small">{{ call.reply }}</code>
    </li>
    <li v-if="omitted" class="muted small">{{ t('calls.omitted', { number: omitted }) }}</li>
  </ol>
</template>
