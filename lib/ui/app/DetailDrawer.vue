<script setup lang="ts">
import Modal from '../parts/Modal.vue';
import { useContext } from './context';
import type { Detail } from './place';
import { DETAILS } from './views';

defineProps<{ detail: Detail }>();
const { place, t } = useContext();
</script>

<template>
  <Modal drawer :title="t(`detail.${detail.kind}`, { id: String(detail.id) })" @close="place.detail = null">
    <component :is="DETAILS[detail.kind]" :id="detail.id" :key="`${detail.kind} ${detail.id}`" />
  </Modal>
</template>
