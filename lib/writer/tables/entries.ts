// Every change of an entry passes through here, so that it has its line in the trail and takes up what lacks it.
import { entryTerm } from '../../document/values/entry-key';
import { ProblemError } from '../../model/problems/problem';
import {
  overwriteRefusal,
  type EditCounts,
  type Entry,
  type EntryChange,
  type EntryEdit,
} from '../../model/work/tables';
import { addToTrail, deleteEntries, entriesAt, putEntries } from '../../store/statements/entries';
import * as mappings from '../../store/unit-of-work/mappings';
import type { Command, Transaction } from '../transaction';
import { takeUp } from './lacks';

type Origin = Pick<EntryChange, 'source' | 'changedBy' | 'note' | 'operation'> & Pick<Entry, 'route'>;

function refuseOverwriting(table: string, { key, value, revision }: EntryEdit, present: Entry | undefined): void {
  if (revision === undefined || revision === (present?.revision ?? null) || value === (present?.value ?? null)) return;
  throw new ProblemError(overwriteRefusal(table, key, present));
}

/** No key may be among the edits twice. `continued` has the route of each operation that now goes on. */
export async function editEntries(
  transaction: Transaction,
  table: string,
  edits: EntryEdit[],
  { route, ...origin }: Origin,
): Promise<EditCounts & { continued: string[] }> {
  const { db } = transaction;
  const present = await entriesAt(
    db.reading,
    table,
    edits.map(({ key }) => key),
  );
  for (const edit of edits) refuseOverwriting(table, edit, present.get(edit.key));
  const effective = edits.filter(({ key, value }) => value !== (present.get(key)?.value ?? null));
  const counts = { added: 0, changed: 0, deleted: 0, unchanged: edits.length - effective.length };
  if (effective.length === 0) return { ...counts, continued: [] };

  const states = db.table(mappings.tableStates);
  const state = (await states.find(table)) ?? states.put({ id: table, size: 0, revision: 0, changedAt: 0 });
  const [entries, trail]: [Entry[], EntryChange[]] = [[], []];
  for (const { key, value } of effective) {
    const before = present.get(key);
    const shared = { tableName: table, key, keyTerm: entryTerm(key), revision: ++state.revision, changedAt: db.now };
    trail.push({ ...shared, ...origin, before: before?.value ?? null, value });
    counts[value === null ? 'deleted' : before ? 'changed' : 'added'] += 1;
    if (value === null) continue;
    // A key that was remembered is an id, also after a person has corrected its value.
    const rememberedOn = route ?? before?.route ?? null;
    entries.push({ ...shared, value, valueTerm: entryTerm(value), route: rememberedOn, changedBy: origin.changedBy });
  }
  state.size += counts.added - counts.deleted;
  state.changedAt = db.now;
  await putEntries(db.reading, entries);
  await deleteEntries(
    db.reading,
    table,
    effective.flatMap(({ key, value }) => (value === null ? key : [])),
  );
  await addToTrail(db.reading, trail);
  // A deletion counts too: of two keys that differ in letter case, the one that is left now matches.
  const terms = [...new Set(trail.map(({ keyTerm }) => keyTerm))];
  return { ...counts, continued: await takeUp(db, table, terms) };
}

export const saveEntries: Command<'saveEntries'> = {
  touches: ({ table }) => ({ rows: {}, locks: [mappings.lockOfTable(table)] }),
  apply: (transaction, { table, edits, source, actor: { user = null, note = null } }) =>
    editEntries(transaction, table, edits, { source, changedBy: user, note, operation: null, route: null }),
};
