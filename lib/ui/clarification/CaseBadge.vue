<script setup lang="ts">
import { computed } from 'vue';
import type { CaseView } from '../../model/api/views';
import { useContext } from '../app/context';
import StateBadge from '../parts/StateBadge.vue';
import { decisionOf } from './actions/decision';

const { item } = defineProps<{ item: CaseView }>();
const { t } = useContext();
const decision = computed(() => decisionOf(item));
</script>

<template>
  <span v-if="item.status === 'open' && item.deferred" class="badge orange">{{ t('case.deferred') }}</span>
  <span v-else-if="decision" class="badge" :class="decision === 'rejected' ? 'red' : 'grey'">{{
    t(`trail.${decision}`)
  }}</span>
  <span v-else-if="item.next" class="badge grey">{{ t(item.advanced ? 'case.advanced' : 'case.continued') }}</span>
  <StateBadge
    v-else
    :state="item.skipped === null ? item.status : item.skipped === 'cancelled' ? 'withdrawn' : 'skipped'"
  />
</template>
