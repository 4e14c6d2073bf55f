<!-- How long ago something was. It keeps counting while the list holds still. -->
<script setup lang="ts">
import { onUnmounted, ref, watchEffect } from 'vue';
import { useContext } from '../app/context';

const { since } = defineProps<{ since: string }>();
const { age, moment } = useContext();
const text = ref('');
const update = (): void => void (text.value = age(since));
watchEffect(update);
const timer = window.setInterval(update, 30_000);
onUnmounted(() => clearInterval(timer));
</script>

<template>
  <time :datetime="since" :title="moment(since)">{{ text }}</time>
</template>
