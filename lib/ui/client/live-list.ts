import { computed, ref, shallowRef, watch, type ComputedRef, type Ref } from 'vue';
import type { Page } from '../../model/api/views';
import type { Query } from './api';
import { useLive, type Live } from './live';

export interface Listing<Row> extends Page<Row> {
  /** The query that returned these rows. */
  query: Query;
  /** Whether rows are neither added nor removed for now. Their contents are still updated. */
  held: boolean;
  /** Rows that no longer fit the filters, and stay only because the list is held. */
  gone: Set<number>;
  /** Whether there are newer rows that are not shown while the list is held. */
  newer: boolean;
}

export interface LiveList<Row> extends Live<Listing<Row>> {
  paused: Ref<boolean>;
  isFirstPage: ComputedRef<boolean>;
  showOlder: () => void;
  showNewer: () => void;
}

/** A page of a list that updates by itself, but neither adds nor drops a row while `hold` says so. */
export function useLiveList<Row extends { id: number }>(
  fetchPage: (query: Query) => Promise<Page<Row>>,
  {
    filters,
    query,
    hold,
    repeat,
    limit = 50,
  }: { filters: () => unknown; query: () => Query; hold: () => boolean; repeat?: () => boolean; limit?: number },
): LiveList<Row> {
  const paused = ref(false);
  const pageStarts = shallowRef<number[]>([]);

  async function load(shown: Listing<Row> | undefined): Promise<Listing<Row>> {
    const asked = query();
    const read = (before?: number): Promise<Page<Row>> => fetchPage({ ...asked, limit, before });
    const page = await read(pageStarts.value.at(-1));
    const top = shown?.items[0]?.id;
    if (!shown || !top || !(paused.value || hold()))
      return { ...page, query: asked, held: false, gone: new Set(), newer: false };

    const newer = (page.items[0]?.id ?? 0) > top;
    const current = newer ? await read(top + 1) : page;
    const rows = new Map(current.items.map((row) => [row.id, row]));
    const gone = shown.items.filter(({ id }) => !rows.has(id) && id >= (current.next ?? 0)).map(({ id }) => id);
    const items = shown.items.map((row) => rows.get(row.id) ?? row);
    return { items, next: shown.next, query: asked, held: true, gone: new Set(gone), newer };
  }

  watch(
    () => JSON.stringify(filters()),
    () => (pageStarts.value = []),
    { flush: 'sync' },
  );
  const live = useLive(load, { dependsOn: () => [filters(), pageStarts.value], repeat });
  return {
    ...live,
    paused,
    isFirstPage: computed(() => pageStarts.value.length === 0),
    showOlder() {
      const next = live.data.value?.next;
      if (next && next !== pageStarts.value.at(-1)) pageStarts.value = [...pageStarts.value, next];
    },
    showNewer() {
      pageStarts.value = pageStarts.value.slice(0, -1);
    },
  };
}
