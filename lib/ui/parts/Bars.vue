<!-- Stacked bars, of which the highest fills the chart. -->
<script lang="ts">
export interface Bar {
  key: string;
  title: string;
  parts: { colour: string; value: number }[];
}

export const highestOf = (bars: Bar[]): number =>
  Math.max(1, ...bars.map(({ parts }) => parts.reduce((sum, { value }) => sum + value, 0)));
</script>

<script setup lang="ts">
import { computed } from 'vue';

const { bars } = defineProps<{ bars: Bar[] }>();
const highest = computed(() => highestOf(bars));
</script>

<template>
  <div class="bars" aria-hidden="true">
    <div v-for="{ key, title, parts } in bars" :key="key" :title="title">
      <span
        v-for="{ colour, value } in parts"
        :key="colour"
        :class="colour"
        :style="{ height: `${(100 * value) / highest}%` }"
      />
    </div>
  </div>
</template>
