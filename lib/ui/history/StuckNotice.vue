<script setup lang="ts">
import { computed } from 'vue';
import { useContext } from '../app/context';
import { useLive } from '../client/live';
import Notice from '../parts/Notice.vue';

const { caseId } = defineProps<{ caseId: number }>();
const { api, place, t } = useContext();
// The case's row has the cause, and spares fetching the record a second time.
const { data } = useLive(() => api.get('cases', { before: caseId + 1, limit: 1 }), {
  repeat: () => false,
});
const cause = computed(() => data.value?.items.find(({ id }) => id === caseId)?.cause);
</script>

<template>
  <Notice colour="orange">
    {{ cause ?? t('operation.inClarification') }}
    <template #actions>
      <button @click="place.open('case', caseId)">{{ t('operation.openCase') }}</button>
    </template>
  </Notice>
</template>
