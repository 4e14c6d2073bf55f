<script setup lang="ts">
import { ref } from 'vue';
import type { RouteView } from '../../model/views';
import { useContext } from '../app/context';
import FormDialog from '../parts/FormDialog.vue';

const { route } = defineProps<{ route: RouteView }>();
const { api, t } = useContext();
const text = ref(String(route.cursor ?? ''));
const clear = ref(false);

function submit(): Promise<unknown> {
  const isNumber = typeof route.cursor === 'number' && String(Number(text.value)) === text.value;
  const value = clear.value ? null : isNumber ? Number(text.value) : text.value;
  return api.send('PUT', `routes/${encodeURIComponent(route.id)}/cursor`, { value });
}
</script>

<template>
  <FormDialog :title="`${t('cursor.title')}: ${route.name}`" :confirm="t('cursor.setBack')" :submit="submit">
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
