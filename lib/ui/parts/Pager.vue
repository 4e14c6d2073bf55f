<script setup lang="ts">
import { useTemplateRef } from 'vue';
import { useContext } from '../app/context';
import type { LiveList } from '../client/live-list';
import Icon from './Icon.vue';

defineProps<{ list: LiveList<unknown> }>();
const { t } = useContext();
const pager = useTemplateRef('pager');

function turn(show: () => void): void {
  show();
  pager.value?.parentElement?.firstElementChild?.scrollIntoView({ block: 'nearest' });
}
</script>

<template>
  <div v-if="list.data.value?.next || !list.isFirstPage.value" ref="pager" class="pager row end">
    <button type="button" :disabled="list.isFirstPage.value" @click="turn(list.showNewer)">
      <Icon name="left" />{{ t('page.newer') }}
    </button>
    <button type="button" :disabled="!list.data.value?.next" @click="turn(list.showOlder)">
      {{ t('page.older') }}<Icon name="right" />
    </button>
  </div>
</template>
