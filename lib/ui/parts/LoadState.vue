<script setup lang="ts">
import { useContext } from '../app/context';
import type { Live } from '../client/live';
import Notice from './Notice.vue';

defineProps<{ live: Live<unknown> }>();
const { t } = useContext();
</script>

<template>
  <div v-if="live.error.value" class="load-state">
    <Notice colour="red">
      {{ live.error.value }}
      <template v-if="live.data.value">{{ t('error.stale') }}</template>
      <template #actions>
        <button type="button" class="link" @click="live.refresh">{{ t('error.retry') }}</button>
      </template>
    </Notice>
  </div>
  <div v-else-if="!live.data.value" class="load-state skeleton" role="status" :aria-label="t('loading')">
    <span v-for="line in 3" :key="line" />
  </div>
</template>
