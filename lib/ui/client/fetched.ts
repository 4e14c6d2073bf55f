import { ref, shallowRef, watch } from 'vue';
import type { Live } from './live';

/** For a costly request. Unlike `useLive` it does not poll, and loads again only when `dependsOn` changes. */
export function useFetched<Data>(load: () => Promise<Data>, dependsOn: () => unknown = () => null): Live<Data> {
  const data = shallowRef<Data>();
  const error = ref<string>();
  let latest = 0;

  function refresh(): void {
    const request = ++latest;
    data.value = error.value = undefined;
    load().then(
      (answer) => request === latest && (data.value = answer),
      (cause: Error) => request === latest && (error.value = cause.message),
    );
  }

  watch(() => JSON.stringify(dependsOn()), refresh, { immediate: true });
  return { data, error, refresh, restart: refresh };
}
