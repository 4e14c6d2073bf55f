<script setup lang="ts">
import { computed } from 'vue';

const { names, fields } = defineProps<{ names: string[]; fields: Record<string, string> }>();
const cells = computed(() => names.map((name) => ({ name, value: Object.hasOwn(fields, name) ? fields[name] : '' })));
</script>

<template>
  <td
    v-for="({ name, value }, place) in cells"
    :style="{ '--place': place }"
    :key="name"
    class="search-field clipped"
    :data-name="name"
    :title="value"
    v-text="value"
  />
</template>
