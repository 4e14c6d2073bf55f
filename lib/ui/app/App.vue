<script setup lang="ts">
import { computed, onUnmounted, watch } from 'vue';
import type { SessionView } from '../../model/api/views';
import { useLive } from '../client/live';
import EmptyState from '../parts/EmptyState.vue';
import LoadState from '../parts/LoadState.vue';
import { useContext } from './context';
import Shell from './Shell.vue';
import SignIn from './SignIn.vue';
import SignInButton from './SignInButton.vue';
import SignOut from './SignOut.vue';
import { VIEWS } from './views';

const { api, host, session, refusals, can, t } = useContext();

async function readSession(): Promise<SessionView> {
  const token = host.token();
  const answer = await api.get('session');
  if (token && answer.login && !answer.user) host.login?.forget(token);
  return answer;
}

const live = useLive(readSession, { repeat: () => false });
watch(live.data, (answer) => answer && (session.value = answer));
watch(refusals, live.refresh);

/** Without a token the records leave the screen at once, whether or not Node-RED can be reached. */
function onLoginChange(): void {
  if (!host.token() && session.value?.user) session.value = { user: null, login: true, permissions: [], teams: [] };
  live.restart();
}
if (host.login) onUnmounted(host.login.onChange(onLoginChange));

const home = host.home === 'counter' ? 'clarification' : host.home;
/** The widget that shows only the number of open cases has no room for a form. */
const signIn = host.home === 'counter' ? SignInButton : SignIn;
// A visitor who may only look at the flows is asked to sign in.
const isVisitor = (): boolean => Boolean(session.value?.login && !session.value.user);
const allowed = computed(
  () => !isVisitor() && VIEWS.some((view) => (home ?? view.id) === view.id && can(view.permission)),
);
</script>

<template>
  <LoadState v-if="!session" class="page" :live="live" />
  <Shell v-else-if="allowed" :key="session.user ?? ''" />
  <component :is="signIn" v-else-if="host.login && !session.user" :login="host.login" />
  <EmptyState
    v-else
    icon="lock"
    :title="t(session.user ? 'access.title' : 'access.anonymous')"
    :text="t('access.text', { permission: `dispatch.${home ?? 'history'}.read` })"
  >
    <SignOut />
  </EmptyState>
</template>
