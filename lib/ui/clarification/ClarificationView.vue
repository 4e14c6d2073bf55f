<script setup lang="ts">
import { computed, shallowRef } from 'vue';
import { CASE_STATUSES } from '../../model/cases/cases';
import { useContext } from '../app/context';
import BulkLog from '../bulk/BulkLog.vue';
import BulkNotices from '../bulk/BulkNotices.vue';
import FilterBar from '../parts/FilterBar.vue';
import type { BulkRequest } from './list/bulk';
import BulkDialog from './list/BulkDialog.vue';
import CaseList from './list/CaseList.vue';
import CauseGroups from './list/CauseGroups.vue';
import GroupingSwitch from './list/GroupingSwitch.vue';

const { can, place, session, t } = useContext();
const status = computed({ get: () => place.filters.status ?? '', set: (value) => place.filter({ status: value }) });
const mine = computed({
  get: () => Boolean(place.filters.mine),
  set: (on) => place.filter({ mine: on ? 'true' : '' }),
});
/** Groups are made of all open cases, so a search or a status shows single cases again. */
const grouped = computed(() => place.filters.by === 'cause' && !place.filters.q && !place.filters.status);
const request = shallowRef<BulkRequest>();
const ticked = shallowRef<number[]>([]);
</script>

<template>
  <div class="stack clarification">
    <FilterBar>
      <select v-model="status" :aria-label="t('status')">
        <option value="">{{ t('cases.unsettled') }}</option>
        <option v-for="each in CASE_STATUSES" :key="each" :value="each">{{ t(`state.${each}`) }}</option>
        <option value="all">{{ t('filter.allStatuses') }}</option>
      </select>
      <label v-if="session?.user && can('dispatch.clarification.write')" class="row"
        ><input v-model="mine" type="checkbox" />{{ t('owner.mine') }}</label
      >
    </FilterBar>
    <BulkNotices :actions="['reprocess', 'confirm', 'approve', 'close']" />
    <section v-if="grouped" class="card">
      <header><GroupingSwitch grouped /></header>
      <CauseGroups @request="request = $event" />
    </section>
    <CaseList v-else v-model:ticked="ticked" @request="request = $event"><GroupingSwitch /></CaseList>
    <BulkLog />
    <BulkDialog v-if="request" :request="request" @started="ticked = []" @close="request = undefined" />
  </div>
</template>
