<script setup lang="ts">
import { useContext } from '../app/context';
import { useAction } from '../client/action';
import Modal from './Modal.vue';
import Notice from './Notice.vue';

/** The dialog stays open, with all that was typed, until `submit` has succeeded. */
const { submit } = defineProps<{
  title: string;
  confirm: string;
  decline?: string;
  submit: () => Promise<unknown>;
  danger?: boolean;
  incomplete?: boolean;
  wide?: boolean;
}>();
const emit = defineEmits<{ close: [] }>();
const { t } = useContext();
const { run, busy, error } = useAction();

async function send(): Promise<void> {
  if (await run(submit)) emit('close');
}
</script>

<template>
  <Modal :title="title" :wide="wide" @close="emit('close')">
    <form class="sheet-body stack" @submit.prevent="send">
      <slot />
      <div class="form-foot stack tight">
        <slot name="foot" />
        <Notice v-if="error" colour="red">{{ error }}</Notice>
        <div class="row end">
          <button type="button" @click="emit('close')">{{ decline ?? t('cancel') }}</button>
          <button :class="danger ? 'danger' : 'primary'" :disabled="incomplete" :aria-busy="busy">{{ confirm }}</button>
        </div>
      </div>
    </form>
  </Modal>
</template>
