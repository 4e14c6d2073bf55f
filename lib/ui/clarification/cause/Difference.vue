<script setup lang="ts">
import { computed } from 'vue';
import { useContext } from '../../app/context';
import { differenceOf } from './difference';

const { before, after } = defineProps<{ before: string; after: string }>();
const { t } = useContext();
const lines = computed(() => differenceOf(before, after));
const tags = { added: 'ins', removed: 'del', same: 'span', gap: 'span' };
</script>

<template>
  <div v-if="lines?.length" class="difference" tabindex="0" role="group" :aria-label="t('edit.difference')">
    <component :is="tags[line.kind]" v-for="(line, index) in lines" :key="index">{{ line.text }}</component>
  </div>
  <p v-else class="muted">{{ t(lines ? 'edit.same' : 'edit.tooDifferent') }}</p>
</template>
