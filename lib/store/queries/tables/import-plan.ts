// Works out what an import would change. It runs on the reader, since a large sheet would hold up Node-RED's thread.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { readEntrySheet, type EntrySheet, type SheetSource } from '../../../document/formats/entry-sheet';
import { excerpt, problem, type Problem } from '../../../model/problems/problem';
import { chunksOf } from '../../../model/protocol/chunks';
import { ENTRIES_PER_COMMIT, type EditCounts, type Entry, type EntryEdit } from '../../../model/work/tables';
import { matchingEntries } from '../../statements/entries';
import type { Sql } from '../../tables';
import { findEntries, tableRevision } from './entries';

const MOST_SHOWN = 50;
const PAGE = 1000;

export interface ImportRequest extends SheetSource {
  table: string;
  /** The entries that the sheet lacks are deleted. */
  replace?: boolean;
  preview?: boolean;
  /** The table's, at the preview. */
  revision?: number;
}

export interface ImportPlan extends EditCounts, Pick<EntrySheet, 'headings' | 'doubtfulRow'> {
  revision: number;
  /** The first of them, and how many there are. */
  problems: Problem[];
  problemCount: number;
  /** The first of each kind. */
  changes: { key: string; before: string | null; value: string | null }[];
  /** An entry that it would change, and that has been changed since the request's `revision`. */
  overtaken?: Entry;
  /** For each commit, its `EntryEdit`s as JSON. Text crosses to another thread many times as fast as objects. */
  steps: string[];
}

async function* entriesOf(sql: Sql, table: string): AsyncGenerator<Entry> {
  for (let after: string | null = ''; after !== null;) {
    const { items, next } = await findEntries(sql, { table, after, limit: PAGE });
    yield* items;
    after = next;
    await nextTurn();
  }
}

export async function planImport(sql: Sql, request: ImportRequest): Promise<ImportPlan> {
  const { table, replace, preview, revision = Infinity } = request;
  const { entries, problems, headings, doubtfulRow } = readEntrySheet(request);
  const plan: ImportPlan = {
    revision: await tableRevision(sql, table),
    headings,
    doubtfulRow,
    problems: problems.slice(0, MOST_SHOWN),
    problemCount: problems.length,
    added: 0,
    changed: 0,
    deleted: 0,
    unchanged: 0,
    changes: [],
    steps: [],
  };
  if (problems.length > 0) return plan;

  const refused = { ...plan, changes: [] };
  const edits: EntryEdit[] = [];
  function note(key: string, value: string | null, present: Entry | undefined): void {
    const kind = value === null ? 'deleted' : !present ? 'added' : present.value === value ? 'unchanged' : 'changed';
    plan[kind] += 1;
    if (kind === 'unchanged') return;
    if (present && present.revision > revision) plan.overtaken ??= present;
    if (plan[kind] <= MOST_SHOWN) plan.changes.push({ key, before: present?.value ?? null, value });
    if (!preview) edits.push({ key, value });
  }
  for (const some of chunksOf(entries, () => 1, PAGE)) {
    // Maps look up their entries on this thread meanwhile.
    await nextTurn();
    const matches = await matchingEntries(
      sql,
      some.map(([key]) => ({ table, key })),
    );
    for (const [at, [key, { value, row }]] of some.entries()) {
      const match = matches[at];
      // In another letter case, it may be meant as the same key or as another.
      const isSame = match && (match.key === key || !(replace || entries.has(match.key)));
      if (!isSame || match.key === key || match.value === value) note(key, value, isSame ? match : undefined);
      else
        problems.push(
          problem('data', 'entry-row', { row }, [
            problem('data', 'entry-row-other-case', { key: excerpt(match.key, 60) }),
          ]),
        );
    }
  }
  if (problems.length > 0)
    return { ...refused, problems: problems.slice(0, MOST_SHOWN), problemCount: problems.length };
  if (replace)
    for await (const entry of entriesOf(sql, table)) if (!entries.has(entry.key)) note(entry.key, null, entry);
  plan.steps = Array.from(
    chunksOf(edits, () => 1, ENTRIES_PER_COMMIT),
    (step) => JSON.stringify(step),
  );
  return plan;
}
