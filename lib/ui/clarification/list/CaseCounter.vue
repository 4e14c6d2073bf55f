<script setup lang="ts">
import type { SummaryView } from '../../../model/api/views';
import { useContext } from '../../app/context';
import type { Live } from '../../client/live';
import Icon from '../../parts/Icon.vue';
import LoadState from '../../parts/LoadState.vue';

defineProps<{ live: Live<SummaryView> }>();
const { host, summary, t, number } = useContext();
const address = new URL('dispatch/?view=clarification', host.adminRoot).href;
</script>

<template>
  <LoadState :live="live" />
  <a v-if="summary" class="counter" :href="address" target="_blank" :title="t('counter.open')">
    <span class="emblem" :class="summary.openCases ? 'orange' : 'green'">
      <Icon :name="summary.openCases ? 'alert' : 'check'" />
    </span>
    <span role="status">
      <strong>{{ number(summary.openCases ?? 0) }}</strong>
      {{ ' ' }}<span class="muted">{{ t('counter.label', { count: summary.openCases ?? 0 }) }}</span>
    </span>
  </a>
</template>
