<script setup lang="ts">
import { ref } from 'vue';
import { useContext } from '../app/context';
import Icon from './Icon.vue';

const { id } = defineProps<{ id: string; name: string }>();
const { host, place, t } = useContext();
const missing = ref(false);

function reveal(): void {
  missing.value = !host.revealNode?.(id);
  if (!missing.value) place.detail = null;
}
</script>

<template>
  <button v-if="host.revealNode && !missing" class="link" :title="t('node.reveal')" @click="reveal">
    <Icon name="target" />{{ name }}
  </button>
  <span v-else>
    {{ name }} <span v-if="missing" class="muted" role="status">{{ t('node.missing') }}</span>
  </span>
</template>
