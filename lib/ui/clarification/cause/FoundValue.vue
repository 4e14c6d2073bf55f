<!-- The value of an unmatched message at the field that its closest rule tested. -->
<script setup lang="ts">
import { computed } from 'vue';
import type { NearMiss } from '../../../model/config/rules';
import { useContext } from '../../app/context';
import ExactValue from './ExactValue.vue';

const { nearMiss, count = 1 } = defineProps<{ nearMiss: NearMiss; count?: number }>();
const { t } = useContext();
const verb = computed(() => {
  if (nearMiss.found.length === 0) return 'absent';
  // Values that differ only in their numbers share a group.
  return count > 1 && nearMiss.found.some(({ value }) => /\d/.test(value)) ? 'isLike' : 'is';
});
</script>

<template>
  <span class="row values found">
    <code>{{ nearMiss.condition.field }}</code>
    {{ t(`nearMiss.${verb}`) }}
    <ExactValue v-for="(hit, index) in nearMiss.found" :key="index" :value="hit.value" />
  </span>
</template>
