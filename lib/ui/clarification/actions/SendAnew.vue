<!-- Reprocess leaves out the calls that have arrived. Here a person picks those that are to be made all the same. -->
<script setup lang="ts">
import { computed, ref } from 'vue';
import type { CaseDetailView } from '../../../model/api/views';
import { useContext } from '../../app/context';
import FormDialog from '../../parts/FormDialog.vue';
import NoteField from '../../parts/NoteField.vue';
import Notice from '../../parts/Notice.vue';

const { detail } = defineProps<{ detail: CaseDetailView }>();
const { api, t } = useContext();
const isAsking = ref(false);
const again = ref<string[]>([]);
const note = ref('');

/** A node's calls are made anew together. */
const arrived = computed(() =>
  Map.groupBy(
    detail.writes.filter(({ status }) => status === 'succeeded'),
    ({ node }) => node,
  ),
);

function ask(): void {
  again.value = [];
  isAsking.value = true;
}
const submit = (): Promise<unknown> =>
  api.send('POST', `cases/${detail.id}/reprocess`, { again: again.value, note: note.value || undefined });
</script>

<template>
  <p v-if="detail.status === 'open' && arrived.size" class="muted small">
    {{ t('anew.kept') }} <button class="link" @click="ask">{{ t('anew') }}</button>
  </p>
  <FormDialog
    v-if="isAsking"
    danger
    :title="t('anew.title')"
    :confirm="t('anew.confirm')"
    :incomplete="!again.length"
    :submit="submit"
    @close="isAsking = false"
  >
    <div class="stack tight">
      <label v-for="[node, writes] in arrived" :key="node" class="choice boxed">
        <input v-model="again" type="checkbox" :value="node" />
        <strong>{{ writes[0]?.name }}</strong>
        <span v-if="writes.length > 1" class="muted small">{{ t('anew.all') }}</span>
      </label>
    </div>
    <Notice colour="orange">
      {{ t('anew.warning') }} {{ detail.call ? t('anew.asked', { name: detail.call.name }) : '' }}
    </Notice>
    <p v-if="detail.steps.length" class="muted">{{ t('case.again.steps') }}</p>
    <NoteField v-model="note" />
  </FormDialog>
</template>
