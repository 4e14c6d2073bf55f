<script setup lang="ts">
import { ref } from 'vue';
import type { RouteView } from '../../model/api/views';
import { useContext } from '../app/context';
import FormDialog from '../parts/FormDialog.vue';
import NoteField from '../parts/NoteField.vue';
import RouteField from '../parts/RouteField.vue';

const { route, action } = defineProps<{ route: RouteView; action: 'move' | 'close'; targets: RouteView[] }>();
const emit = defineEmits<{ done: [message: string] }>();
const { api, t } = useContext();
const to = ref('');
const note = ref('');

async function submit(): Promise<void> {
  const body = action === 'move' ? { to: to.value } : { note: note.value || undefined };
  const { count } = await api.send('POST', `routes/${encodeURIComponent(route.id)}/backlog/${action}`, body);
  emit('done', t(`backlog.${action}.done`, { count }));
}
</script>

<template>
  <FormDialog
    :title="`${t(action === 'move' ? 'move' : 'backlog.close')}: ${route.name}`"
    :confirm="t(action === 'move' ? 'move.confirm' : 'backlog.close')"
    :danger="action === 'close'"
    :submit="submit"
  >
    <p class="muted">{{ t(`backlog.${action}.text`, { count: route.backlog }) }}</p>
    <RouteField v-if="action === 'move'" v-model="to" :routes="targets" />
    <NoteField v-else v-model="note" />
  </FormDialog>
</template>
