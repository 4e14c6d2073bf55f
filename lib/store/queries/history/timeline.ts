// The operations that one record has become, with their attempts and cases. Records are not read.
import type { Case } from '../../../model/cases/cases';
import type { Attempt } from '../../../model/work/attempts';
import { sequenceOf, detailOf, type Operation } from '../../../model/work/operations';
import { selectRows } from '../../bulk';
import type { Sql } from '../../tables';
import * as mappings from '../../unit-of-work/mappings';

const MOST_OPERATIONS = 50;
/** They share this many attempts. Each keeps its first and its latest. */
const MOST_ATTEMPTS = 250;

export interface RecordHistory {
  /** Oldest first. */
  operations: Operation[];
  attempts: Attempt[];
  cases: Case[];
  /** Whether some operations or attempts were left out, or are no longer kept. */
  partial: boolean;
  /** The operation before the first, if it cannot be found. */
  missing?: number;
}

const operationAt = async (sql: Sql, id: number): Promise<Operation | undefined> =>
  (await selectRows(sql, 'operations', [id]))[0];

/** A duplicate names the first delivery as its origin too, but is an arrival of its own. */
function replaces(operation: Operation, origin: Operation | undefined): boolean {
  if (operation.reason !== 'duplicate' || operation.attempts > 0) return true;
  if (detailOf(operation).resend?.operation === operation.id) return true;
  return origin?.reason === 'reprocessed' && sequenceOf(origin) === sequenceOf(operation);
}

/** Where Reprocess splits a record, only the first part has an origin. The others are tied to it by the case. */
async function splitFrom(sql: Sql, { id, caseId }: Operation): Promise<number | null> {
  let [item] = await selectRows(sql, 'cases', caseId === null ? [] : [caseId]);
  while (item?.operation === id) [item] = await selectRows(sql, 'cases', item.previous === null ? [] : [item.previous]);
  return item?.operation ?? null;
}

async function earlierId(sql: Sql, operation: Operation): Promise<number | null> {
  const { origin, parent } = operation;
  if (origin !== null && replaces(operation, await operationAt(sql, origin))) return origin;
  return parent ?? splitFrom(sql, operation);
}

function linkedTo(sql: Sql, column: 'parent' | 'origin', id: number): Promise<Operation[]> {
  // A list of values, in the order of the index, keeps PostgreSQL from walking the table by id.
  const linked = sql.selectFrom('operations').selectAll().where(column, 'in', [id, id]).where(column, 'is not', null);
  return linked.orderBy(column).orderBy('id').limit(MOST_OPERATIONS).execute();
}

/** The further parts of a split replacement were stored right after it. */
async function partsAfter(sql: Sql, first: Operation): Promise<Operation[]> {
  const following = sql.selectFrom('operations').selectAll().where('id', '>', first.id);
  return (await following.where('id', '<=', first.id + MOST_OPERATIONS).execute()).filter(
    ({ sequence, parent, origin, createdAt }) =>
      sequence === sequenceOf(first) && parent === first.parent && origin === null && createdAt === first.createdAt,
  );
}

async function laterOperations(sql: Sql, operation: Operation): Promise<Operation[]> {
  const repeats = operation.listed ? [] : await linkedTo(sql, 'origin', operation.id);
  const replacement = repeats.find((each) => replaces(each, operation));
  const replacements = replacement ? [replacement, ...(await partsAfter(sql, replacement))] : [];
  return [...replacements, ...(await linkedTo(sql, 'parent', operation.id))];
}

/** Those that led to `opened` come first, then what it became, then what went other ways. */
async function relatives(
  sql: Sql,
  opened: Operation,
): Promise<Pick<RecordHistory, 'operations' | 'partial' | 'missing'>> {
  const line = [opened];
  let earlier = await earlierId(sql, opened);
  while (earlier !== null && line.length < MOST_OPERATIONS / 2) {
    const operation = await operationAt(sql, earlier);
    if (!operation) break;
    line.push(operation);
    earlier = await earlierId(sql, operation);
  }

  const found = new Map(line.map((operation) => [operation.id, operation]));
  // What a split has sent to the same route under another key is another record.
  const isOtherPart = ({ parent, route, key }: Operation): boolean => {
    const alongside = line.filter((own) => own.parent === parent && own.route === route);
    return alongside.length > 0 && alongside.every((own) => own.key !== key);
  };
  const missing = earlier !== null && line.length < MOST_OPERATIONS / 2 ? earlier : undefined;
  let partial = earlier !== null && missing === undefined;
  for (const start of line) {
    const pending = [start];
    for (const operation of pending) {
      const later = await laterOperations(sql, operation);
      partial ||= later.length >= MOST_OPERATIONS;
      for (const next of later) {
        if (found.has(next.id) || (start !== opened && isOtherPart(next))) continue;
        if (found.size === MOST_OPERATIONS) return { operations: [...found.values()], partial: true, missing };
        found.set(next.id, next);
        pending.push(next);
      }
    }
  }
  return { operations: [...found.values()], partial, missing };
}

async function attemptsOf(sql: Sql, { id, attempts }: Operation, most: number): Promise<Attempt[]> {
  if (attempts === 0) return [];
  const rows = await sql
    .selectFrom('attempts')
    .select(['operation', 'number', 'startedAt', 'endedAt', 'outcome', 'snapshot', 'detail'])
    .where('operation', '=', id)
    .where((where) => where.or([where('number', '=', 1), where('number', '>', attempts - most + 1)]))
    .orderBy('number')
    .execute();
  return rows.map((row) => mappings.attempts.fromRow({ ...row, output: null }));
}

export async function recordHistory(sql: Sql, id: number): Promise<RecordHistory | undefined> {
  const opened = await operationAt(sql, id);
  if (!opened) return undefined;
  const { operations, partial, missing } = await relatives(sql, opened);
  operations.sort((a, b) => a.id - b.id);
  const share = Math.floor(MOST_ATTEMPTS / operations.length);
  const attempts: Attempt[] = [];
  for (const operation of operations) attempts.push(...(await attemptsOf(sql, operation, share)));
  const withCases = operations.filter(({ caseId }) => caseId !== null).map((operation) => operation.id);
  const cases = await selectRows(sql, 'cases', withCases, 'operation');
  return {
    operations,
    missing,
    attempts,
    cases: cases.map((row) => mappings.cases.fromRow(row)).sort((a, b) => a.id - b.id),
    partial: partial || operations.some((operation) => operation.attempts > share),
  };
}
