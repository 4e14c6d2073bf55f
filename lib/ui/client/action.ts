import { ref, type Ref } from 'vue';

export interface Action {
  busy: Ref<boolean>;
  error: Ref<string | undefined>;
  /** Does nothing while an earlier call is under way, so a double click acts once. Returns whether it succeeded. */
  run: (work: () => Promise<unknown>) => Promise<boolean>;
}

export function useAction(): Action {
  const busy = ref(false);
  const error = ref<string>();

  async function run(work: () => Promise<unknown>): Promise<boolean> {
    if (busy.value) return false;
    busy.value = true;
    error.value = undefined;
    try {
      await work();
      return true;
    } catch (cause) {
      error.value = (cause as Error).message;
      return false;
    } finally {
      busy.value = false;
    }
  }

  return { busy, error, run };
}
