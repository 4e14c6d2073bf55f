// What stays after an erasure, and may list the person's keys or quote their records.
import { searchTerm } from '../../document/values/search-term';
import type { Case } from '../../model/cases/cases';
import type { SizedItem } from '../../model/cases/erasure';
import { searchValuesOf } from '../../model/records/search-values';
import { detailOf, type Operation } from '../../model/work/operations';
import { keysListedBy, type Run } from '../../model/work/runs';
import { selectRows } from '../bulk';
import { storedTerm } from '../statements/search-terms';
import type { Sql } from '../tables';
import * as mappings from '../unit-of-work/mappings';
import { operationsFoundBy } from './family';

/** The runs, the alerts about runs that wait to be sent, and the shrink cases on these routes that list such a key. */
export async function listsOf(sql: Sql, terms: Set<string>, routes: string[]): Promise<SizedItem[]> {
  function item(kind: 'run' | 'alert' | 'shrinkCase', id: number, route: string, keys: string[]): SizedItem[] {
    const listed = [...new Set(keys.map(searchTerm))].filter((term) => terms.has(term));
    return listed.length > 0 && routes.includes(route) ? [{ kind, id, terms: listed, bytes: keys.join().length }] : [];
  }
  const ofRun = (kind: 'run' | 'alert', id: number, run: Run): SizedItem[] =>
    item(kind, id, run.route, keysListedBy(run));

  const indexed = await selectRows(sql, 'runKeys', [...terms].map(storedTerm), 'term');
  const runs = await selectRows(sql, 'runs', [...new Set(indexed.map(({ run }) => run))]);
  const alerts = await sql.selectFrom('alerts').selectAll().where('state', 'like', '%"keys":["%').execute();
  const shrinkCases = (await operationsFoundBy(sql, [...terms])).filter((operation) => detailOf(operation).shrunk);
  return [
    ...runs.flatMap((row) => ofRun('run', row.id, mappings.runs.fromRow(row))),
    ...alerts.flatMap((row) => {
      const { event } = mappings.alerts.fromRow(row);
      return event.kind === 'run' ? ofRun('alert', row.id, event.run) : [];
    }),
    ...shrinkCases.flatMap((each) => item('shrinkCase', each.id, each.route, searchValuesOf(each).others)),
  ];
}

/** Each record of a batch keeps the reply to all of it. */
export async function batchMembersOf(sql: Sql, erased: Operation[]): Promise<SizedItem[]> {
  const attempted = erased.filter(({ attempts }) => attempts > 0).map(({ id }) => id);
  const ranges = new Map<string, [number, number]>();
  for (const row of await selectRows(sql, 'attempts', attempted, 'operation')) {
    const batch = mappings.attempts.fromRow(row).detail?.batch;
    if (batch) ranges.set(batch.join(), batch);
  }
  const members = new Set<number>();
  for (const [lowest, highest] of ranges.values()) {
    const rows = await sql
      .selectFrom('attempts')
      .select('operation')
      .where('operation', '>=', lowest)
      .where('operation', '<=', highest)
      .where('detail', 'like', `%"batch":[${lowest},${highest}]%`)
      .execute();
    for (const { operation } of rows) members.add(operation);
  }
  for (const id of attempted) members.delete(id);
  return [...members].map((id) => ({ kind: 'batchMember', id }));
}

/** A bulk action keeps the note that it gave its cases, and the cause of the one that halted it. */
export async function bulksOf(sql: Sql, erased: Case[]): Promise<SizedItem[]> {
  if (erased.length === 0) return [];
  const ids = new Set(erased.map(({ id }) => id));
  const notes = new Set(erased.flatMap(({ detail }) => detail.trail.flatMap(({ note }) => note ?? [])));
  return (await sql.selectFrom('bulks').selectAll().execute()).flatMap((row): SizedItem[] => {
    const { id, actor, returnedIn } = mappings.bulks.fromRow(row);
    const [note, cause] = [notes.has(actor?.note ?? ''), ids.has(returnedIn ?? 0)];
    return note || cause ? [{ kind: 'bulk', id, note, cause }] : [];
  });
}
