<script setup lang="ts">
import { nextTick, useTemplateRef } from 'vue';
import { useContext } from '../../app/context';

defineProps<{ grouped?: boolean }>();
const { place, t } = useContext();
const group = useTemplateRef('group');

/** Switching replaces the list and this switch with it, so the focus has to move to the new one. */
async function choose(by: string): Promise<void> {
  const root = group.value?.getRootNode() as ShadowRoot;
  place.filter({ by, q: '', status: '', cause: '', key: '' });
  await nextTick();
  root.querySelector<HTMLElement>('.segments [aria-pressed=true]')?.focus();
}
</script>

<template>
  <div ref="group" class="segments">
    <button :aria-pressed="!grouped" @click="choose('')">{{ t('cases.list') }}</button>
    <button :aria-pressed="grouped" @click="choose('cause')">{{ t('cases.byCause') }}</button>
  </div>
</template>
