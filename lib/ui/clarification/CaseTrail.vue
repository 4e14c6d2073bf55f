<script setup lang="ts">
import type { CaseDetailView } from '../../model/views';
import type { TrailEntry } from '../../model/work';
import { useContext } from '../app/context';
import type { Colour } from '../parts/colours';
import DetailLink from '../parts/DetailLink.vue';
import Moment from '../parts/Moment.vue';

defineProps<{ detail: CaseDetailView }>();
const { t } = useContext();
const colours: Record<TrailEntry['action'], Colour> = {
  opened: 'orange',
  reprocessed: 'blue',
  edited: 'blue',
  moved: 'blue',
  resumed: 'blue',
  deferred: 'grey',
  resolved: 'green',
  closed: 'red',
  superseded: 'grey',
};
</script>

<template>
  <ol class="timeline" :aria-label="t('trail')">
    <li v-for="(entry, index) in detail.trail" :key="index" :class="colours[entry.action]">
      <p class="row spread">
        <span>
          <strong>{{ t(`trail.${entry.action}`) }}</strong>
          {{ entry.user ? t('by', { user: entry.user }) : '' }}
          <template v-if="entry.case !== detail.id"> · <DetailLink :id="entry.case" kind="case" /></template>
          <template v-if="entry.operation"> · <DetailLink :id="entry.operation" kind="operation" /></template>
        </span>
        <Moment class="muted small" :at="entry.at" full />
      </p>
      <blockquote v-if="entry.note">{{ entry.note }}</blockquote>
    </li>
  </ol>
</template>
