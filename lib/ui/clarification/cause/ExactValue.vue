<script setup lang="ts">
import { segmentsOf } from './invisible';

defineProps<{ value: string }>();
</script>

<template>
  <code>
    <component
      :is="marked ? 'mark' : 'span'"
      v-for="({ text, marked }, index) in segmentsOf(value || '&quot;&quot;')"
      :key="index"
      >{{ text }}</component
    >
  </code>
</template>
