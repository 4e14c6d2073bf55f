<script setup lang="ts">
import type { SnapshotView } from '../../model/api/views/snapshots';
import { useContext } from '../app/context';
import Moment from '../parts/Moment.vue';

defineProps<{ snapshot: SnapshotView; full?: boolean }>();
const { t } = useContext();
</script>

<template>
  <span v-if="snapshot.active" class="badge green">{{ t('snapshot.active') }}</span>
  <span class="muted">
    <Moment :at="snapshot.createdAt" :full="full" /> ·
    {{ snapshot.user ? t('snapshot.by.user', { user: snapshot.user }) : t(`snapshot.by.${snapshot.by}`) }}
  </span>
</template>
