<script setup lang="ts">
import { useContext } from '../app/context';
import Icon from './Icon.vue';

defineProps<{ name: string; label: string }>();
const { place, t } = useContext();
</script>

<template>
  <button class="chip blue" :aria-label="t('filter.remove', { label })" @click="place.filter({ [name]: '' })">
    <span class="clipped">{{ label }}</span>
    <Icon name="cross" />
  </button>
</template>
