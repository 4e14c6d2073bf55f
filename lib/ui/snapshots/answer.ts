import { ref, shallowRef, watch } from 'vue';
import type { Live } from '../client/live';

/** An answer that is costly to give. Unlike a live one, it is asked for again only when the question changes. */
export function useAnswer<Data>(ask: () => Promise<Data>, question: () => unknown = () => null): Live<Data> {
  const data = shallowRef<Data>();
  const error = ref<string>();
  let latest = 0;

  function refresh(): void {
    const asking = ++latest;
    data.value = error.value = undefined;
    ask().then(
      (answer) => asking === latest && (data.value = answer),
      (cause: Error) => asking === latest && (error.value = cause.message),
    );
  }

  watch(() => JSON.stringify(question()), refresh, { immediate: true });
  return { data, error, refresh, restart: refresh };
}
