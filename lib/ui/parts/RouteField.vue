<script setup lang="ts">
import type { RouteName } from '../../model/api/views';
import { useContext } from '../app/context';

defineProps<{ routes: RouteName[] }>();
const route = defineModel<string>({ required: true });
const { t } = useContext();
</script>

<template>
  <label class="field">
    {{ t('route') }}
    <select v-model="route" required autofocus>
      <option value="" disabled>{{ t('move.choose') }}</option>
      <option v-for="{ id, name } in routes" :key="id" :value="id">{{ name }}</option>
    </select>
  </label>
</template>
