<script setup lang="ts">
import { useContext } from '../app/context';

defineProps<{ at: string; full?: boolean }>();
const { moment, shortMoment } = useContext();
</script>

<template>
  <time :datetime="at" :title="moment(at)">{{ full ? moment(at) : shortMoment(at) }}</time>
</template>
