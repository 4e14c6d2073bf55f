import { onScopeDispose, ref, shallowRef, watch, type Ref, type ShallowRef } from 'vue';
import { useContext } from '../app/context';

export interface Live<Data> {
  data: ShallowRef<Data | undefined>;
  /** Why the last load failed. `data` then keeps the last result. */
  error: Ref<string | undefined>;
  refresh: () => void;
  /** Loads again, without passing the previous result to `load`. */
  restart: () => void;
}

export interface LiveOptions<Data> {
  /** When this value changes, loading restarts. */
  dependsOn?: () => unknown;
  /** Whether to keep polling after this result. A failed load is always repeated. */
  repeat?: (data: Data) => boolean;
  /** Milliseconds from one load to the next. */
  interval?: number;
}

/** Milliseconds between a hidden view's checks of whether it is visible again. */
const VISIBILITY_CHECK = 250;

/** Polls `load` while the view is on screen. `load` gets its previous result, unless `dependsOn` has changed since. */
export function useLive<Data>(
  load: (previous: Data | undefined) => Promise<Data>,
  { dependsOn, repeat = () => true, interval = 1000 }: LiveOptions<Data> = {},
): Live<Data> {
  const { actions, isShowing } = useContext();
  const data = shallowRef<Data>();
  const error = ref<string>();
  let previous: Data | undefined;
  let latest = 0;
  let timer: number | undefined;

  function later(delay: number): void {
    timer = window.setTimeout(() => (isShowing() ? refresh() : later(VISIBILITY_CHECK)), delay);
  }

  async function read(): Promise<void> {
    clearTimeout(timer);
    const request = ++latest;
    const startedAt = performance.now();
    const outcome = await load(previous).then(
      (answer) => ({ answer, failure: undefined }),
      (cause: Error) => ({ answer: previous, failure: cause.message }),
    );
    if (request !== latest) return;
    data.value = previous = outcome.answer;
    error.value = outcome.failure;
    // A server that answers slowly is asked less often.
    const took = performance.now() - startedAt;
    if (outcome.failure || !previous || repeat(previous)) later(Math.max(interval - took, 4 * took));
  }

  function refresh(): void {
    void read();
  }

  function restart(): void {
    previous = undefined;
    refresh();
  }

  watch(() => JSON.stringify(dependsOn?.()), restart, { immediate: true });
  watch(actions, refresh);
  onScopeDispose(() => {
    latest++;
    clearTimeout(timer);
  });
  return { data, error, refresh, restart };
}
