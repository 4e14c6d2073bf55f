<script setup lang="ts">
import { useContext } from '../app/context';
import CodeBlock from './CodeBlock.vue';

defineProps<{ reply: { status: number | string; text: string } }>();
const { t } = useContext();
</script>

<template>
  <div class="stack tight">
    <p class="muted small">{{ t('reply', { status: String(reply.status) }) }}</p>
    <CodeBlock v-if="reply.text" :text="reply.text" :label="t('reply', { status: String(reply.status) })" />
  </div>
</template>
