// What the search box means. It looks for a whole value first, and then for parts.
import { computed, type ComputedRef } from 'vue';
import { useContext } from '../app/context';
import type { Query } from '../client/api';
import { useLive } from '../client/live';
import { queryOf } from './filters';

export interface Search {
  /** `undecided` until it is known whether a value equals the text. `fallback` (none does) and `parts` match substrings. */
  mode: ComputedRef<'off' | 'undecided' | 'exact' | 'fallback' | 'parts'>;
  /** Whether `query` reads all that the text index has not reached, which may be too much to do every second. */
  scans: ComputedRef<boolean>;
  query: () => Query;
}

export function useSearch(): Search {
  const { api, place } = useContext();
  // Beside a filter for one key, the text only narrows that key's operations.
  const text = (): string | undefined => (place.filters.key ? undefined : place.filters.q);
  const { data: probe } = useLive(
    async () => {
      const search = text();
      return { search, found: !search || (await api.get('operations', { search, limit: 1 })).items.length > 0 };
    },
    { dependsOn: text, repeat: ({ found }) => !found },
  );
  const mode = computed(() => {
    if (!text()) return 'off';
    if (place.filters.parts) return 'parts';
    if (probe.value?.search !== text()) return 'undecided';
    return probe.value?.found ? 'exact' : 'fallback';
  });
  const scans = computed(() => mode.value === 'fallback' || mode.value === 'parts');
  const query = (): Query => ({
    ...queryOf(place.filters),
    q: undefined,
    [text() && !scans.value ? 'search' : 'part']: place.filters.q,
  });
  return { mode, scans, query };
}
