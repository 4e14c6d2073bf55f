<script setup lang="ts">
import { computed, ref, watch } from 'vue';
import type { CaseDetailView } from '../../../model/api/views';
import { useContext } from '../../app/context';
import { useAction } from '../../client/action';
import { useUnsent } from '../../client/unsent';
import FormDialog from '../../parts/FormDialog.vue';
import Icon from '../../parts/Icon.vue';
import NoteField from '../../parts/NoteField.vue';
import Notice from '../../parts/Notice.vue';
import EditDialog from './EditDialog.vue';
import MoveDialog from './MoveDialog.vue';

const { detail } = defineProps<{ detail: CaseDetailView }>();
const { api, routes, can, t } = useContext();
const { run, busy, error } = useAction();
// The time tells it from a case that has the same id in another store.
const unsent = useUnsent<{ edit: string; note: string; isOpen: boolean; atStep: boolean }>(
  `case ${detail.id} ${detail.createdAt}`,
);
const edit = ref(unsent.value?.edit);
const atStep = ref(unsent.value?.atStep ?? false);
const note = ref(unsent.value?.note ?? '');
// A dialog stays open when a colleague acts on the case first, so that the user gets the error and keeps their input.
const dialog = ref<'edit' | 'move' | 'close' | 'again' | undefined>(unsent.value?.isOpen ? 'edit' : undefined);
watch(
  [edit, note, dialog],
  ([text]) =>
    (unsent.value =
      text === undefined
        ? text
        : { edit: text, note: note.value, isOpen: dialog.value === 'edit', atStep: atStep.value }),
  { flush: 'sync' },
);
const isApproval = computed(() => detail.error.code === 'approval');
const mainAction = computed(() => (isApproval.value ? 'approve' : 'reprocess'));
const closeWord = computed(() => (isApproval.value ? 'case.reject' : 'case.close'));
const closeText = computed(() => {
  if (isApproval.value) return t('bulk.reject.text', { count: 1 });
  if (detail.steps.length) return t('case.close.steps');
  const hasWritten = detail.writes.some(({ status }) => status !== 'failed');
  return hasWritten ? t('case.close.writes') : t('bulk.close.text', { count: 1 });
});
const otherRoutes = computed(() =>
  routes().filter(({ id, kind }) => kind === 'route' && id !== detail.route && can('dispatch.clarification.write', id)),
);

function beginEdit(isAtStep: boolean): void {
  atStep.value = isAtStep;
  dialog.value = 'edit';
}

async function act(action: 'reprocess' | 'amend' | 'approve' | 'close', body: object = {}): Promise<void> {
  await api.send('POST', `cases/${detail.id}/${action}`, { ...body, note: note.value || undefined });
  edit.value = undefined;
}
</script>

<template>
  <Notice v-if="error" colour="red">{{ error }}</Notice>
  <section v-if="detail.status === 'open'" class="stack tight">
    <Notice v-if="edit !== undefined && dialog !== 'edit'" colour="blue">
      {{ t('edit.unsent') }}
      <template #actions>
        <div class="row">
          <button @click="dialog = 'edit'">{{ t('edit.continue') }}</button>
          <button class="quiet" @click="edit = undefined">{{ t('edit.discard') }}</button>
        </div>
      </template>
    </Notice>
    <NoteField v-model="note" />
    <div class="row">
      <button class="primary" :disabled="edit !== undefined" :aria-busy="busy" @click="run(() => act(mainAction))">
        <Icon :name="isApproval ? 'check' : 'repeat'" />{{ t(`case.${mainAction}`) }}
      </button>
      <button v-if="isApproval" @click="dialog = 'close'">{{ t('case.reject') }}</button>
      <button v-if="!detail.record.withheld" :disabled="edit !== undefined && atStep" @click="beginEdit(false)">
        <Icon name="pencil" />{{ t('case.edit') }}
      </button>
      <button
        v-if="detail.amendable && !detail.atStep?.withheld"
        :disabled="edit !== undefined && !atStep"
        @click="beginEdit(true)"
      >
        <Icon name="pencil" />{{ t('amend', { step: detail.steps.at(-1) ?? '' }) }}
      </button>
      <button v-if="!isApproval" @click="dialog = 'close'">{{ t('case.close') }}</button>
      <button v-if="detail.steps.length" class="quiet" @click="dialog = 'again'">{{ t('case.again') }}</button>
      <button v-if="otherRoutes.length" class="quiet" :disabled="edit !== undefined && atStep" @click="dialog = 'move'">
        {{ t('move') }}
      </button>
    </div>
  </section>

  <EditDialog
    v-if="dialog === 'edit'"
    v-model:note="note"
    v-model:edit="edit"
    :detail="detail"
    :at-step="atStep"
    :reprocess="(body) => act(atStep ? 'amend' : 'reprocess', body)"
    @close="dialog = undefined"
  />
  <MoveDialog
    v-else-if="dialog === 'move'"
    v-model:note="note"
    :detail="detail"
    :edit="edit"
    :reprocess="(body) => act('reprocess', body)"
    @close="dialog = undefined"
  />
  <FormDialog
    v-else-if="dialog === 'again'"
    :title="t('case.again.title')"
    :confirm="t('case.again')"
    :submit="() => act('reprocess', { fromStart: true })"
    @close="dialog = undefined"
  >
    <p class="muted">{{ t('case.again.steps') }} {{ t('case.again.text') }}</p>
    <NoteField v-model="note" />
  </FormDialog>
  <FormDialog
    v-else-if="dialog === 'close'"
    danger
    :title="t(`${closeWord}.title`)"
    :confirm="t(closeWord)"
    :submit="() => act('close')"
    @close="dialog = undefined"
  >
    <p class="muted">{{ closeText }}</p>
    <NoteField v-model="note" />
  </FormDialog>
</template>
