<script setup lang="ts">
import { useContext } from '../app/context';
import { useLiveList } from '../client/live-list';
import EmptyState from '../parts/EmptyState.vue';
import LoadState from '../parts/LoadState.vue';
import Pager from '../parts/Pager.vue';
import DraftCard from './DraftCard.vue';
import { useCanvas } from './review';
import SnapshotOrigin from './SnapshotOrigin.vue';

const { api, place, t } = useContext();
const canvas = useCanvas();
const list = useLiveList((page) => api.get('snapshots', page), {
  filters: () => null,
  query: () => ({}),
  hold: () => false,
  limit: 20,
});
const listing = list.data;
</script>

<template>
  <div class="stack">
    <DraftCard v-if="canvas" :canvas="canvas" />
    <section class="card">
      <LoadState :live="list" />
      <ul v-if="listing?.items.length" class="lines" :aria-label="t('view.snapshots')">
        <li v-for="snapshot in listing.items" :key="snapshot.id" class="snapshot">
          <div class="row">
            <button class="link" @click="place.open('snapshot', snapshot.id)">
              <strong>{{ t('detail.snapshot', { id: String(snapshot.id) }) }}</strong>
            </button>
            <SnapshotOrigin :snapshot="snapshot" />
          </div>
          <p v-if="snapshot.id === 1" class="muted">{{ t('snapshot.first') }}</p>
          <template v-else>
            <p v-for="(change, index) in snapshot.changes" :key="index" class="clamped">
              <span class="muted">{{ change.nodeName }}:</span> {{ change.text }}
            </p>
            <p v-if="snapshot.changeCount > snapshot.changes.length" class="muted">
              {{ t('transfer.more', { count: snapshot.changeCount - snapshot.changes.length }) }}
            </p>
          </template>
        </li>
      </ul>
      <EmptyState v-else-if="listing" icon="branch" :title="t('snapshots.empty')" :text="t('snapshots.empty.text')" />
      <Pager :list="list" />
    </section>
  </div>
</template>
