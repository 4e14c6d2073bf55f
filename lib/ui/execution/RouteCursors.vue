<!-- The rows for a route's cursors in its card's list of facts. -->
<script setup lang="ts">
import { computed, shallowRef } from 'vue';
import type { RouteView } from '../../model/api/views';
import { useContext } from '../app/context';
import CursorDialog from './CursorDialog.vue';

const { route } = defineProps<{ route: RouteView; mayAct: boolean }>();
const { t } = useContext();

const rows = computed(() =>
  route.cursors.map((cursor) => {
    const name = route.triggers.find(({ id }) => id === cursor.trigger)?.name || cursor.trigger;
    return { cursor, name: route.cursors.length > 1 ? name : undefined };
  }),
);
const chosen = shallowRef<(typeof rows.value)[number]>();
</script>

<template>
  <template v-if="rows.length">
    <dt>{{ t(rows.length > 1 ? 'cursors' : 'cursor') }}</dt>
    <dd class="stack tight">
      <div v-for="row in rows" :key="row.cursor.trigger" role="group" :aria-label="row.name ?? t('cursor')">
        <p v-if="row.name">{{ row.name }}</p>
        <p v-if="row.cursor.value !== null" class="row">
          <code>{{ row.cursor.value }}</code>
          <button v-if="mayAct" class="link" @click="chosen = row">{{ t('cursor.setBack') }}</button>
        </p>
        <p v-else class="muted">{{ t('noneYet') }}</p>
      </div>
      <CursorDialog
        v-if="chosen"
        :route="route.id"
        :name="chosen.name ? `${route.name} · ${chosen.name}` : route.name"
        :cursor="chosen.cursor"
        @close="chosen = undefined"
      />
    </dd>
  </template>
</template>
