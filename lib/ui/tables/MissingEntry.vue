<!-- The input for an entry that records lack: klarna → [    ] Save and continue 9 -->
<script setup lang="ts">
import { ref } from 'vue';
import type { CaseView } from '../../model/api/views';
import { useContext } from '../app/context';
import ExactValue from '../clarification/cause/ExactValue.vue';
import { useAction } from '../client/action';
import Notice from '../parts/Notice.vue';
import { useEntrySaver } from './entry-saver';

const { entry, count } = defineProps<{ entry: CaseView['missing'][number]; count?: number }>();
const { place, t } = useContext();
const { run, busy, error } = useAction();
const value = ref('');
const save = useEntrySaver(() => entry.table, null);
</script>

<template>
  <form v-if="entry.mayEnter" class="stack tight missing-entry" @submit.prevent="run(() => save(entry.key, value))">
    <div class="row">
      <ExactValue :value="entry.key" /><span class="muted" aria-hidden="true">→</span>
      <input
        v-model="value"
        :aria-label="t('missing.value', { key: entry.key, table: entry.table })"
        autocapitalize="off"
        spellcheck="false"
      />
      <button class="primary" :disabled="!value.trim()" :aria-busy="busy">
        {{ count ? t('missing.save.all', { count }) : t('missing.save') }}
      </button>
      <button type="button" class="link" @click="place.go('tables', { table: entry.table })">
        {{ t('missing.open') }}
      </button>
    </div>
    <Notice v-if="error" colour="red">{{ error }}</Notice>
  </form>
  <p v-else class="muted small missing-entry">{{ t('missing.notAllowed') }}</p>
</template>
