<script setup lang="ts">
import { computed } from 'vue';
import type { ChangeView } from '../../model/api/views/snapshots';

const { changes } = defineProps<{ changes: ChangeView[]; label: string }>();
const byNode = computed(() => [...Map.groupBy(changes, ({ node }) => node)]);
</script>

<template>
  <ul class="card lines changes" :aria-label="label">
    <li v-for="[node, own] in byNode" :key="node">
      <strong>{{ own[0]?.nodeName }}</strong>
      <ul>
        <li v-for="(change, index) in own" :key="index">{{ change.text }}</li>
      </ul>
    </li>
  </ul>
</template>
