<script setup lang="ts">
import { computed, ref } from 'vue';
import { useAction } from '../client/action';
import { useLive } from '../client/live';
import type { Login } from '../client/login';
import Icon from '../parts/Icon.vue';
import LoadState from '../parts/LoadState.vue';
import Notice from '../parts/Notice.vue';
import { useContext } from './context';

const { login } = defineProps<{ login: Login }>();
const { t } = useContext();
const unreachable = (cause: unknown): Promise<never> => Promise.reject(new Error(t('error.unreachable'), { cause }));
const offer = useLive(() => login.offer().catch(unreachable), { repeat: () => false });
const buttons = computed(() => offer.data.value?.prompts?.filter((prompt) => prompt.type === 'button') ?? []);
const username = ref('');
const password = ref('');
const { run, busy, error } = useAction();

async function signIn(): Promise<void> {
  const answer = await login.signIn(username.value.trim(), password.value).catch(() => 'unreachable' as const);
  if (answer !== 'accepted') throw new Error(t(answer === 'unreachable' ? 'error.unreachable' : `login.${answer}`));
}
</script>

<template>
  <form class="sign-in card stack" @submit.prevent="run(signIn)">
    <span class="emblem"><Icon name="lock" /></span>
    <div>
      <h1>{{ t('login.title') }}</h1>
      <p class="muted">{{ offer.data.value?.loginMessage ?? t('login.text') }}</p>
    </div>
    <LoadState :live="offer" />
    <template v-if="buttons.length">
      <button v-for="{ label, url } in buttons" :key="url" type="button" class="primary" @click="login.visit(url)">
        {{ label ?? t('login.signIn') }}
      </button>
    </template>
    <template v-else-if="offer.data.value?.type === 'credentials'">
      <label class="field">
        {{ t('login.username') }}
        <input v-model="username" name="username" autocomplete="username" autocapitalize="none" required />
      </label>
      <label class="field">
        {{ t('login.password') }}
        <input v-model="password" name="password" type="password" autocomplete="current-password" required />
      </label>
      <Notice v-if="error" colour="red">{{ error }}</Notice>
      <button class="primary" :aria-busy="busy">{{ t('login.signIn') }}</button>
    </template>
    <Notice v-else-if="offer.data.value" colour="grey">{{ t('login.none') }}</Notice>
  </form>
</template>
