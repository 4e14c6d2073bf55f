<script setup lang="ts">
import { ref } from 'vue';
import type { RouteView } from '../../model/api/views';
import { useContext } from '../app/context';
import FormDialog from '../parts/FormDialog.vue';

const { route, cursor } = defineProps<{ route: string; name: string; cursor: RouteView['cursors'][number] }>();
const { api, t } = useContext();
const text = ref(String(cursor.value ?? ''));
const clear = ref(false);

function submit(): Promise<unknown> {
  const isNumber = typeof cursor.value === 'number' && String(Number(text.value)) === text.value;
  const value = clear.value ? null : isNumber ? Number(text.value) : text.value;
  return api.send('PUT', `routes/${encodeURIComponent(route)}/cursor`, { value, trigger: cursor.trigger });
}
</script>

<template>
  <FormDialog :title="`${t('cursor.title')}: ${name}`" :confirm="t('cursor.setBack')" :submit="submit">
    <p class="muted">{{ t('cursor.text') }}</p>
    <label class="field">
      {{ t('cursor') }}
      <input v-model.trim="text" class="code" :disabled="clear" required autofocus />
    </label>
    <label class="choice">
      <input v-model="clear" type="checkbox" />
      <span>{{ t('cursor.clear') }}</span>
    </label>
  </FormDialog>
</template>
