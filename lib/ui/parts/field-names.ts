import { computed, type ComputedRef } from 'vue';

/** The search fields that any of the rows has. They are sorted, so that a new row does not move the columns. */
export const useFieldNames = (rows: () => { fields: Record<string, string> }[]): ComputedRef<string[]> =>
  computed(() => [...new Set(rows().flatMap(({ fields }) => Object.keys(fields)))].sort((a, b) => a.localeCompare(b)));
