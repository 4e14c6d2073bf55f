<script setup lang="ts">
import type { Amendment } from '../../model/records/field-change';
import { useContext } from '../app/context';
import RecordChangeList from './RecordChangeList.vue';

defineProps<{ amendment: Amendment }>();
const { t } = useContext();
</script>

<template>
  <div>
    <p class="muted">{{ t('amend.made', { step: amendment.step }) }}</p>
    <RecordChangeList :changes="amendment.changes" :count="amendment.count" :format="amendment.format" />
  </div>
</template>
