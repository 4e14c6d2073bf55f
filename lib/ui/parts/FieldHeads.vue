<script setup lang="ts">
defineProps<{ names: string[] }>();
</script>

<template>
  <th
    v-for="name in names"
    :key="name"
    class="search-field clipped"
    :title="name"
    :style="{ '--fields': names.length }"
  >
    {{ name }}
  </th>
</template>
