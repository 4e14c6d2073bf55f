<script setup lang="ts">
import type { Colour } from './colours';
import Icon from './Icon.vue';
import type { IconName } from './icons';

defineProps<{ icon: IconName; title: string; text: string; colour?: Colour }>();
</script>

<template>
  <div class="empty">
    <span class="emblem" :class="colour"><Icon :name="icon" /></span>
    <h2>{{ title }}</h2>
    <p class="muted">{{ text }}</p>
    <slot />
  </div>
</template>
