<script setup lang="ts">
import { ref } from 'vue';
import { useContext } from '../app/context';
import Icon from '../parts/Icon.vue';

const { path } = defineProps<{ path: string[] }>();
const { host, place, t } = useContext();
const missing = ref(false);

function reveal(): void {
  missing.value = !host.revealPath?.(path);
  if (!missing.value) place.detail = null;
}
</script>

<template>
  <p v-if="host.revealPath">
    <button class="link" @click="reveal"><Icon name="branch" />{{ t('attempt.path') }}</button>
    <span v-if="missing" class="muted" role="status"> {{ t('node.missing') }}</span>
  </p>
</template>
