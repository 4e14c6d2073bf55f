import type { EntryName } from '../../model/work/tables';
import { deleteEntries, deleteTrailOf } from '../../store/statements/entries';
import * as mappings from '../../store/unit-of-work/mappings';
import type { UnitOfWork } from '../../store/unit-of-work/unit-of-work';

/** Unlike a deletion, it leaves no line in the trail. Returns how many it has erased. */
export async function eraseEntries(db: UnitOfWork, names: EntryName[]): Promise<number> {
  for (const [table, own] of Map.groupBy(names, (name) => name.table)) {
    const keys = own.map(({ key }) => key);
    const deleted = await deleteEntries(db.reading, table, keys);
    const state = await db.table(mappings.tableStates).find(table);
    if (state) Object.assign(state, { size: state.size - deleted, revision: state.revision + 1 });
    for (const name of own) await deleteTrailOf(db.reading, name);
  }
  return names.length;
}
