<script setup lang="ts">
import { computed, ref } from 'vue';
import { useContext } from '../app/context';
import { useLive } from '../client/live';
import LoadState from '../parts/LoadState.vue';
import Moment from '../parts/Moment.vue';
import RecordSection from '../parts/RecordSection.vue';
import { recordText } from '../parts/record-text';

const { id } = defineProps<{ id: number }>();
const { api, t } = useContext();
const live = useLive(() => api.get(`operations/${id}`), { repeat: () => false });
const operation = live.data;
const beginning = computed(() => operation.value && recordText(operation.value.record).slice(0, 300));
const opened = ref(false);
</script>

<template>
  <details v-if="operation" @toggle="opened = true">
    <summary class="clipped">
      <span class="muted small">#{{ id }} · <Moment :at="operation.createdAt" /></span> <code>{{ beginning }}</code>
    </summary>
    <RecordSection
      v-if="opened"
      :record="operation.record"
      :title="t('detail.operation', { id: String(id) })"
      :name="`operation-${id}`"
    />
  </details>
  <LoadState v-else-if="live.error.value" :live="live" />
  <p v-else class="muted small">#{{ id }}</p>
</template>
