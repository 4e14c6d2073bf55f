<script setup lang="ts">
import { computed, onUnmounted, ref, watch } from 'vue';
import { useContext } from '../app/context';
import Icon from './Icon.vue';

const { place, routes, t } = useContext();
const TYPING = 250;
const search = ref(place.filters.q ?? '');
const unfolded = ref(false);
const active = computed(() => Object.keys(place.filters).filter((name) => !['q', 'parts', 'by'].includes(name)).length);
let timer: number | undefined;

function applySearch(): void {
  clearTimeout(timer);
  const q = search.value.trim();
  if (q !== (place.filters.q ?? '')) place.filter({ q, parts: '' });
}

function typed(): void {
  clearTimeout(timer);
  timer = window.setTimeout(applySearch, TYPING);
}

watch(
  () => place.filters.q ?? '',
  (q) => q !== search.value.trim() && (search.value = q),
);
onUnmounted(() => clearTimeout(timer));

const route = computed({ get: () => place.filters.route ?? '', set: (id) => place.filter({ route: id }) });
</script>

<template>
  <form class="filters" role="search" @submit.prevent="applySearch">
    <label class="search">
      <Icon name="search" />
      <input
        v-model="search"
        type="search"
        :aria-label="t('filter.search')"
        :placeholder="t('filter.search')"
        @input="typed"
        @keydown.enter.prevent="applySearch"
      />
    </label>
    <button
      type="button"
      class="unfold"
      :aria-label="t('filter.toggle')"
      :aria-expanded="unfolded"
      @click="unfolded = !unfolded"
    >
      <Icon name="filter" /><span v-if="active" class="count blue">{{ active }}</span>
    </button>
    <div class="folding" :class="{ unfolded }">
      <select v-model="route" :aria-label="t('route')">
        <option value="">{{ t('filter.allRoutes') }}</option>
        <option v-for="{ id, name } in routes()" :key="id" :value="id">{{ name }}</option>
        <option v-if="route && !routes().some(({ id }) => id === route)" :value="route">{{ route }}</option>
      </select>
      <slot />
    </div>
  </form>
</template>
