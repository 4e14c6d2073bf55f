<script setup lang="ts">
import { computed, ref } from 'vue';
import { useContext } from '../app/context';
import type { Query } from '../client/api';
import { useFetched } from '../client/fetched';
import FormDialog from '../parts/FormDialog.vue';
import LoadState from '../parts/LoadState.vue';
import NoteField from '../parts/NoteField.vue';

const { query } = defineProps<{ query: Query }>();
const { api, startedBulk, t } = useContext();
const note = ref('');
const live = useFetched(() => api.get('operations/resendable', query));
const count = computed(() => live.data.value?.count ?? 0);
const title = computed(() => (count.value ? t('resend.title', { count: count.value }) : t('resend.all')));

async function submit(): Promise<void> {
  const { upTo, endedBy } = live.data.value ?? {};
  const given = Object.entries(query).filter(([, value]) => value);
  // The address holds a run's id as text, which only a query may.
  const filter = Object.fromEntries(given.map(([name, value]) => [name, name === 'run' ? Number(value) : value]));
  const body = { filter, upTo, endedBy, note: note.value || undefined };
  startedBulk.value = await api.send('POST', 'operations/resend', body);
}
</script>

<template>
  <FormDialog :title="title" :confirm="title" :submit="submit" :incomplete="!count" danger>
    <LoadState :live="live" />
    <template v-if="count">
      <p>{{ t('resend.text', { count }) }}</p>
      <p class="muted">{{ t('resend.scope') }} {{ count > 1 ? t('resend.waves') : '' }}</p>
      <NoteField v-model="note" />
    </template>
    <p v-else-if="live.data.value">{{ t('resend.none') }}</p>
  </FormDialog>
</template>
