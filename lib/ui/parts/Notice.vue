<script setup lang="ts">
import type { Colour } from './colours';
import Icon from './Icon.vue';

defineProps<{ colour: Colour }>();
const icons = { red: 'alert', orange: 'alert', green: 'check', blue: 'clock', grey: 'clock' } as const;
</script>

<template>
  <div class="notice" :class="colour" :role="colour === 'red' ? 'alert' : 'status'">
    <Icon :name="icons[colour]" />
    <div class="grow"><slot /></div>
    <slot name="actions" />
  </div>
</template>
