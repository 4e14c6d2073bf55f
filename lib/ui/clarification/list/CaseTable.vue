<script setup lang="ts">
import { computed } from 'vue';
import type { CaseView } from '../../../model/api/views';
import { useContext } from '../../app/context';
import Age from '../../parts/Age.vue';
import FieldCells from '../../parts/FieldCells.vue';
import FieldHeads from '../../parts/FieldHeads.vue';
import Moment from '../../parts/Moment.vue';
import { useFieldNames } from '../../parts/field-names';
import { isSelectingText } from '../../parts/list-in-use';
import CaseBadge from '../CaseBadge.vue';
import CauseText from '../cause/CauseText.vue';
import FoundValue from '../cause/FoundValue.vue';
import { waitingBehindText } from '../detail/waiting-behind';

const { cases, selectable } = defineProps<{ cases: CaseView[]; gone: Set<number>; selectable: number[] }>();
const ticked = defineModel<number[]>({ required: true });
const { place, can, t } = useContext();
const fieldNames = useFieldNames(() => cases);
const mayAct = computed(() => can('dispatch.clarification.write'));
const all = computed({
  get: () => ticked.value.length > 0 && ticked.value.length === selectable.length,
  set: (on) => (ticked.value = on ? [...selectable] : []),
});
</script>

<template>
  <table class="list cases" :class="{ ticking: mayAct }" :aria-label="t('cases.list')">
    <thead>
      <tr>
        <th v-if="mayAct" class="tick">
          <label>
            <input
              v-model="all"
              type="checkbox"
              :indeterminate="ticked.length > 0 && !all"
              :disabled="!selectable.length"
              :aria-label="t('cases.selectAll')"
            />
            <span class="cramped" aria-hidden="true">{{ t('cases.selectAll') }}</span>
          </label>
        </th>
        <th class="key">{{ t('key') }}</th>
        <FieldHeads :names="fieldNames" />
        <th class="state">{{ t('status') }}</th>
        <th class="cause">{{ t('case.cause') }}</th>
        <th class="route">{{ t('route') }}</th>
        <th class="time">{{ t('case.openFor') }}</th>
      </tr>
    </thead>
    <tbody>
      <tr
        v-for="each in cases"
        :key="each.id"
        :class="{ gone: gone.has(each.id), ticked: ticked.includes(each.id) }"
        @click="isSelectingText() || place.open('case', each.id)"
      >
        <td v-if="mayAct" class="tick" @click.stop>
          <label>
            <input
              v-model="ticked"
              type="checkbox"
              :value="each.id"
              :disabled="!selectable.includes(each.id)"
              :aria-label="t('cases.select', { name: each.key ?? `C-${each.id}` })"
            />
          </label>
        </td>
        <td class="key">
          <button class="opener" :title="each.key ?? ''" @click.stop="place.open('case', each.id)">
            <span v-if="each.key" class="clipped">{{ each.key }}</span>
            <span class="muted small">C-{{ each.id }}</span>
          </button>
        </td>
        <FieldCells :names="fieldNames" :fields="each.fields" />
        <td class="state">
          <span v-if="gone.has(each.id)" class="badge grey">{{ t('cases.gone') }}</span>
          <CaseBadge v-else :item="each" />
        </td>
        <td class="cause">
          <CauseText :of="each" />
          <FoundValue v-if="each.nearMiss" :near-miss="each.nearMiss" />
          <span v-if="each.waitingBehind" class="behind ink blue small">{{ waitingBehindText(each, t) }}</span>
          <span v-if="each.owner" class="behind muted small">{{ t('owner.is', { user: each.owner }) }}</span>
        </td>
        <td class="route clipped">{{ each.routeName }}</td>
        <td class="time muted">
          <Age v-if="each.status === 'open' || each.status === 'reprocessing'" :since="each.openSince" />
          <template v-else>{{ t('case.endedAt') }} <Moment :at="each.updatedAt" /></template>
        </td>
      </tr>
    </tbody>
  </table>
</template>
