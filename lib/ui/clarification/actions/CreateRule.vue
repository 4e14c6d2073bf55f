<script setup lang="ts">
import { ref } from 'vue';
import { useContext } from '../../app/context';
import Icon from '../../parts/Icon.vue';
import { useCanvas } from '../../snapshots/review';
import ProposalDialog from './ProposalDialog.vue';

/** `id` is an unmatched case. The rule is for all that have its cause. */
defineProps<{ id: number }>();
const { can, t } = useContext();
const canvas = useCanvas();
const proposing = ref(false);
</script>

<template>
  <template v-if="canvas && can('dispatch.history.read')">
    <button @click="proposing = true"><Icon name="branch" />{{ t('proposal.create') }}</button>
    <ProposalDialog v-if="proposing" :id="id" :canvas="canvas" @close="proposing = false" />
  </template>
</template>
