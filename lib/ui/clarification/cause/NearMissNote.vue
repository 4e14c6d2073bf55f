<script setup lang="ts">
import { computed } from 'vue';
import type { NearMiss } from '../../../model/config/rules';
import { useContext } from '../../app/context';
import ExactValue from './ExactValue.vue';
import { subtleDifference } from './invisible';

const { nearMiss } = defineProps<{ nearMiss: NearMiss }>();
const { t } = useContext();
const expected = computed(() => {
  const { op, value } = nearMiss.condition;
  if (['empty', 'notEmpty', 'exists', 'notExists', 'schema'].includes(op)) return [];
  return [value].flat().map(String);
});
const difference = computed(() =>
  subtleDifference(
    expected.value,
    nearMiss.found.map(({ value }) => value),
  ),
);
</script>

<template>
  <dl class="facts">
    <dt>{{ t('nearMiss.rule') }}</dt>
    <dd>{{ nearMiss.name || nearMiss.rule }}</dd>
    <dt>{{ t('nearMiss.needs') }}</dt>
    <dd class="row values">
      <code>{{ nearMiss.condition.field }}</code>
      {{ t(`operator.${nearMiss.condition.op}`) }}
      <ExactValue v-for="(value, index) in expected" :key="index" :value="value" />
    </dd>
    <dt>{{ t('nearMiss.found') }}</dt>
    <dd class="row values">
      <ExactValue v-for="(hit, index) in nearMiss.found" :key="index" :value="hit.value" />
      <span v-if="difference" class="muted">{{ t(`nearMiss.${difference}`) }}</span>
      <template v-if="!nearMiss.found.length">{{ t('nearMiss.nothing') }}</template>
    </dd>
  </dl>
</template>
