<script setup lang="ts">
import { computed } from 'vue';
import { useContext } from '../app/context';
import type { LiveList } from '../client/live-list';

const { list } = defineProps<{ list: LiveList<unknown> }>();
const { t } = useContext();
const state = computed(() => (list.paused.value ? 'paused' : list.data.value?.held ? 'held' : 'on'));

function toggle(): void {
  const { paused } = list;
  paused.value = !paused.value;
  if (!paused.value) list.restart();
}
</script>

<template>
  <div class="row live">
    <button v-if="list.data.value?.newer" class="link" @click="list.restart">{{ t('live.showNew') }}</button>
    <button class="quiet" :title="t(list.paused.value ? 'live.resume' : 'live.pause')" @click="toggle">
      <span class="dot" :class="state === 'on' && !list.error.value ? 'green' : 'grey'" />{{ t(`live.${state}`) }}
    </button>
  </div>
</template>
