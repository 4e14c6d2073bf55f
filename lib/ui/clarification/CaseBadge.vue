<script setup lang="ts">
import type { CaseView } from '../../model/views';
import { useContext } from '../app/context';
import StateBadge from '../parts/StateBadge.vue';

defineProps<{ item: CaseView }>();
const { t } = useContext();
</script>

<template>
  <span v-if="item.status === 'open' && item.deferred" class="badge orange">{{ t('case.deferred') }}</span>
  <span v-else-if="item.next" class="badge grey">{{ t('case.continued') }}</span>
  <StateBadge v-else :state="item.skipped === null ? item.status : 'skipped'" />
</template>
