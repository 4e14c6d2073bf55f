// What a user has typed and not yet sent. It outlives its dialog, an expired sign-in and a reload, but not a sign-out.
import { ref, watch, type Ref } from 'vue';
import { useContext } from '../app/context';

const PREFIX = 'dispatch-unsent ';
/** For what session storage has no room for. */
const overflow = new Map<string, string>();

function keep(name: string, value: unknown): void {
  overflow.delete(name);
  sessionStorage.removeItem(name);
  if (value === undefined) return;
  try {
    sessionStorage.setItem(name, JSON.stringify(value));
  } catch {
    overflow.set(name, JSON.stringify(value));
  }
}

/** Each user has their own. Setting it to undefined discards it. */
export function useUnsent<Value>(subject: string): Ref<Value | undefined> {
  const { host, session } = useContext();
  const name = `${PREFIX}${String(host.adminRoot)} ${session.value?.user ?? ''} ${subject}`;
  const kept = overflow.get(name) ?? sessionStorage.getItem(name);
  const value = ref(kept === null ? undefined : JSON.parse(kept)) as Ref<Value | undefined>;
  watch(value, (changed) => keep(name, changed), { deep: true, flush: 'sync' });
  return value;
}

export function discardUnsent(): void {
  overflow.clear();
  for (const name of Object.keys(sessionStorage)) if (name.startsWith(PREFIX)) sessionStorage.removeItem(name);
}
