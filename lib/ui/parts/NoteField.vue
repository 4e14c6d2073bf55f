<script setup lang="ts">
import { useContext } from '../app/context';

const note = defineModel<string>({ required: true });
const { t } = useContext();
</script>

<template>
  <label class="field">
    {{ t('note.label') }}
    <input v-model.trim="note" maxlength="1000" :placeholder="t('note.placeholder')" />
  </label>
</template>
