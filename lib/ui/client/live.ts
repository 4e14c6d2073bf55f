import { onScopeDispose, ref, shallowRef, watch, type Ref, type ShallowRef } from 'vue';
import { useContext } from '../app/context';

export interface Live<Data> {
  data: ShallowRef<Data | undefined>;
  /** Why the last reading failed. `data` then holds the one before, if it answered the same question. */
  error: Ref<string | undefined>;
  refresh: () => void;
  /** Reads again as if for the first time. */
  restart: () => void;
}

export interface LiveOptions<Data> {
  /** What `load` depends on. */
  question?: () => unknown;
  /** Whether this answer may still change. A failed reading is always repeated. */
  repeat?: (data: Data) => boolean;
  /** Milliseconds from one reading to the next. */
  interval?: number;
}

/** How often a view that is out of sight looks whether it is back. */
const GLANCE = 250;

/** Keeps an answer of the API current while it is on screen. `load` gets the last answer to the same question. */
export function useLive<Data>(
  load: (previous: Data | undefined) => Promise<Data>,
  { question, repeat = () => true, interval = 1000 }: LiveOptions<Data> = {},
): Live<Data> {
  const { actions, isShowing } = useContext();
  const data = shallowRef<Data>();
  const error = ref<string>();
  let previous: Data | undefined;
  let latest = 0;
  let timer: number | undefined;

  function later(delay: number): void {
    timer = window.setTimeout(() => (isShowing() ? refresh() : later(GLANCE)), delay);
  }

  async function read(): Promise<void> {
    clearTimeout(timer);
    const reading = ++latest;
    const startedAt = performance.now();
    const outcome = await load(previous).then(
      (answer) => ({ answer, failure: undefined }),
      (cause: Error) => ({ answer: previous, failure: cause.message }),
    );
    if (reading !== latest) return;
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

  watch(() => JSON.stringify(question?.()), restart, { immediate: true });
  watch(actions, refresh);
  onScopeDispose(() => {
    latest++;
    clearTimeout(timer);
  });
  return { data, error, refresh, restart };
}
