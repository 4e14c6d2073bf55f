<!-- What an edit has changed: field by field, or line by line where the fields do not show it. -->
<script setup lang="ts">
import { computed } from 'vue';
import { changesBetween, editableRecord } from '../../document/editing/editable';
import type { FieldGuide } from '../../model/records/field-guide';
import Difference from '../clarification/cause/Difference.vue';
import RecordChangeList from './RecordChangeList.vue';

const { before, after, format } = defineProps<{ before: string; after: string; format: string; guide?: FieldGuide }>();
const MOST_LISTED = 50;
const original = computed(() => editableRecord(before, format));
const changes = computed(() => {
  const edited = before === after ? undefined : editableRecord(after, format);
  return original.value && edited ? changesBetween(original.value, edited) : [];
});
</script>

<template>
  <RecordChangeList
    v-if="changes.length"
    :changes="changes.slice(0, MOST_LISTED)"
    :count="changes.length"
    :format="format"
    :guide="guide"
  />
  <Difference v-else :before="before" :after="after" />
</template>
