<script setup lang="ts">
import { piecesOf } from './invisible';

defineProps<{ value: string }>();
</script>

<template>
  <code>
    <component
      :is="marked ? 'mark' : 'span'"
      v-for="({ text, marked }, index) in piecesOf(value || '&quot;&quot;')"
      :key="index"
      >{{ text }}</component
    >
  </code>
</template>
