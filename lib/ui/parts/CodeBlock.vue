<script setup lang="ts">
import { computed, ref } from 'vue';
import { useContext } from '../app/context';

const { text, format } = defineProps<{ text: string; label: string; format?: string }>();
const { t } = useContext();

/** Layout is what freezes a page, so a long text is shown a portion at a time. */
const PORTION = 20_000;
const SYNTAX: Record<string, RegExp> = {
  json: /("(?:[^"\\\n]|\\.)*")(?=:)|("(?:[^"\\\n]|\\.)*"?)/g,
  xml: /(<[/?]?[\w:.-]+|[/?]?>)|(?<==)("[^"<]*")/g,
};
const portions = ref(1);
const rest = computed(() => text.length - portions.value * PORTION);

const tokens = computed(() => {
  const shown = text.slice(0, portions.value * PORTION);
  const syntax = SYNTAX[format ?? ''];
  if (!syntax) return [{ text: shown, kind: undefined }];
  // With two groups, `split` gives plain text, a name and a value in turn.
  const kinds = [undefined, 'ink blue', 'ink green'];
  return shown.split(syntax).flatMap((part, index) => (part ? [{ text: part, kind: kinds[index % 3] }] : []));
});
</script>

<template>
  <div>
    <pre
      tabindex="0"
      role="group"
      :aria-label="label"
    ><span v-for="(token, index) in tokens" :key="index" :class="token.kind">{{ token.text }}</span></pre>
    <p v-if="rest > 0" class="row small after-code">
      <span class="muted">{{ t('record.rest', { count: rest }) }}</span>
      <button type="button" class="link" @click="portions++">{{ t('record.more') }}</button>
    </p>
  </div>
</template>
