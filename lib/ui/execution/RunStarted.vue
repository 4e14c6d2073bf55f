<script setup lang="ts">
import type { RunView } from '../../model/api/views';
import { useContext } from '../app/context';
import { useLive } from '../client/live';
import Modal from '../parts/Modal.vue';
import RunSummary from './RunSummary.vue';

const { started } = defineProps<{ started: RunView }>();
const emit = defineEmits<{ close: [] }>();
const { api, place, can, t } = useContext();
const { data: run } = useLive(() => api.get(`runs/${started.id}`));
</script>

<template>
  <Modal :title="t('run.started', { id: String(started.id) })" @close="emit('close')">
    <div class="sheet-body stack">
      <RunSummary :run="run ?? started" />
      <div class="row end">
        <button @click="emit('close')">{{ t('done') }}</button>
        <button
          v-if="can('dispatch.history.read')"
          class="primary"
          autofocus
          @click="place.go('history', { run: String(started.id) })"
        >
          {{ t('run.openInHistory') }}
        </button>
      </div>
    </div>
  </Modal>
</template>
