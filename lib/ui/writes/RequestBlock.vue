<script setup lang="ts">
import CodeBlock from '../parts/CodeBlock.vue';
import { formatOf, requestText, type Request } from './request-text';

defineProps<{ request: Request; label: string }>();
</script>

<template>
  <CodeBlock :text="requestText(request)" :format="formatOf(request.body ?? '')" :label="label" />
</template>
