<script setup lang="ts">
import { shownStatus } from '../../model/api/shown-status';
import type { OperationView } from '../../model/api/views';
import { useContext } from '../app/context';
import FieldCells from '../parts/FieldCells.vue';
import FieldHeads from '../parts/FieldHeads.vue';
import Moment from '../parts/Moment.vue';
import StateBadge from '../parts/StateBadge.vue';
import { useFieldNames } from '../parts/field-names';
import { isSelectingText } from '../parts/list-in-use';
import { explanationOf } from './explanation';

const { operations } = defineProps<{ operations: OperationView[]; gone: Set<number> }>();
const { place, t, shortMoment } = useContext();
const fieldNames = useFieldNames(() => operations);

const remark = (operation: OperationView): string => explanationOf(operation, { t, shortMoment });
</script>

<template>
  <table class="list operations" :aria-label="t('history.list')">
    <thead>
      <tr>
        <th class="key">{{ t('key') }}</th>
        <FieldHeads :names="fieldNames" />
        <th class="state">{{ t('status') }}</th>
        <th class="route">{{ t('route') }}</th>
        <th class="remark">{{ t('remark') }}</th>
        <th class="time">{{ t('operation.arrived') }}</th>
      </tr>
    </thead>
    <tbody>
      <tr
        v-for="operation in operations"
        :key="operation.id"
        :class="{ gone: gone.has(operation.id) }"
        @click="isSelectingText() || place.open('operation', operation.id)"
      >
        <td class="key">
          <button class="opener" :title="operation.key ?? ''" @click.stop="place.open('operation', operation.id)">
            <span v-if="operation.key" class="clipped">{{ operation.key }}</span>
            <span class="muted small">#{{ operation.id }}</span>
          </button>
        </td>
        <FieldCells :names="fieldNames" :fields="operation.fields" />
        <td class="state">
          <span v-if="gone.has(operation.id)" class="badge grey">{{ t('operation.changed') }}</span>
          <StateBadge v-else :state="shownStatus(operation)" />
        </td>
        <td class="route clipped">{{ operation.routeName }}</td>
        <td class="remark muted" :title="remark(operation)">
          <span class="two-lines">{{ remark(operation) }}</span>
        </td>
        <td class="time muted"><Moment :at="operation.createdAt" /></td>
      </tr>
    </tbody>
  </table>
</template>
