<script setup lang="ts">
import { shallowRef } from 'vue';
import type { ConnectionView } from '../../model/api/views';
import { useContext } from '../app/context';
import { useLive } from '../client/live';
import ConnectionCard from './ConnectionCard.vue';
import PauseDialog from './PauseDialog.vue';

const { api, t } = useContext();
const { data } = useLive(() => api.get('connections'));
const pausing = shallowRef<ConnectionView>();
</script>

<template>
  <section v-if="data?.items.length" class="stack" :aria-label="t('connections')">
    <h2>{{ t('connections') }}</h2>
    <div class="route-cards">
      <ConnectionCard
        v-for="connection in data.items"
        :key="connection.id"
        :connection="connection"
        @pause="pausing = connection"
      />
    </div>
    <PauseDialog v-if="pausing" :connection="pausing" @close="pausing = undefined" />
  </section>
</template>
