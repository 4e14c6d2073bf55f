<!-- Who looks after a case. -->
<script setup lang="ts">
import { computed, ref } from 'vue';
import type { CaseDetailView } from '../../../model/api/views';
import { useContext } from '../../app/context';
import { useAction } from '../../client/action';
import FormDialog from '../../parts/FormDialog.vue';
import NoteField from '../../parts/NoteField.vue';

const { detail } = defineProps<{ detail: CaseDetailView }>();
const { api, session, can, t } = useContext();
const { run, busy, error } = useAction();
const colleagues = ref<string[]>();
const to = ref('');
const note = ref('');
const me = computed(() => session.value?.user);
const mayAssign = computed(
  () =>
    can('dispatch.clarification.write', detail.route) && (detail.status === 'open' || detail.status === 'reprocessing'),
);

async function assign(owner: string | null, remark?: string): Promise<void> {
  await api.send('POST', `cases/${detail.id}/assign`, { to: owner, note: remark || undefined });
}

async function choose(): Promise<void> {
  to.value = note.value = '';
  colleagues.value = (await api.get(`cases/${detail.id}/colleagues`)).items;
}
</script>

<template>
  <div class="row">
    <span :class="{ muted: !detail.owner }">{{ detail.owner ?? t('owner.none') }}</span>
    <template v-if="mayAssign">
      <button v-if="me && me !== detail.owner" class="link" :aria-busy="busy" @click="run(() => assign(me ?? null))">
        {{ t('owner.take') }}
      </button>
      <button class="link" @click="run(choose)">{{ t('owner.assign') }}…</button>
      <button v-if="detail.owner" class="link" @click="run(() => assign(null))">{{ t('owner.release') }}</button>
    </template>
    <span v-if="error" class="ink red" role="alert">{{ error }}</span>
  </div>
  <FormDialog
    v-if="colleagues"
    :title="t('owner.assign.title')"
    :confirm="t('owner.assign')"
    :incomplete="!to.trim()"
    :submit="() => assign(to, note)"
    @close="colleagues = undefined"
  >
    <label class="field">
      {{ t('owner.colleague') }}
      <select v-if="colleagues.length" v-model="to" required autofocus>
        <option v-for="name in colleagues" :key="name">{{ name }}</option>
      </select>
      <input v-else v-model="to" required autofocus autocapitalize="none" />
    </label>
    <NoteField v-model="note" />
  </FormDialog>
</template>
