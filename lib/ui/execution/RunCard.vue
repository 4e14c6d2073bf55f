<script setup lang="ts">
import { useContext } from '../app/context';
import { useLive } from '../client/live';
import RunSummary from './RunSummary.vue';

const { id } = defineProps<{ id: string }>();
const { api } = useContext();
const { data: run } = useLive(() => api.get(`runs/${Number(id)}`), { dependsOn: () => id });
</script>

<template>
  <RunSummary v-if="run" class="card padded" :run="run" />
</template>
