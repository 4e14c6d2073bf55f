<script setup lang="ts">
import { useContext } from '../app/context';

const tab = defineModel<'form' | 'text'>({ required: true });
const { t } = useContext();
</script>

<template>
  <div class="segments record-tabs">
    <button type="button" :aria-pressed="tab === 'form'" @click="tab = 'form'">{{ t('form.tab') }}</button>
    <button type="button" :aria-pressed="tab === 'text'" @click="tab = 'text'">{{ t('form.tab.text') }}</button>
  </div>
</template>
