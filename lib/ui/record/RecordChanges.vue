<!-- What an edit has changed: field by field, or line by line where the fields do not show it. -->
<script setup lang="ts">
import { computed } from 'vue';
import { changesBetween, editableRecord, type FieldChange } from '../../document/editing/editable';
import { idOf } from '../../document/editing/parts';
import { guideAt } from '../../document/editing/typed-value';
import type { FieldGuide } from '../../model/records/field-guide';
import { useContext } from '../app/context';
import Difference from '../clarification/cause/Difference.vue';
import { fullLabelOf, valueText } from './labels';

const { before, after, format, guide } = defineProps<{
  before: string;
  after: string;
  format: string;
  guide?: FieldGuide;
}>();
const { t } = useContext();
const MOST_LISTED = 50;
const original = computed(() => editableRecord(before, format));
const changes = computed(() => {
  const edited = before === after ? undefined : editableRecord(after, format);
  return original.value && edited ? changesBetween(original.value, edited) : [];
});

function side(change: FieldChange, which: 'before' | 'after'): string {
  const value = change[which];
  if (value === undefined) return t('form.absent');
  const text = valueText(value, guideAt(guide, change.path), t) || t('form.empty');
  const isOnlyRetyped = String(change.before) === String(change.after);
  return isOnlyRetyped && typeof value === 'string' ? t('form.asText', { value }) : text;
}
</script>

<template>
  <ul v-if="changes.length" class="record-changes" tabindex="0" :aria-label="t('edit.difference')">
    <li v-for="change in changes.slice(0, MOST_LISTED)" :key="idOf(change.path)">
      <strong>{{ fullLabelOf(change.path, guide, format) }}: </strong>
      <del>{{ side(change, 'before') }}</del> → <ins>{{ side(change, 'after') }}</ins>
    </li>
    <li v-if="changes.length > MOST_LISTED" class="muted">
      {{ t('form.moreChanges', { count: changes.length - MOST_LISTED }) }}
    </li>
  </ul>
  <Difference v-else :before="before" :after="after" />
</template>
