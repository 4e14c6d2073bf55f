<script setup lang="ts">
import { useAction } from '../client/action';
import { useContext } from './context';

const { host, session, t } = useContext();
const { run, error } = useAction();
</script>

<template>
  <p v-if="host.login && session?.user" class="account">
    <span v-if="error" class="ink red" role="alert">{{ error }}</span>
    <span v-else class="muted clipped">{{ session.user }}</span>
    <button class="link" @click="run(host.login.signOut)">{{ t('login.signOut') }}</button>
  </p>
</template>
