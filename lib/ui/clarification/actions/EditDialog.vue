<script setup lang="ts">
import { computed } from 'vue';
import type { CaseDetailView } from '../../../model/api/views';
import { useContext } from '../../app/context';
import FormDialog from '../../parts/FormDialog.vue';
import NoteField from '../../parts/NoteField.vue';
import Notice from '../../parts/Notice.vue';
import { recordText } from '../../parts/record-text';
import CauseText from '../cause/CauseText.vue';
import Difference from '../cause/Difference.vue';

const { detail, reprocess } = defineProps<{
  detail: CaseDetailView;
  reprocess: (edit: { payload?: string }) => Promise<void>;
}>();
const note = defineModel<string>('note', { required: true });
/** Undefined while nothing is changed. */
const edit = defineModel<string | undefined>('edit', { required: true });
const { t } = useContext();

/** A text field with more characters than this makes a browser stall at every key. */
const MOST_CHARACTERS = 500_000;
const original = recordText(detail.record);
const isEditable = original.length <= MOST_CHARACTERS;
const text = computed({
  get: () => edit.value ?? original,
  set: (typed) => (edit.value = typed === original ? undefined : typed),
});
const isChanged = computed(() => text.value !== original);
</script>

<template>
  <FormDialog
    wide
    :title="t('case.edit')"
    :confirm="t('edit.confirm')"
    :incomplete="!isChanged"
    :submit="() => reprocess({ payload: text })"
  >
    <blockquote><CauseText :of="detail" /></blockquote>
    <template v-if="isEditable">
      <label class="field">
        {{ t('record') }}
        <textarea v-model="text" class="code" rows="12" spellcheck="false" autocapitalize="none" autofocus />
      </label>
      <p class="muted small">{{ t('edit.hint') }} {{ detail.record.format === 'bytes' ? t('record.bytes') : '' }}</p>
      <section class="stack tight">
        <h3>{{ t('edit.difference') }}</h3>
        <Difference :before="original" :after="text" />
      </section>
      <NoteField v-model="note" />
    </template>
    <Notice v-else colour="orange">{{ t('edit.tooLarge', { count: MOST_CHARACTERS }) }}</Notice>
  </FormDialog>
</template>
