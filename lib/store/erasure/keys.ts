// What else there is under a person's business keys: other records, and what routes remember.
import { sql as raw } from 'kysely';
import { keySpellings } from '../../document/values/search-term';
import type { Deleters, RouteKey } from '../../model/cases/erasure';
import { scopedId } from '../../model/work/ids';
import type { Operation } from '../../model/work/operations';
import type { RouteState } from '../../model/work/routes';
import type { SourceKey } from '../../model/work/source-keys';
import { idChunks, selectRows } from '../bulk';
import { storedTerm } from '../statements/search-terms';
import type { Sql, Tables } from '../tables';

export const keyIdsOf = (operations: Operation[]): string[] =>
  operations.flatMap(({ route, key }) => (key === null ? [] : scopedId(route, key)));

/** The keys of these operations that further records on the same route have, with the number of those. */
export async function othersUnderKeys(sql: Sql, own: Operation[]): Promise<(RouteKey & { operations: number })[]> {
  const byKey = Map.groupBy(own, (operation) => keyIdsOf([operation])[0]);
  const found: (RouteKey & { operations: number })[] = [];
  for (const keys of idChunks(new Set(own.flatMap(({ key }) => key ?? [])))) {
    const { rows } = await raw<RouteKey & { count: number }>`select key, route, sum(listed) as count from operations
      where key in (${raw.join(keys)}) and key is not null group by key, route`.execute(sql);
    for (const { route, key, count } of rows) {
      const known = byKey.get(scopedId(route, key))?.filter(({ listed }) => listed);
      if (known && Number(count) > known.length) found.push({ route, key, operations: Number(count) - known.length });
    }
  }
  return found;
}

/** The rows with these ids, and those of the key that is spelt like the term on one of the routes. */
export async function rememberedKeys<Table extends 'keyQueues' | 'sourceKeys'>(
  sql: Sql,
  table: Table,
  ids: string[],
  term: string,
  routes: string[],
): Promise<Tables[Table][]> {
  const usual = routes.flatMap((route) => keySpellings(term).map((key) => scopedId(route, key)));
  const unusual = (await selectRows(sql, table, [storedTerm(term), storedTerm(term)], 'term'))
    .map(({ id }) => id)
    .filter((id) => routes.some((route) => id.startsWith(scopedId(route, ''))));
  return selectRows(sql, table, [...new Set([...ids, ...usual, ...unusual])]);
}

/** Whether a full run will send its deletion, as `noteVanished` decides that. A trigger that does not run may do so. */
export function needsDeletion(row: SourceKey, route: RouteState | undefined, deleters: Deleters): boolean {
  const source = route?.sources?.find(({ id }) => id === Math.abs(row.source));
  if (!source || source.key !== route?.policy.key) return false;
  const triggers = deleters.get(row.route);
  if (!triggers) return true;
  const ownerSends = row.alsoIn === null ? triggers.get(source.trigger) : undefined;
  return ownerSends ?? [...triggers.values()].includes(true);
}
