<script setup lang="ts">
import { onBeforeUnmount, onMounted, useId, useTemplateRef, watch } from 'vue';
import { useContext } from '../app/context';
import Icon from './Icon.vue';

const { title, drawer } = defineProps<{ title: string; drawer?: boolean; wide?: boolean }>();
const emit = defineEmits<{ close: [] }>();
const { t } = useContext();
const dialog = useTemplateRef('dialog');
const heading = useTemplateRef('heading');
const headingId = useId();

onMounted(() => dialog.value?.showModal());
// Closing, unlike removal, hands the focus back to where it was.
onBeforeUnmount(() => dialog.value?.close());
watch(
  () => title,
  () => heading.value?.focus(),
);

/** A form keeps what was typed into it when the user clicks outside it. */
function pressBackdrop(): void {
  if (drawer) emit('close');
}
</script>

<template>
  <dialog
    ref="dialog"
    :class="{ drawer, wide }"
    :aria-labelledby="headingId"
    @close="emit('close')"
    @keydown.esc.stop
    @mousedown.self="pressBackdrop"
  >
    <div class="sheet">
      <header>
        <h2 :id="headingId" ref="heading" tabindex="-1">{{ title }}</h2>
        <button type="button" class="quiet" :aria-label="t('dismiss')" @click="emit('close')">
          <Icon name="cross" />
        </button>
      </header>
      <slot />
    </div>
  </dialog>
</template>
