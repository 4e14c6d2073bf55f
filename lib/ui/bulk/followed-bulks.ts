// The bulk actions on screen: everyone's that are running, and those that the user has started or seen running. Each
// stays in session storage until its result has been shown, since it goes on while the user is on another view or page.
import { shallowRef, watch, type ShallowRef } from 'vue';
import type { BulkView } from '../../model/api/views';
import { useContext } from '../app/context';
import { useLive } from '../client/live';

export interface FollowedBulks {
  /** Newest first. */
  bulks: ShallowRef<BulkView[]>;
  /** Removes it from session storage. It stays on screen until the view is left. */
  forget: (id: number) => void;
  dismiss: (id: number) => void;
}

/** How many results that have been seen stay on screen when another bulk action begins. */
const RESULTS_KEPT = 2;

export function useFollowedBulks(actions: BulkView['action'][]): FollowedBulks {
  const { api, host, session, startedBulk } = useContext();
  const action = actions.join();
  const name = `dispatch-bulks ${String(host.adminRoot)} ${session.value?.user ?? ''} ${action}`;
  const remembered = (): BulkView[] => JSON.parse(sessionStorage.getItem(name) ?? '[]') as BulkView[];
  const remember = (list: BulkView[]): void => sessionStorage.setItem(name, JSON.stringify(list));
  const forget = (id: number): void => remember(remembered().filter((bulk) => bulk.id !== id));
  const bulks = shallowRef(remembered());
  const known = new Set(bulks.value.map(({ id }) => id));

  function follow(bulk: BulkView | undefined): void {
    if (!bulk || known.has(bulk.id) || !actions.includes(bulk.action)) return;
    known.add(bulk.id);
    const unseen = remembered();
    remember([bulk, ...unseen]);
    const kept = bulks.value.filter(({ id }, index) => index < RESULTS_KEPT || unseen.some((each) => each.id === id));
    bulks.value = [bulk, ...kept];
  }

  const running = useLive(() => api.get('bulks', { action, status: 'running' }), { interval: 2000 });
  watch(running.data, (page) => page?.items.toReversed().forEach(follow));
  watch(startedBulk, follow);

  return {
    bulks,
    forget,
    dismiss(id) {
      forget(id);
      bulks.value = bulks.value.filter((bulk) => bulk.id !== id);
    },
  };
}
