<script setup lang="ts">
import type { ImportView } from '../../model/api/views/tables';
import { useContext } from '../app/context';
import Notice from '../parts/Notice.vue';
import EntryDifference from './EntryDifference.vue';
import { kindOf } from './change-kind';
import { summaryOf } from './summary';

const { preview } = defineProps<{ preview: ImportView }>();
const { t } = useContext();

const unlisted = ({ problemCount, problems, added, changed, deleted, changes }: ImportView): number =>
  problemCount - problems.length + added + changed + deleted - changes.length;
</script>

<template>
  <section class="stack tight" :aria-label="t('import.preview')">
    <Notice v-if="preview.problemCount" colour="red">{{ t('import.faulty', { count: preview.problemCount }) }}</Notice>
    <h3 v-else role="status">{{ summaryOf(preview, t, 'planned') }}</h3>
    <ul v-if="preview.problemCount || preview.changes.length" class="card lines import-lines" tabindex="0">
      <li v-for="{ row, message } in preview.problems" :key="row">{{ message }}</li>
      <li v-for="change in preview.changes" :key="change.key">
        <EntryDifference :change="change" />
        <span class="badge" :class="kindOf(change).colour">{{ t(`import.${kindOf(change).name}`) }}</span>
      </li>
      <li v-if="unlisted(preview)" class="muted">{{ t('transfer.more', { count: unlisted(preview) }) }}</li>
    </ul>
  </section>
</template>
