<script setup lang="ts">
import { shallowRef } from 'vue';
import type { CauseGroupView } from '../../../model/api/views';
import { useContext } from '../../app/context';
import Icon from '../../parts/Icon.vue';
import CorrectionDialog from './CorrectionDialog.vue';

const { group, filter } = defineProps<{ group: CauseGroupView; filter: object }>();
const { t } = useContext();
/** The group as it was counted when the button was pressed. */
const chosen = shallowRef<{ group: CauseGroupView; filter: object }>();
</script>

<template>
  <button @click="chosen = { group, filter }"><Icon name="pencil" />{{ t('correct.all') }}</button>
  <CorrectionDialog v-if="chosen" v-bind="chosen" @close="chosen = undefined" />
</template>
