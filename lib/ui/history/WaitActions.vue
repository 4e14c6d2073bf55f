<!-- Cancels a record that waits, or lets it go on now. -->
<script setup lang="ts">
import { computed, ref, shallowRef } from 'vue';
import type { OperationView } from '../../model/api/views';
import { isBacklog } from '../../model/work/operations';
import { useContext } from '../app/context';
import FormDialog from '../parts/FormDialog.vue';
import NoteField from '../parts/NoteField.vue';

const { operation } = defineProps<{ operation: OperationView }>();
const { api, can, t } = useContext();
/** The dialog keeps to what the person saw, so that a second click does not end the record's next wait. */
const asked = shallowRef<{ action: 'cancel' | 'release'; seen: OperationView }>();
const note = ref('');
const signal = ref('');

const awaits = ({ explanation }: OperationView, kind: 'time' | 'signal'): boolean =>
  explanation?.code === `waits-for-${kind}`;
const mayAct = computed(() => isBacklog(operation.status) && can('dispatch.history.write', operation.route));

function ask(action: 'cancel' | 'release'): void {
  note.value = signal.value = '';
  asked.value = { action, seen: operation };
}

async function submit(): Promise<void> {
  if (!asked.value) return;
  const { action, seen } = asked.value;
  const body = { attempts: seen.attempts, note: note.value || undefined, signal: signal.value || undefined };
  await api.send('POST', `operations/${seen.id}/${action}`, body);
}
</script>

<template>
  <div v-if="mayAct" class="row">
    <button v-if="awaits(operation, 'time') || awaits(operation, 'signal')" @click="ask('release')">
      {{ t('wait.release') }}
    </button>
    <button @click="ask('cancel')">{{ t('wait.cancel') }}</button>
  </div>
  <FormDialog
    v-if="asked"
    :title="t(`wait.${asked.action}.title`)"
    :confirm="t(`wait.${asked.action}`)"
    :decline="t('wait.keep')"
    :danger="asked.action === 'cancel'"
    :submit="submit"
    @close="asked = undefined"
  >
    <blockquote>
      <p>{{ [asked.seen.key, asked.seen.routeName].filter(Boolean).join(' · ') }}</p>
      <p class="muted">{{ asked.seen.explanation?.message }}</p>
    </blockquote>
    <p>{{ t(`wait.${asked.action}.text`) }}</p>
    <NoteField v-model="note" />
    <details v-if="asked.action === 'release' && awaits(asked.seen, 'signal')">
      <summary>{{ t('technical') }}</summary>
      <label class="field">
        {{ t('wait.signal') }}
        <textarea v-model.trim="signal" class="code" rows="3" spellcheck="false" autocapitalize="none" />
      </label>
    </details>
  </FormDialog>
</template>
