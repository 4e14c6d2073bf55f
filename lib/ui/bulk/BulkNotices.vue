<script setup lang="ts">
import type { BulkView } from '../../model/api/views';
import BulkProgress from './BulkProgress.vue';
import { useFollowedBulks } from './followed-bulks';

const { actions } = defineProps<{ actions: BulkView['action'][] }>();
const { bulks, forget, dismiss } = useFollowedBulks(actions);
</script>

<template>
  <BulkProgress
    v-for="bulk in bulks"
    :key="bulk.id"
    :started="bulk"
    @ended="forget(bulk.id)"
    @dismiss="dismiss(bulk.id)"
  />
</template>
