<!-- The two answers to a question about a call. Neither is preferred, since only the target knows which is right. -->
<script setup lang="ts">
import { ref, shallowRef } from 'vue';
import type { CaseDetailView } from '../../../model/api/views';
import { useContext } from '../../app/context';
import FormDialog from '../../parts/FormDialog.vue';
import Icon from '../../parts/Icon.vue';
import NoteField from '../../parts/NoteField.vue';
import { ANSWERS, questionOf, type Answer } from './question';
import ReplyField from './ReplyField.vue';

const { detail } = defineProps<{ detail: CaseDetailView }>();
const { api, t } = useContext();
const question = questionOf(detail) ?? 'unknown';
const target = detail.call?.target ?? '';
const dialog = shallowRef<Answer | 'close'>();
const note = ref('');
const reply = ref('');

function act(action: Answer | 'close'): Promise<unknown> {
  const given = action === 'confirm' && reply.value ? reply.value : undefined;
  return api.send('POST', `cases/${detail.id}/${action}`, { reply: given, note: note.value || undefined });
}
</script>

<template>
  <div v-if="detail.status === 'open'" class="row">
    <button v-for="answer in ANSWERS" :key="answer" class="primary" @click="dialog = answer">
      <Icon :name="answer === 'confirm' ? 'check' : 'repeat'" />{{ t(`answer.${question}.${answer}`) }}
    </button>
    <button class="quiet" @click="dialog = 'close'">{{ t('case.close') }}</button>
  </div>

  <FormDialog
    v-if="dialog === 'close'"
    danger
    :title="t('case.close.title')"
    :confirm="t('case.close')"
    :submit="() => act('close')"
    @close="dialog = undefined"
  >
    <p class="muted">{{ t('case.close.writes') }}</p>
    <NoteField v-model="note" />
  </FormDialog>
  <FormDialog
    v-else-if="dialog"
    :title="t(`answer.${question}.${dialog}`)"
    :confirm="t(`answer.${question}.${dialog}`)"
    :submit="() => act(dialog ?? 'confirm')"
    @close="dialog = undefined"
  >
    <p>{{ t(`answer.${question}.${dialog}.text`, { target, count: 1 }) }}</p>
    <ReplyField
      v-if="question === 'unknown' && dialog === 'confirm'"
      v-model="reply"
      :label="t('answer.reply')"
      :target="target"
    />
    <NoteField v-model="note" />
  </FormDialog>
</template>
