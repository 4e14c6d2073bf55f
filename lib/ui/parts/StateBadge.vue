<script setup lang="ts">
import { useContext } from '../app/context';
import { COLOURS, type State } from './colours';

defineProps<{ state: State }>();
const { t } = useContext();
</script>

<template>
  <span class="badge" :class="COLOURS[state]">{{ t(`state.${state}`) }}</span>
</template>
