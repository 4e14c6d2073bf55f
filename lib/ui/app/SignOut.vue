<script setup lang="ts">
import { discardUnsent } from '../client/unsent';
import { useContext } from './context';

const { host, session, t } = useContext();

function signOut(): void {
  discardUnsent();
  host.login?.signOut();
}
</script>

<template>
  <p v-if="host.login && session?.user" class="account">
    <span class="muted clipped">{{ session.user }}</span>
    <button class="link" @click="signOut">{{ t('login.signOut') }}</button>
  </p>
</template>
