<script setup lang="ts">
import { shallowRef } from 'vue';
import { useContext } from '../app/context';
import type { Query } from '../client/api';
import Icon from '../parts/Icon.vue';
import ResendAllDialog from './ResendAllDialog.vue';

/** `query` returns the list's filter. It is called once, since a period such as "the last hour" moves. */
defineProps<{ query: () => Query; disabled?: boolean }>();
const { can, t } = useContext();
const filter = shallowRef<Query>();
</script>

<template>
  <template v-if="can('dispatch.history.write')">
    <button class="quiet" :disabled="disabled" @click="filter = query()">
      <Icon name="repeat" />{{ t('resend.all') }}
    </button>
    <ResendAllDialog v-if="filter" :query="filter" @close="filter = undefined" />
  </template>
</template>
