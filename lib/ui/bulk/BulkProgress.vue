<script setup lang="ts">
import { computed, watchEffect } from 'vue';
import type { BulkView } from '../../model/api/views';
import { useContext } from '../app/context';
import { useAction } from '../client/action';
import { useLive } from '../client/live';
import Icon from '../parts/Icon.vue';
import Notice from '../parts/Notice.vue';
import BulkSummary from './BulkSummary.vue';

const { started } = defineProps<{ started: BulkView }>();
const emit = defineEmits<{ ended: []; dismiss: [] }>();
const { api, can, t } = useContext();
const { data, error } = useLive(() => api.get(`bulks/${started.id}`), {
  repeat: ({ status, waiting }) => status === 'running' || Boolean(waiting),
});
const bulk = computed(() => data.value ?? started);
const isRunning = computed(() => bulk.value.status === 'running');
watchEffect(() => isRunning.value || emit('ended'));

const colour = computed(() => {
  const { status, failed, waiting, succeeded, total } = bulk.value;
  if (status === 'halted' || failed) return 'orange';
  if (status === 'running' || waiting) return 'blue';
  return succeeded === total ? 'green' : 'grey';
});
const mayCancel = computed(() =>
  can(started.action === 'resend' ? 'dispatch.history.write' : 'dispatch.clarification.write'),
);
const cancelling = useAction();
const cancel = (): Promise<boolean> => cancelling.run(() => api.send('POST', `bulks/${started.id}/cancel`));
</script>

<template>
  <Notice class="bulk" :colour="colour">
    <div class="stack tight">
      <BulkSummary :bulk="bulk" />
      <template v-if="isRunning">
        <progress
          :value="bulk.done + bulk.passed - (bulk.waiting ?? 0)"
          :max="bulk.total"
          :aria-label="t('progress')"
        />
        <p v-if="error ?? cancelling.error.value">{{ error ?? cancelling.error.value }}</p>
        <p v-if="mayCancel">
          <button :aria-busy="cancelling.busy.value" @click="cancel">{{ t('bulk.cancel') }}</button>
        </p>
      </template>
    </div>
    <template #actions>
      <button class="quiet" :aria-label="t('dismiss')" @click="$emit('dismiss')"><Icon name="cross" /></button>
    </template>
  </Notice>
</template>
