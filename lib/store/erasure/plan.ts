// Works out all that an erasure removes and leaves. It only reads, so no commit waits for it.
import { numberIn, searchTerm } from '../../document/values/search-term';
import type { ErasurePlan, ErasureSearch, Relative, SizedItem } from '../../model/cases/erasure';
import { shownFields } from '../../model/records/search-values';
import { nameIn, scopedId } from '../../model/work/ids';
import { isFinished, type Operation } from '../../model/work/operations';
import { selectRows } from '../bulk';
import { allRoutes } from '../queries/work';
import type { Sql } from '../tables';
import * as mappings from '../unit-of-work/mappings';
import { entryItems } from './entries';
import { alertsAbout, Family, idsOf } from './family';
import { keyIdsOf, othersUnderKeys } from './keys';
import { findPerson } from './person';
import { batchMembersOf, bulksOf, listsOf } from './quotes';
import { erasableOf, recordItems, recordsOf } from './records';
import { keyItems, signalItems } from './remains';
import { addUnread } from './unread';

const MOST_NAMED = 100;
const COUNTED_AS_OTHERS = new Set<SizedItem['kind']>(['signal', 'entry', 'key', 'run', 'shrinkCase']);

const relative = ({ id, route, key, searchValues }: Operation): Relative => ({ id, route, key, searchValues });

/** A team erases on its own routes, and at a dispatch that has only handed the record over to those. */
function permitted(operations: Operation[], routes: readonly string[] | undefined): Operation[] {
  if (!routes) return operations;
  const isHandOver = ({ listed, status }: Operation): boolean => !listed && status === 'completed';
  const hasOthers = new Set(operations.filter(({ route }) => !routes.includes(route)).map(({ parent }) => parent));
  return operations.filter((each) => routes.includes(each.route) || (isHandOver(each) && !hasOthers.has(each.id)));
}

/** One for each route, key and set of search fields. If there are many, each route gets its share. */
function named(operations: Operation[], unread: Set<number>): ErasurePlan['records'] {
  const nameOf = (each: Operation): string =>
    JSON.stringify(unread.has(each.id) ? each.id : [each.route, each.key, shownFields(each)]);
  const distinct = new Map(
    operations.filter(({ id, listed }) => listed || unread.has(id)).map((each) => [nameOf(each), each]),
  );
  const routes = [...Map.groupBy(distinct.values(), ({ route }) => route).values()];
  return routes
    .flatMap((own) => own.slice(0, Math.ceil(MOST_NAMED / routes.length)))
    .map((each) => ({ ...relative(each), unread: unread.has(each.id) }));
}

export async function planErasure(sql: Sql, given: ErasureSearch): Promise<ErasurePlan> {
  const { search, route: only, visibleRoutes, upTo } = given;
  const term = searchTerm(search);
  const isVisible = ({ route }: { route: string }): boolean => visibleRoutes?.includes(route) ?? true;
  const stored = await allRoutes(sql);
  const dispatches = new Set(stored.filter(({ kind }) => kind === 'dispatch').map(({ id }) => id));

  const { family, hits, versions } = await findPerson(sql, given, dispatches);
  const reached = new Set(family.all().map(({ route }) => route));
  const states = stored.filter(({ id }) => isVisible({ route: id }) && ((only ?? id) === id || reached.has(id)));
  const routes = states.map(({ id }) => id);
  const namesOneRecord =
    given.onlyDeletions || (numberIn(term) !== undefined && family.person.keys.size === 0 && hits.length > 0);
  const { unread, doubtful } = namesOneRecord
    ? { unread: [], doubtful: [] }
    : await addUnread(sql, family, { routes, dispatches, upTo });

  const shared = await othersUnderKeys(sql, family.all());
  const sharedIds = new Set(shared.map(({ route, key }) => scopedId(route, key)));
  const keyIds = [...new Set(keyIdsOf(permitted(family.all(), visibleRoutes)))].filter((id) => !sharedIds.has(id));
  const lists = await listsOf(sql, new Set([term, ...keyIds.map((id) => searchTerm(nameIn(id)))]), routes);
  await family.add(
    await alertsAbout(
      sql,
      lists.flatMap(({ kind, id }) => (kind === 'shrinkCase' ? id : [])),
    ),
  );

  const all = family.all();
  const { operations, unfinished } = await erasableOf(sql, recordsOf(permitted(all, visibleRoutes)));
  const going = new Set(idsOf(operations));
  const staying = all.filter(({ id }) => !going.has(id));
  const cases = (await selectRows(sql, 'cases', [...going], 'operation')).map((row) => mappings.cases.fromRow(row));
  const keys = await keyItems(sql, given, states, keyIds, new Set([...sharedIds, ...keyIdsOf(staying)]));
  const ranks = new Map([...versions.map(({ id }) => [id, 1] as const), ...hits.map(({ id }) => [id, 2] as const)]);
  const items = [
    ...(await batchMembersOf(sql, operations)),
    ...(await bulksOf(sql, cases)),
    ...lists.filter(({ kind, id }) => kind !== 'shrinkCase' || !going.has(id)),
    ...keys.items,
    ...(await signalItems(sql, given, states, operations, family.person)),
    ...(await entryItems(sql, given, routes, operations, family.person)),
    ...(await recordItems(sql, operations, (id) => ranks.get(id) ?? 0)),
  ];

  // The key of a list that the person was only a part of says nothing about them.
  const ownIds = new Set(
    keyIdsOf(all.filter((each) => family.isWhole(each) || family.person.keys.has(each.key ?? ''))),
  );
  const sharedKeys = shared.filter((each) => isVisible(each) && ownIds.has(scopedId(each.route, each.key)));
  return {
    items,
    routes,
    operations: operations.length,
    cases: cases.length,
    others: items.filter(({ kind }) => COUNTED_AS_OTHERS.has(kind)).length,
    records: named(operations.filter(isVisible), new Set(idsOf(unread))),
    unfinished: [...new Set([...idsOf(staying.filter(({ status }) => !isFinished(status))), ...unfinished])],
    staying: idsOf(staying),
    sharedKeys: sharedKeys.slice(0, MOST_NAMED),
    doubtful: doubtful.slice(0, MOST_NAMED).map(relative),
    unsure: sharedKeys.reduce((sum, each) => sum + each.operations, doubtful.length),
    keptKeys: keys.kept.slice(0, MOST_NAMED),
    upTo: upTo ?? [...hits, ...versions, ...unread, ...doubtful].reduce((last, { id }) => Math.max(last, id), 0),
  };
}

/** For the alerts that a route has stored about operations while those were being erased. */
export async function planLateAlerts(
  sql: Sql,
  { ids, visibleRoutes }: { ids: number[]; visibleRoutes?: readonly string[] },
): Promise<{ items: SizedItem[]; unfinished: number[]; operations: number[] }> {
  const family = new Family(sql, { terms: new Set(), fields: new Set(), keys: new Set(), keyOn: new Set() });
  await family.add(await alertsAbout(sql, ids));
  const { operations, unfinished } = await erasableOf(sql, recordsOf(permitted(family.all(), visibleRoutes)));
  return { items: await recordItems(sql, operations, () => 0), unfinished, operations: idsOf(family.all()) };
}
