<script setup lang="ts">
import { ref } from 'vue';
import type { Login } from '../client/login';
import Icon from '../parts/Icon.vue';
import Modal from '../parts/Modal.vue';
import { useContext } from './context';
import SignIn from './SignIn.vue';

defineProps<{ login: Login }>();
const { t } = useContext();
const asking = ref(false);
</script>

<template>
  <button @click="asking = true"><Icon name="lock" />{{ t('counter.signIn') }}</button>
  <Modal v-if="asking" :title="t('view.clarification')" @close="asking = false">
    <div class="sheet-body"><SignIn :login="login" /></div>
  </Modal>
</template>
