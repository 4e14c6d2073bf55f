<script setup lang="ts">
import { onUnmounted, shallowRef, useTemplateRef, watch } from 'vue';
import { useContext } from './context';
import type { Detail } from './place';
import { createSurface } from './surface';
import { DETAILS } from './views';

const { detail } = defineProps<{ detail: Detail }>();
const { host, place, language, t } = useContext();
const dismiss = (): void => void (place.detail = null);
const surface = shallowRef<HTMLElement>();
const heading = useTemplateRef('heading');

const tray = host.openTray?.('Dispatch', dismiss).then((opened) => {
  surface.value = Object.assign(createSurface(opened.body, 'tray'), { lang: language });
  return opened;
});
onUnmounted(() => void tray?.then((opened) => opened.close()));
watch([heading, () => detail], () => heading.value?.focus({ preventScroll: true }), { flush: 'post' });
</script>

<template>
  <Teleport v-if="surface" :to="surface">
    <div class="sheet" @keydown.esc="dismiss">
      <header>
        <h2 ref="heading" tabindex="-1">{{ t(`detail.${detail.kind}`, { id: String(detail.id) }) }}</h2>
      </header>
      <component :is="DETAILS[detail.kind]" :id="detail.id" :key="`${detail.kind} ${detail.id}`" />
    </div>
  </Teleport>
</template>
