<!-- Whether what was erased can still be read in the store's files. -->
<script setup lang="ts">
import type { ErasedFilesView } from '../../model/api/views';
import { useContext } from '../app/context';
import Notice from '../parts/Notice.vue';

defineProps<{ files: ErasedFilesView }>();
const { t } = useContext();
</script>

<template>
  <Notice v-if="files.scrubbing === null" colour="grey">{{ t('erase.files.server') }}</Notice>
  <Notice v-else-if="files.scrubbing" colour="blue">{{ t('erase.files.scrubbing') }}</Notice>
  <Notice v-else colour="green">{{ t('erase.files.clean') }}</Notice>
  <Notice v-if="files.copies.length" colour="orange">
    {{ t('erase.files.copies') }}
    <ul class="erased small">
      <li v-for="name in files.copies" :key="name">{{ name }}</li>
    </ul>
  </Notice>
</template>
