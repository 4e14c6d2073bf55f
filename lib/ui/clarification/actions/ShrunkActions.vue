<!-- What a person can do about a full run that has read far less than the last, or nothing. -->
<script setup lang="ts">
import { ref } from 'vue';
import type { CaseDetailView } from '../../../model/api/views';
import { useContext } from '../../app/context';
import { useAction } from '../../client/action';
import FormDialog from '../../parts/FormDialog.vue';
import Icon from '../../parts/Icon.vue';
import NoteField from '../../parts/NoteField.vue';
import Notice from '../../parts/Notice.vue';

const { detail } = defineProps<{ detail: CaseDetailView }>();
const { api, t } = useContext();
const { run, busy, error } = useAction();
const accept = detail.error.code === 'source-empty' ? 'shrunk.acceptEmpty' : 'shrunk.accept';
const note = ref('');
const started = ref(false);
const dialog = ref<'approve' | 'close'>();

async function act(action: 'reprocess' | 'approve' | 'close'): Promise<void> {
  await api.send('POST', `cases/${detail.id}/${action}`, { note: note.value || undefined });
  started.value = action !== 'close';
}
</script>

<template>
  <Notice v-if="error" colour="red">{{ error }}</Notice>
  <section v-if="detail.status === 'open'" class="stack tight">
    <Notice v-if="started" colour="blue">{{ t('shrunk.started') }}</Notice>
    <NoteField v-model="note" />
    <div class="row">
      <button class="primary" :aria-busy="busy" @click="run(() => act('reprocess'))">
        <Icon name="repeat" />{{ t('shrunk.readAgain') }}
      </button>
      <button @click="dialog = 'approve'">{{ t(accept) }}</button>
      <button @click="dialog = 'close'">{{ t('case.close') }}</button>
    </div>
  </section>
  <FormDialog
    v-if="dialog"
    danger
    :title="t(dialog === 'close' ? 'case.close.title' : `${accept}.title`)"
    :confirm="t(dialog === 'close' ? 'case.close' : accept)"
    :submit="() => act(dialog ?? 'close')"
    @close="dialog = undefined"
  >
    <p v-if="dialog === 'approve'">{{ detail.cause }}</p>
    <p class="muted">{{ t(dialog === 'close' ? 'shrunk.close.text' : `${accept}.text`) }}</p>
  </FormDialog>
</template>
