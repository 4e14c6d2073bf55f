import type { EditView } from '../../model/api/views/tables';
import { useContext } from '../app/context';
import { codeOf } from '../client/api';
import { pathOf } from './path';

/**
 * Returns the function that saves an entry or, with null, deletes it. It is refused if the entry is no longer at the
 * revision `seen`. That refusal shows the present value, so whoever then saves again overwrites it knowingly.
 */
export function useEntrySaver(
  table: () => string,
  seen: number | null,
): (key: string, value: string | null, note?: string) => Promise<EditView> {
  const { api } = useContext();
  let shown: { key: string; revision: number | null } | undefined;

  return async (key, value, note) => {
    const path = pathOf(table());
    const revision = shown?.key === key ? shown.revision : seen;
    try {
      return await (value === null
        ? api.send('POST', `${path}/entries/delete`, { entries: [{ key, revision }], note })
        : api.send('POST', `${path}/entries`, { entries: [{ key, value, revision }], note }));
    } catch (error) {
      if (codeOf(error) !== 'entry-changed') throw error;
      const [last] = (await api.get(`${path}/trail`, { key, limit: 1 })).items;
      shown = { key, revision: last && last.value !== null ? last.id : null };
      throw error;
    }
  };
}
