<script setup lang="ts">
import type { OperationView } from '../../model/api/views';
import { useContext } from '../app/context';
import Notice from '../parts/Notice.vue';
import { COLOURS } from '../parts/colours';
import { explanationOf } from './explanation';

defineProps<{ operation: OperationView }>();
const { place, can, t, shortMoment } = useContext();
</script>

<template>
  <Notice v-if="operation.status === 'clarification'" colour="orange">
    {{ operation.explanation?.message }}
    <template v-if="operation.case && can('dispatch.clarification.read', operation.route)" #actions>
      <button @click="place.open('case', operation.case)">{{ t('operation.openCase') }}</button>
    </template>
  </Notice>
  <Notice v-else-if="operation.explanation && COLOURS[operation.status] === 'blue'" colour="blue">
    {{ explanationOf(operation, { t, shortMoment }) }}
    <slot />
  </Notice>
  <p v-else-if="operation.explanation && operation.explanation.code !== 'sent-by-rule'" class="muted">
    {{ operation.explanation.message }}
  </p>
</template>
