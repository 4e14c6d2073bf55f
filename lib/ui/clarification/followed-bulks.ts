// The bulk actions that the user has started. Each stays in session storage until its result has been shown, since it
// keeps running while the user is on another view or page.
import { shallowRef, type ShallowRef } from 'vue';
import type { BulkView } from '../../model/views';
import { useContext } from '../app/context';

export interface FollowedBulks {
  bulks: ShallowRef<BulkView[]>;
  follow: (bulk: BulkView) => void;
  /** Removes it from session storage. It stays on screen until the view is left. */
  forget: (id: number) => void;
  dismiss: (id: number) => void;
}

export function useFollowedBulks(): FollowedBulks {
  const { host, session } = useContext();
  const name = `dispatch-bulks ${String(host.adminRoot)} ${session.value?.user ?? ''}`;
  const remembered = (): BulkView[] => JSON.parse(sessionStorage.getItem(name) ?? '[]') as BulkView[];
  const remember = (list: BulkView[]): void => sessionStorage.setItem(name, JSON.stringify(list));
  const forget = (id: number): void => remember(remembered().filter((bulk) => bulk.id !== id));
  const bulks = shallowRef(remembered());

  return {
    bulks,
    forget,
    follow(bulk) {
      const unseen = remembered();
      remember([bulk, ...unseen]);
      bulks.value = [
        bulk,
        ...bulks.value.filter(({ id }, index) => index < 2 || unseen.some((each) => each.id === id)),
      ];
    },
    dismiss(id) {
      forget(id);
      bulks.value = bulks.value.filter((bulk) => bulk.id !== id);
    },
  };
}
