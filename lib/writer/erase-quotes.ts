// Where what stays after an erasure may quote the erased records: replies, causes and notes.
import type { Case } from '../model/cases';
import type { Problem } from '../model/problem';
import type { Attempt, Operation, Result } from '../model/work';
import type { Ledger } from '../store/ledger';
import * as mappings from '../store/mappings';
import { allBulkIds, idsSharingBatch } from '../store/remains';
import { QUOTING } from './cause-groups';

const GONE = '…';
const QUOTES = new Set([...QUOTING, 'message', 'reason', 'text']);

function unquoted({ params, because, ...rest }: Problem): Problem {
  const entries = Object.entries(params ?? {}).map(([name, value]) => [name, QUOTES.has(name) ? GONE : value]);
  return { ...rest, params: Object.fromEntries(entries) as Problem['params'], because: because?.map(unquoted) };
}

function unquote(result: Partial<Pick<Result, 'problem' | 'reply' | 'calls'>>): void {
  result.problem &&= unquoted(result.problem);
  if (result.reply) result.reply.text = GONE;
  for (const call of result.calls ?? []) call.reply &&= GONE;
}

/** A route's last failure may quote the reply to any of its records. */
export function unquoteRoutes(ledger: Ledger, operations: Operation[]): void {
  for (const route of new Set(operations.map((operation) => ledger.routes.get(operation.route)))) {
    route.lastFailure &&= unquoted(route.lastFailure);
    if (route.outage) unquote(route.outage);
  }
}

/** Each record of a batch keeps the reply to all of it. Call it once the erased operations are gone. */
export async function unquoteBatches(ledger: Ledger, erased: Attempt[]): Promise<void> {
  const ranges = new Map(erased.flatMap(({ detail }) => (detail?.batch ? [[detail.batch.join(), detail.batch]] : [])));
  for (const range of ranges.values()) {
    const ids = await idsSharingBatch(ledger.tx, range);
    await ledger.attempts.loadBy('operation', ids);
    // Whoever finds a case in the ledger takes its route to be there too.
    await ledger.routes.load((await ledger.cases.loadBy('operation', ids)).map(({ route }) => route));
    const shared = new Set(ids);
    for (const { operation, detail } of ledger.attempts.all()) {
      if (!shared.has(operation) || !detail?.batch) continue;
      unquote(detail);
      if (detail.late) unquote(detail.late);
    }
    for (const { operation, detail } of ledger.cases.all()) if (shared.has(operation)) unquote(detail);
  }
}

/** A bulk action keeps the note that it gave its cases, and the cause of the one that halted it. */
export async function unquoteBulks(ledger: Ledger, erased: Case[]): Promise<void> {
  if (erased.length === 0) return;
  const notes = new Set(erased.flatMap(({ detail }) => detail.trail.flatMap(({ note }) => note ?? [])));
  const bulks = ledger.table(mappings.bulks);
  await bulks.load(await allBulkIds(ledger.tx));
  for (const bulk of bulks.all()) {
    if (bulk.status !== 'running' && notes.has(bulk.actor?.note ?? '')) bulk.actor = { ...bulk.actor, note: undefined };
    if (erased.some(({ id }) => id === bulk.returnedIn)) unquote(bulk);
  }
}
