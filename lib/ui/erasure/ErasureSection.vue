<!-- Who has erased how much, and the way to erase. -->
<script setup lang="ts">
import { ref } from 'vue';
import { useContext } from '../app/context';
import { useLive } from '../client/live';
import LoadState from '../parts/LoadState.vue';
import Moment from '../parts/Moment.vue';
import ErasedFiles from './ErasedFiles.vue';
import EraseDialog from './EraseDialog.vue';

const { api, place, can, t } = useContext();
const isOpen = ref(false);
const isErasing = ref(false);
const live = useLive(async () => (isOpen.value ? api.get('erasures', { limit: 20 }) : undefined), {
  dependsOn: () => isOpen.value,
  interval: 2000,
});
const page = live.data;
</script>

<template>
  <details @toggle="isOpen = $event.newState === 'open'">
    <summary>{{ t('erase.section') }}</summary>
    <div v-if="isOpen" class="stack tight">
      <p v-if="can('dispatch.history.write')">
        <button @click="isErasing = true">{{ t('erase.title') }}…</button>
      </p>
      <LoadState :live="live" />
      <ErasedFiles v-if="page && (page.items.length || page.files.scrubbing)" :files="page.files" />
      <ul v-if="page?.items.length" class="card lines" :aria-label="t('erase.log')">
        <li v-for="each in page.items" :key="each.id">
          <p>
            <strong>{{ t('erase.done') }}</strong>
            {{ t('erase.operations', { count: each.operations }) }}, {{ t('erase.cases', { count: each.cases }) }}
            <span class="muted"
              >· <Moment :at="each.at" full /> {{ each.user ? t('by', { user: each.user }) : '' }}</span
            >
          </p>
          <blockquote v-if="each.note">{{ each.note }}</blockquote>
        </li>
      </ul>
      <p v-else-if="page" class="muted">{{ t('erase.log.empty') }}</p>
    </div>
  </details>
  <EraseDialog v-if="isErasing" :initial="place.filters.q ?? ''" @close="isErasing = false" />
</template>
