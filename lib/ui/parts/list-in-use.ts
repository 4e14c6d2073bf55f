import type { Ref } from 'vue';
import { useContext } from '../app/context';

/** How long a pointer that has stopped over the list still counts as being about to click. */
const AIMING = 2500;

export interface ListInUse {
  isInUse: () => boolean;
  pointed: () => void;
}

/** Tells whether the user is reading, selecting or about to click in a list, so that its rows should not move. */
export function useListInUse(list: Readonly<Ref<HTMLElement | null>>): ListInUse {
  const { place } = useContext();
  let pointedAt = -Infinity;

  function isInUse(): boolean {
    const rows = list.value?.querySelector('tbody');
    if (!rows) return false;
    const root = rows.getRootNode() as ShadowRoot;
    const selection = document.getSelection();
    const [range] = selection?.toString() ? (selection.getComposedRanges?.({ shadowRoots: [root] }) ?? []) : [];
    const top = Math.max(0, root.host.getBoundingClientRect().top);
    return (
      place.detail !== null ||
      (rows.matches(':hover') && performance.now() - pointedAt < AIMING) ||
      rows.querySelector(':focus-visible') !== null ||
      rows.contains(range?.startContainer ?? null) ||
      rows.getBoundingClientRect().top < top
    );
  }

  return { isInUse, pointed: () => (pointedAt = performance.now()) };
}

/** A click that ends the selection of some text is not meant to open the row. */
export const isSelectingText = (): boolean => Boolean(document.getSelection()?.toString());
