// What History reads. Each page is found through an index in the order of ids, so its cost does not grow with the table.
import { expressionBuilder, sql as raw } from 'kysely';
import { keySpellings, numberIn, searchTerm } from '../../../document/values/search-term';
import { foldKey } from '../../../model/records/keys';
import { storable } from '../../../model/work/ids';
import { isFinished, STATUSES, type Operation, type Status } from '../../../model/work/operations';
import { traceIdIn } from '../../../model/work/trace-context';
import { selectRows } from '../../bulk';
import { isConfined } from '../../confine';
import { storedTerm, termOfFile, termOfTrace } from '../../statements/search-terms';
import type { Sql, Tables } from '../../tables';
import type { Range } from '../../text-index/blocks';
import { allRoutes } from '../work';
import { readListed } from './listed';
import { readParts } from './parts';
import { contains, isTypedTerm } from './search';
import {
  along,
  first,
  hasTerm,
  lastUntil,
  operationsWith,
  operationsWithTerm,
  type Condition,
  opaque,
  type Stretch,
} from './stretches';

const MINUTE = 60_000;
const LAST_ID = Number.MAX_SAFE_INTEGER;
/** A route or status with at most so many operations may be a shorter way to a common value than the value's index. */
const FEW_OPERATIONS = 5000;

export interface OperationFilter {
  /** `records` leaves out the operations that another stands for. */
  view?: 'operations' | 'records';
  route?: string;
  status?: Status[];
  run?: number;
  /** The id of a file. */
  file?: string;
  key?: string;
  /** A whole key, search field value, delivery id or trace id as a person has typed it, or `#` and an id. */
  search?: string;
  /** That, or part of a key, value or reason. */
  part?: string;
  /** Only these few operations. */
  among?: number[];
  /** Part of a key or reason, or an id. */
  q?: string;
  /** Times of arrival, both inclusive. */
  from?: number;
  to?: number;
}

type Search = OperationFilter & { before?: number; limit: number };

/** Ids and times of arrival sort alike, so times and runs narrow the search to a range of ids. */
async function rangeOf(sql: Sql, { from, to, run, before }: Search): Promise<Range> {
  const low = from === undefined ? 1 : (await lastUntil(sql, from - 1)) + 1;
  const last = to === undefined ? LAST_ID : await lastUntil(sql, to);
  const range: Range = [low, Math.min(last, (before ?? Infinity) - 1)];
  if (run === undefined) return range;
  return [(await first(along(sql, { run }, range, 'asc'))) ?? 1, (await first(along(sql, { run }, range))) ?? 0];
}

/** Completed operations have no index. The tallies tell where the newest is, which spares walking through a backlog. */
async function newestCompleted(sql: Sql, route: string | undefined): Promise<number> {
  const tally = await sql
    .selectFrom('tallies')
    .select('minute')
    .where('status', '=', 'completed')
    .where('count', '>', 0)
    .$if(route !== undefined, (query) => query.where('route', '=', route ?? ''))
    .orderBy('minute', 'desc')
    .limit(1)
    .executeTakeFirst();
  return tally ? lastUntil(sql, (tally.minute + 1) * MINUTE - 1) : 0;
}

/** The stretches of indexes that can hold matches. */
async function stretches(sql: Sql, search: Search): Promise<Stretch[]> {
  const { view, route, status, run, key, file } = search;
  if (key !== undefined) return [operationsWith(sql, { key })];
  if (file !== undefined) return [operationsWithTerm(sql, termOfFile(file))];
  const narrowest = run !== undefined ? { run } : route !== undefined ? { route } : {};
  const listsRoute = view === 'records' && route !== undefined && run === undefined;
  // A team's few operations may lie among millions of others.
  if (!status && route === undefined && run === undefined && isConfined(sql)) {
    const found: Stretch[] = [];
    for (const { id } of await allRoutes(sql)) found.push(...(await stretches(sql, { ...search, route: id })));
    return found;
  }
  if (!status && !listsRoute) return [operationsWith(sql, narrowest)];

  const routes = (await allRoutes(sql)).filter(({ id }) => route === undefined || id === route);
  // A dispatch's few listed operations lie among many hidden ones, which are completed. So each status is read apart.
  if (!status && routes[0]?.kind !== 'dispatch') return [operationsWith(sql, narrowest)];
  const found: Stretch[] = [];
  for (const wanted of new Set(status ?? STATUSES)) {
    const having = routes.filter(({ counts }) => counts[wanted] > 0);
    if (wanted !== 'completed') {
      const each = having.map(({ id }) => ({ status: wanted, route: id }));
      found.push(...each.map((holds) => ({ ...operationsWith(sql, holds), holds })));
    } else if (having.length > 0) {
      const last = view === 'records' ? LAST_ID : await newestCompleted(sql, route);
      const isOfTeam = route === undefined && run === undefined && isConfined(sql);
      for (const id of isOfTeam ? having.map((each) => each.id) : [route]) {
        found.push({
          ...operationsWith(sql, isOfTeam ? { route: id } : narrowest, last),
          holds: { status: wanted, route: id },
        });
      }
    }
  }
  return found;
}

const hasPartOfTerm = (part: string): Condition =>
  part === ''
    ? raw<boolean>`false`
    : raw<boolean>`(select true from "searchTerms" where operation = operations.id and ${contains('term', part)} and ${isTypedTerm} limit 1)`;

const idIn = (q = ''): number => Number(/^#?(\d{1,15})$/.exec(q)?.[1] ?? 0);

/** The filter but for `search`, to be checked on each operation of a stretch. */
function conditionOf({ view, route, status, run, file, key, part, q }: Search): Condition {
  const where = expressionBuilder<Tables, 'operations'>();
  const hasPart = (text: string): Condition[] => [contains('key', text), contains('reason', text)];
  return raw<boolean>`${where.and([
    ...(view === 'records' ? [where('listed', '=', 1)] : []),
    ...(route === undefined ? [] : [where('route', '=', route)]),
    ...(status === undefined ? [] : [where('status', 'in', status)]),
    ...(run === undefined ? [] : [where('run', '=', run)]),
    ...(file === undefined ? [] : [hasTerm(termOfFile(file))]),
    ...(key === undefined ? [] : [where('key', '=', key)]),
    ...(part === undefined ? [] : [where.or([...hasPart(part), hasPartOfTerm(searchTerm(part))])]),
    ...(q === undefined ? [] : [where.or([...hasPart(q), where('id', '=', idIn(q))])]),
  ])}`;
}

async function read(sql: Sql, from: Stretch[], search: Search, range: Range, also?: Condition): Promise<number[]> {
  const condition = also ? raw<boolean>`${conditionOf(search)} and ${also}` : conditionOf(search);
  const { view, route, status, limit } = search;
  // Only finished operations are hidden, and over all routes and statuses each has a listed one near it.
  const mayHide = view === 'records' && (status ? status.some(isFinished) : route !== undefined);
  const found: number[][] = [];
  for (const stretch of from) {
    const skips = mayHide && (!stretch.holds || isFinished(stretch.holds.status));
    found.push(
      await (skips ? readListed(sql, stretch, search, range, condition) : stretch.read(range, limit, condition)),
    );
  }
  return found.flat();
}

/** How many operations the stretches of the filter's route and statuses have, if they narrow the search at all. */
async function sizeOf(sql: Sql, { route, status }: Search): Promise<number> {
  if (route === undefined && (!status || status.includes('completed'))) return Infinity;
  const walked = !status || status.includes('completed') ? STATUSES : status;
  return (await allRoutes(sql))
    .filter(({ id }) => route === undefined || id === route)
    .flatMap(({ counts }) => walked.map((each) => counts[each]))
    .reduce((sum, count) => sum + count, 0);
}

/** Whether the filter's own stretches are shorter than the term's, as for the few cases of a large customer. */
async function isNarrower(sql: Sql, search: Search, ofTerm: Stretch, range: Range): Promise<boolean> {
  const size = await sizeOf(sql, search);
  return size <= FEW_OPERATIONS && (await ofTerm.read(range, size + 1)).length > size;
}

async function readByValue(sql: Sql, term: string, search: Search, range: Range): Promise<number[]> {
  const stored = storedTerm(term);
  const ofTerm = operationsWithTerm(sql, stored);
  const ofKeys = keySpellings(term).map((key) => operationsWith(sql, { key }));
  const id = numberIn(term) ?? 0;
  const traceId = traceIdIn(term);
  const numbered: Range = [Math.max(id, range[0]), Math.min(id, range[1])];
  return [
    ...(await read(sql, ofKeys, search, range)),
    ...((await isNarrower(sql, search, ofTerm, range))
      ? await read(sql, await stretches(sql, search), search, range, hasTerm(stored))
      : await read(sql, [ofTerm], search, range)),
    ...(traceId ? await read(sql, [operationsWithTerm(sql, termOfTrace(traceId))], search, range) : []),
    // A sender quotes the number from its receipt, which may be that of a hidden operation.
    ...(id ? await read(sql, [operationsWith(sql, {})], { ...search, view: undefined }, numbered) : []),
  ];
}

async function readAmong(sql: Sql, ids: number[], search: Search, [low, high]: Range): Promise<number[]> {
  const inRange = ids.filter((id) => id >= low && id <= high);
  if (inRange.length === 0) return [];
  const query = sql.selectFrom('operations').select('id').where('id', 'in', inRange);
  return (await query.where(opaque(conditionOf(search))).execute()).map(({ id }) => id);
}

async function readFiltered(sql: Sql, search: Search, range: Range): Promise<number[]> {
  const { part, q, key, limit } = search;
  const from = await stretches(sql, search);
  const readRange = (some: Range): Promise<number[]> => read(sql, from, search, some);
  const text = part ?? q;
  if (text === undefined || key !== undefined || (await sizeOf(sql, search)) <= FEW_OPERATIONS) return readRange(range);
  const reading = { text, inTerms: part !== undefined, condition: conditionOf(search), limit, readRange };
  return [...(await readParts(sql, reading, range)), ...(await readAmong(sql, [idIn(q)], search, range))];
}

async function readMatches(sql: Sql, search: Search, range: Range): Promise<number[]> {
  const { among, part } = search;
  if (among) return readAmong(sql, among, search, range);
  if (search.search !== undefined) return readByValue(sql, searchTerm(search.search), search, range);
  const asWhole =
    part === undefined ? [] : await readByValue(sql, searchTerm(part), { ...search, part: undefined }, range);
  return [...asWhole, ...(await readFiltered(sql, search, range))];
}

/** Newest first. */
export async function findOperations(sql: Sql, given: Search): Promise<Operation[]> {
  const search = {
    ...given,
    route: given.route && storable(given.route),
    file: given.file && storable(given.file),
    key: given.key && foldKey(storable(given.key)),
  };
  const found = await readMatches(sql, search, await rangeOf(sql, search));
  const newest = [...new Set(found)].sort((a, b) => b - a).slice(0, search.limit);
  return (await selectRows(sql, 'operations', newest)).sort((a, b) => b.id - a.id);
}
