<!-- In place of a screen whose script did not come, as during a restart or after an upgrade. -->
<script setup lang="ts">
import Notice from '../parts/Notice.vue';
import { useContext } from './context';

defineProps<{ error?: unknown }>();
const { t } = useContext();
</script>

<template>
  <Notice colour="orange">{{ t('notLoaded') }}</Notice>
</template>
