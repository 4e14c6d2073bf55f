<script setup lang="ts">
import { useContext } from '../app/context';
import { useLiveList } from '../client/live-list';
import DetailLink from '../parts/DetailLink.vue';
import LoadState from '../parts/LoadState.vue';
import Moment from '../parts/Moment.vue';
import Pager from '../parts/Pager.vue';
import EntryDifference from './EntryDifference.vue';
import { kindOf } from './change-kind';
import { pathOf } from './path';

/** With `entry`, only the changes to that key. */
const { table, entry } = defineProps<{ table: string; entry?: string }>();
const { api, t } = useContext();
const list = useLiveList((page) => api.get(`${pathOf(table)}/trail`, page), {
  filters: () => null,
  query: () => ({ key: entry }),
  hold: () => false,
  repeat: () => false,
});
const listing = list.data;
</script>

<template>
  <LoadState :live="list" />
  <ol v-if="listing?.items.length" class="timeline" :aria-label="t('table.trail')">
    <li v-for="change in listing.items" :key="change.id" :class="kindOf(change).colour">
      <p class="row spread">
        <span>
          <strong>{{ t(`change.${change.source === 'remembered' ? 'remembered' : kindOf(change).name}`) }}</strong>
          {{ change.user ? t('by', { user: change.user }) : '' }}
          <span v-if="change.source === 'imported'" class="muted"> · {{ t('change.imported') }}</span>
          <template v-if="change.operation"> · <DetailLink :id="change.operation" kind="operation" /></template>
        </span>
        <Moment class="muted small" :at="change.at" full />
      </p>
      <EntryDifference :change="change" />
      <blockquote v-if="change.note">{{ change.note }}</blockquote>
    </li>
  </ol>
  <p v-else-if="listing" class="muted">{{ t('table.trail.empty') }}</p>
  <Pager :list="list" />
</template>
