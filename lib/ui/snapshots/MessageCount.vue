<script setup lang="ts">
import { ref } from 'vue';
import { useContext } from '../app/context';
import { onDemand } from '../app/on-demand';
import type { Colour } from '../parts/colours';

const StoredMessage = onDemand(() => import('./StoredMessage.vue'));

/** A number that unfolds into the messages behind it. Records may be large, so they are fetched a few at a time. */
defineProps<{ operations: number[]; colour: Colour }>();
const { t, number } = useContext();
const STEP = 5;
const shown = ref(0);
</script>

<template>
  <details class="tally" @toggle="shown ||= STEP">
    <summary>
      <span class="count" :class="colour">{{ number(operations.length) }}</span> <slot />
    </summary>
    <div class="messages">
      <StoredMessage v-for="id in operations.slice(0, shown)" :id="id" :key="id" />
      <button v-if="operations.length > shown" type="button" class="link" @click="shown += 2 * STEP">
        {{ t('record.more') }}
      </button>
    </div>
  </details>
</template>
