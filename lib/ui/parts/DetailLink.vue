<script setup lang="ts">
import { useContext } from '../app/context';

defineProps<{ kind: 'operation' | 'case' | 'snapshot'; id: number }>();
const { place, can, t } = useContext();
const permissions = {
  operation: 'dispatch.history.read',
  case: 'dispatch.clarification.read',
  snapshot: 'flows.read',
} as const;
</script>

<template>
  <button v-if="can(permissions[kind])" class="link" @click="place.open(kind, id)">
    {{ t(`detail.${kind}`, { id: String(id) }) }}
  </button>
  <span v-else>{{ t(`detail.${kind}`, { id: String(id) }) }}</span>
</template>
