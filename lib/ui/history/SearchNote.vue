<script setup lang="ts">
import { useContext } from '../app/context';
import type { Search } from './search';

defineProps<{ mode: Search['mode']['value'] }>();
const { place, t } = useContext();
</script>

<template>
  <p v-if="mode !== 'off' && mode !== 'undecided'" class="row search-note" role="status">
    <span class="muted">{{ t(`search.${mode}`, { text: place.filters.q ?? '' }) }}</span>
    <button v-if="mode === 'exact'" class="link" @click="place.filter({ parts: '1' })">{{ t('search.widen') }}</button>
    <button v-if="mode === 'parts'" class="link" @click="place.filter({ parts: '' })">{{ t('search.narrow') }}</button>
  </p>
</template>
