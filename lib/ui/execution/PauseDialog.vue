<script setup lang="ts">
import { ref } from 'vue';
import type { ConnectionView } from '../../model/api/views';
import { useContext } from '../app/context';
import FormDialog from '../parts/FormDialog.vue';

const { connection } = defineProps<{ connection: ConnectionView }>();
const { api, t } = useContext();
const until = ref('');

const submit = (): Promise<unknown> =>
  api.send('PUT', `connections/${encodeURIComponent(connection.id)}/automation`, {
    on: false,
    until: until.value ? new Date(until.value).toISOString() : null,
  });
</script>

<template>
  <FormDialog
    :title="t('connection.pause.title', { name: connection.name })"
    :confirm="t('connection.pause')"
    :submit="submit"
  >
    <p class="muted">{{ t('connection.pause.text') }}</p>
    <label class="field">
      {{ t('connection.pause.until') }}
      <input v-model="until" type="datetime-local" autofocus />
    </label>
  </FormDialog>
</template>
