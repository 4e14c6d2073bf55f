<!-- A text area with line numbers. Its lines do not wrap, so that each stays beside its number. -->
<script setup lang="ts">
import { computed, useTemplateRef } from 'vue';

defineProps<{ label: string }>();
const text = defineModel<string>({ required: true });
const gutter = useTemplateRef('gutter');
const count = computed(() => text.value.split('\n').length);
const numbers = computed(() => Array.from({ length: count.value }, (_, index) => index + 1).join('\n'));

function follow({ target }: Event): void {
  if (gutter.value) gutter.value.style.translate = `0 ${-(target as HTMLElement).scrollTop}px`;
}
</script>

<template>
  <div class="numbered-text" :style="{ '--digits': String(count).length }">
    <div ref="gutter" class="line-numbers" aria-hidden="true">{{ numbers }}</div>
    <textarea
      v-model="text"
      class="code"
      :aria-label="label"
      rows="14"
      wrap="off"
      spellcheck="false"
      autocapitalize="none"
      autofocus
      @scroll="follow"
    />
  </div>
</template>
