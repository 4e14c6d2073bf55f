<script setup lang="ts">
import { useTemplateRef } from 'vue';
import { useContext } from '../app/context';
import { useLiveList } from '../client/live-list';
import LoadState from '../parts/LoadState.vue';
import Pager from '../parts/Pager.vue';
import RunSummary from './RunSummary.vue';

const { api, t } = useContext();
const card = useTemplateRef('card');
const list = useLiveList((page) => api.get('runs', page), {
  filters: () => null,
  query: () => ({}),
  hold: () => Boolean(card.value?.querySelector('li :focus-visible, dialog')),
  limit: 10,
});
const listing = list.data;
</script>

<template>
  <section v-if="listing?.items.length" ref="card" class="card" :aria-label="t('runs')">
    <header>
      <h2>{{ t('runs') }}</h2>
    </header>
    <LoadState :live="list" />
    <ul class="lines">
      <li v-for="run in listing.items" :key="run.id"><RunSummary :run="run" linked /></li>
    </ul>
    <Pager :list="list" />
  </section>
</template>
