// What outlives a person's operations: remembered keys, lists of keys, and signals.
import { searchTerm } from '../../document/values/search-term';
import type { ErasureSearch, RouteKey, SizedItem } from '../../model/cases/erasure';
import { nameIn } from '../../model/work/ids';
import { detailOf, type Operation } from '../../model/work/operations';
import type { RouteState } from '../../model/work/routes';
import { subjectOf } from '../../model/work/signals';
import { storedTerm } from '../statements/search-terms';
import { erasableSignals } from '../statements/signals';
import type { Sql } from '../tables';
import type { Person } from './family';
import { needsDeletion, rememberedKeys } from './keys';
import { isDistinctive } from './unread';

/** `ids` are the person's keys, and `inUse` those of them that an operation which stays still needs. */
export async function keyItems(
  sql: Sql,
  { search, deleters, onlyDeletions }: ErasureSearch,
  routes: RouteState[],
  ids: string[],
  inUse: Set<string>,
): Promise<{ items: SizedItem[]; kept: RouteKey[] }> {
  const where = [ids, searchTerm(search), routes.map(({ id }) => id)] as const;
  const keyQueues = await rememberedKeys(sql, 'keyQueues', ...where);
  const sourceKeys = await rememberedKeys(sql, 'sourceKeys', ...where);
  // The source has the key again.
  if (onlyDeletions && sourceKeys.length > 0) return { items: [], kept: [] };
  const isFree = (id: string): boolean => !inUse.has(id);
  // A deletion that is on its way is erased once it has arrived.
  const kept = sourceKeys
    .filter(({ id, source }) => isFree(id) || source < 0)
    .filter(
      (row) =>
        deleters &&
        needsDeletion(
          row,
          routes.find(({ id }) => id === row.route),
          deleters,
        ),
    );
  const keptIds = new Set(kept.map(({ id }) => id));
  const all = new Set([...[...keyQueues, ...sourceKeys].map(({ id }) => id).filter(isFree), ...keptIds]);
  return {
    items: [...all].map((id) => ({ kind: 'key', id, isKept: keptIds.has(id) })),
    kept: kept.map(({ id, route, spelling }) => ({ route, key: spelling ?? nameIn(id) })),
  };
}

/** Those that it has used, and the one that it was waiting for when it was given up. */
function subjectsOf(operation: Operation): string[] {
  const { signals = {}, checkpoint: { wait } = {} } = detailOf(operation);
  return [...Object.keys(signals), ...(wait?.kind === 'signal' ? [subjectOf(wait)] : [])];
}

/** The signals of the erased operations, and those about the person that no record has used. */
export async function signalItems(
  sql: Sql,
  { search, route, visibleRoutes }: ErasureSearch,
  routes: RouteState[],
  erased: Operation[],
  { terms, keys }: Person,
): Promise<SizedItem[]> {
  const teams = new Set(routes.map(({ team }) => team));
  const isOwn = (team: string | null): boolean => !visibleRoutes || (team !== null && teams.has(team));
  const further = [...terms, ...[...keys].map(searchTerm)].filter(isDistinctive);
  // A signal belongs to no route, so a value that means others elsewhere does not tell whose it is.
  const values = route === undefined ? [searchTerm(search), ...further].map(storedTerm) : [];
  const used = await erasableSignals(sql, 'subject', erased.flatMap(subjectsOf));
  const named = await erasableSignals(sql, 'term', values);
  const signals = [
    ...used.filter(({ team }) => team === null || isOwn(team)),
    ...named.filter(({ team }) => isOwn(team)),
  ];
  return [...new Map(signals.map(({ id, size }) => [id, size]))].map(([id, bytes]) => ({ kind: 'signal', id, bytes }));
}
