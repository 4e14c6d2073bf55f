<script setup lang="ts">
import { computed } from 'vue';
import type { NearMiss } from '../../model/rules';
import { useContext } from '../app/context';

const { nearMiss } = defineProps<{ nearMiss: NearMiss }>();
const { t } = useContext();
const expected = computed(() => {
  const { op, value } = nearMiss.condition;
  if (['empty', 'notEmpty', 'exists', 'notExists', 'schema'].includes(op)) return [];
  return [value].flat().map(String);
});
</script>

<template>
  <dl class="facts">
    <dt>{{ t('nearMiss.rule') }}</dt>
    <dd>{{ nearMiss.name || nearMiss.rule }}</dd>
    <dt>{{ t('nearMiss.needs') }}</dt>
    <dd class="row values">
      <code>{{ nearMiss.condition.field }}</code>
      {{ t(`operator.${nearMiss.condition.op}`) }}
      <code v-for="(value, index) in expected" :key="index">{{ value }}</code>
    </dd>
    <dt>{{ t('nearMiss.found') }}</dt>
    <dd class="row values">
      <code v-for="(hit, index) in nearMiss.found" :key="index">{{ hit.value || '""' }}</code>
      <template v-if="!nearMiss.found.length">{{ t('nearMiss.nothing') }}</template>
    </dd>
  </dl>
</template>
