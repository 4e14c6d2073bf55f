// The reader's bulk actions. The browser tab remembers each until its end has been on screen, since it goes on while
// the reader looks at another view or page.
import { shallowRef, type ShallowRef } from 'vue';
import type { BulkView } from '../../model/views';
import { useContext } from '../app/context';

export interface FollowedBulks {
  bulks: ShallowRef<BulkView[]>;
  follow: (bulk: BulkView) => void;
  /** It stays on screen, but does not come back. */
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
