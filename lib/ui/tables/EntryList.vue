<script setup lang="ts">
import { computed, onUnmounted, ref, shallowRef, watch } from 'vue';
import type { EntryView, TableView } from '../../model/api/views/tables';
import { useContext } from '../app/context';
import { useLive } from '../client/live';
import EmptyState from '../parts/EmptyState.vue';
import Icon from '../parts/Icon.vue';
import LoadState from '../parts/LoadState.vue';
import Moment from '../parts/Moment.vue';
import { isSelectingText } from '../parts/list-in-use';
import { pathOf } from './path';

const TYPING = 250;
const { table } = defineProps<{ table: TableView }>();
const emit = defineEmits<{ open: [entry: EntryView] }>();
const { api, place, t } = useContext();
const typed = ref(place.filters.q ?? '');
const pageStarts = shallowRef<string[]>([]);
let timer: number | undefined;

function search(): void {
  clearTimeout(timer);
  pageStarts.value = [];
  place.filter({ q: typed.value.trim() });
}
watch(typed, () => {
  clearTimeout(timer);
  timer = window.setTimeout(search, TYPING);
});
onUnmounted(() => clearTimeout(timer));

// A search may read the whole table, so it is repeated only when that has changed.
const live = useLive(
  () => api.get(`${pathOf(table.name)}/entries`, { search: place.filters.q, after: pageStarts.value.at(-1) }),
  { dependsOn: () => [place.filters.q, pageStarts.value, table.changedAt, table.size], repeat: () => false },
);
const page = computed(() => live.data.value);
</script>

<template>
  <form class="filters" role="search" @submit.prevent="search">
    <label class="search">
      <Icon name="search" />
      <input v-model="typed" type="search" :aria-label="t('entries.search')" :placeholder="t('entries.search')" />
    </label>
    <slot />
  </form>
  <section class="card">
    <LoadState :live="live" />
    <table v-if="page?.items.length" class="list entries" :aria-label="t('entries')">
      <thead>
        <tr>
          <th class="key">{{ t('entry.key') }}</th>
          <th class="value">{{ t('entry.value') }}</th>
          <th class="route">{{ t('entry.changedBy') }}</th>
          <th class="time">{{ t('entry.changedAt') }}</th>
        </tr>
      </thead>
      <tbody>
        <tr v-for="entry in page.items" :key="entry.key" @click="isSelectingText() || emit('open', entry)">
          <td class="key">
            <button class="opener" :title="entry.key" @click.stop="emit('open', entry)">
              <span class="clipped">{{ entry.key }}</span>
            </button>
          </td>
          <td class="value" :title="entry.value">
            <span class="two-lines">{{ entry.value }}</span>
          </td>
          <td class="route muted clipped">{{ entry.changedBy ?? (entry.remembered ? t('entry.byFlow') : '') }}</td>
          <td class="time muted"><Moment :at="entry.changedAt" /></td>
        </tr>
      </tbody>
    </table>
    <EmptyState
      v-else-if="page && place.filters.q"
      icon="search"
      :title="t('entries.noMatch')"
      :text="t('entries.noMatch.text')"
    />
    <EmptyState
      v-else-if="page"
      icon="table"
      :title="t('entries.empty')"
      :text="t(table.mayEdit ? 'entries.empty.text' : 'entries.empty.readOnly')"
    />
    <div v-if="page?.next || pageStarts.length" class="pager row end">
      <button :disabled="!pageStarts.length" @click="pageStarts = pageStarts.slice(0, -1)">
        <Icon name="left" />{{ t('entries.previous') }}
      </button>
      <button
        :disabled="!page?.next || page.next === pageStarts.at(-1)"
        @click="pageStarts = [...pageStarts, page?.next ?? '']"
      >
        {{ t('entries.next') }}<Icon name="right" />
      </button>
    </div>
  </section>
</template>
