<script setup lang="ts">
import type { Difference } from './change-kind';

defineProps<{ change: Difference }>();
</script>

<template>
  <p>
    {{ change.key }} <span class="muted">→</span>{{ ' ' }}
    <del v-if="change.before !== null" class="muted">{{ change.before }}</del> {{ change.value }}
  </p>
</template>
