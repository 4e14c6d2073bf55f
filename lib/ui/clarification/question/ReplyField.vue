<script setup lang="ts">
import { useContext } from '../../app/context';

defineProps<{ label: string; target: string }>();
const reply = defineModel<string>({ required: true });
const { t } = useContext();
</script>

<template>
  <div class="stack tight">
    <label class="field">
      {{ label }}
      <textarea v-model.trim="reply" class="code" rows="3" spellcheck="false" autocapitalize="none" />
    </label>
    <p class="muted small">{{ t('answer.reply.text', { target }) }}</p>
  </div>
</template>
