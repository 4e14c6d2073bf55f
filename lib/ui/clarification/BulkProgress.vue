<script setup lang="ts">
import { computed, watchEffect } from 'vue';
import type { BulkView } from '../../model/views';
import { useContext } from '../app/context';
import { useLive } from '../client/live';
import Icon from '../parts/Icon.vue';
import Notice from '../parts/Notice.vue';

const { started } = defineProps<{ started: BulkView }>();
const emit = defineEmits<{ ended: []; dismiss: [] }>();
const { api, t } = useContext();
const { data, error } = useLive(() => api.get(`bulks/${started.id}`), {
  repeat: ({ status }) => status === 'running',
});
const bulk = computed(() => data.value ?? started);
watchEffect(() => bulk.value.status !== 'running' && emit('ended'));
const colours = { running: 'blue', completed: 'green', halted: 'orange' } as const;
</script>

<template>
  <Notice :colour="colours[bulk.status]">
    <div class="stack tight">
      <p>
        <strong>{{ t(`bulk.${bulk.action}.progress`, { done: bulk.done, count: bulk.total }) }}</strong>
        {{ bulk.passed ? t('bulk.passed', { count: bulk.passed }) : '' }}
      </p>
      <progress
        v-if="bulk.status === 'running'"
        :value="bulk.done + bulk.passed"
        :max="bulk.total"
        :aria-label="t('progress')"
      />
      <p v-if="bulk.status === 'halted'">{{ t('bulk.halted') }} {{ bulk.cause }}</p>
      <p v-if="error && bulk.status === 'running'">{{ error }}</p>
    </div>
    <template #actions>
      <button class="quiet" :aria-label="t('dismiss')" @click="$emit('dismiss')"><Icon name="cross" /></button>
    </template>
  </Notice>
</template>
