// Finds all that a person's records have become, and the traces of erasures.
import { valuesHeldBy } from '../../document/held-values';
import { searchTerm } from '../../document/search-term';
import { alertAbout } from '../../model/alerts';
import type { Erasure } from '../../model/erasure';
import { searchValuesOf } from '../../model/search-values';
import { detailOf, type Operation, type StoredRecord } from '../../model/work';
import { selectRows } from '../bulk';
import { decode } from '../encoding';
import * as mappings from '../mappings';
import { storedTerm } from '../search-terms';
import type { Sql } from '../tables';

export type Relative = Pick<
  Operation,
  'id' | 'route' | 'key' | 'body' | 'parent' | 'listed' | 'status' | 'searchValues'
>;

/** What was searched for, with the search fields in which it was found, and the routes on which it is a key. */
interface Person {
  term: string;
  fields: Set<string>;
  keyOn: Set<string>;
}

const hasKey = ({ key }: Operation, term: string): boolean => key !== null && searchTerm(key) === term;

const fieldsWith = (operation: Operation, term: string): [string, string[]][] =>
  searchValuesOf(operation).fields.filter(([, values]) => values.some((value) => searchTerm(value) === term));

/** Whether the term names only a part of it: of a list, or of a batch. */
const isShared = (operation: Operation, term: string): boolean =>
  !hasKey(operation, term) &&
  (detailOf(operation).joined === true || fieldsWith(operation, term).some(([, values]) => values.length > 1));

async function recordOf(sql: Sql, body: number): Promise<StoredRecord | undefined> {
  const [row] = await selectRows(sql, 'bodies', [body]);
  return row && decode<StoredRecord>(row.record);
}

/** Of a message that has become several, the others may be other people's. */
async function isSamePerson(sql: Sql, child: Operation, position: string, person: Person): Promise<boolean> {
  const record = await recordOf(sql, child.body);
  if (!record || valuesHeldBy(record).has(person.term)) return true;
  const parts = (text = ''): number => text.split('#').length;
  const hasOtherKey = child.key !== null && person.keyOn.has(child.route);
  const hasOtherValue = searchValuesOf(child).fields.some(([name]) => person.fields.has(name));
  return parts(record.position) <= parts(position) && !hasOtherKey && !hasOtherValue;
}

/** The stored alerts that tell of these operations, or list these keys. */
async function alertsAbout(sql: Sql, ids: number[], keys: string[]): Promise<Operation[]> {
  const values = [...ids.map(alertAbout.operation), ...keys.map(alertAbout.key)];
  const terms = await selectRows(
    sql,
    'searchTerms',
    values.map((value) => storedTerm(searchTerm(value))),
    'term',
  );
  return selectRows(sql, 'operations', [...new Set(terms.map(({ operation }) => operation))]);
}

/**
 * The operations that `ids` have come from or become: at their dispatch, on further routes, and as replacements, resends
 * and repeats, and as alerts. The message that one was split from counts too, since it holds that part.
 */
export async function relativesOf(sql: Sql, { ids, term }: { ids: number[]; term: string }): Promise<Relative[]> {
  /** Whether all of an operation's children belong to it. */
  const found = new Map<number, { relative: Relative; whole: boolean }>();
  const isNews = ({ id }: Operation, whole: boolean): boolean => !found.has(id) || (whole && !found.get(id)?.whole);

  const hits = await selectRows(sql, 'operations', ids);
  const person: Person = {
    term,
    fields: new Set(hits.flatMap((hit) => fieldsWith(hit, term).map(([name]) => name))),
    keyOn: new Set(hits.filter((hit) => hasKey(hit, term)).map(({ route }) => route)),
  };
  let generation = [
    ...hits.map((operation) => ({ operation, whole: !isShared(operation, term) })),
    ...(await alertsAbout(sql, [], [term])).map((operation) => ({ operation, whole: true })),
  ];
  while (generation.length > 0) {
    const fresh = generation.filter(({ operation, whole }) => {
      const { id, route, key, body, parent, listed, status, searchValues } = operation;
      const relative = { id, route, key, body, parent, listed, status, searchValues };
      return isNews(operation, whole) && found.set(id, { relative, whole });
    });
    generation = [];
    for (const whole of [true, false]) {
      const own = fresh.filter((each) => each.whole === whole).map(({ operation }) => operation);
      const ownIds = own.map(({ id }) => id);
      const add = (operations: Operation[], isWhole: boolean): void => {
        for (const operation of operations) generation.push({ operation, whole: isWhole });
      };
      add(
        await selectRows(
          sql,
          'operations',
          own.flatMap(({ origin }) => origin ?? []),
        ),
        whole,
      );
      add(await selectRows(sql, 'operations', ownIds, 'origin'), whole);
      add(
        await alertsAbout(
          sql,
          ownIds,
          own.flatMap(({ key }) => key ?? []),
        ),
        true,
      );
      add(
        await selectRows(
          sql,
          'operations',
          own.flatMap((each) => (detailOf(each).joined ? [] : (each.parent ?? []))),
        ),
        false,
      );
      const children = Map.groupBy(await selectRows(sql, 'operations', ownIds, 'parent'), ({ parent }) => parent);
      for (const { id, body } of own) {
        const unknown = (children.get(id) ?? []).filter((child) => isNews(child, whole));
        const position = whole || unknown.length === 0 ? '' : ((await recordOf(sql, body))?.position ?? '');
        for (const child of unknown) {
          if (whole || child.body === body || (await isSamePerson(sql, child, position, person))) add([child], whole);
        }
      }
    }
  }
  return [...found.values()].map(({ relative }) => relative);
}

/** The alerts about these operations, which need no longer exist, with all that they have become. */
export async function relativesOfAlerts(sql: Sql, { ids, term }: { ids: number[]; term: string }): Promise<Relative[]> {
  const alerts = await alertsAbout(sql, ids, []);
  return alerts.length === 0 ? [] : relativesOf(sql, { ids: alerts.map(({ id }) => id), term });
}

/** Newest first. */
export async function findErasures(
  sql: Sql,
  { before, limit }: { before?: number; limit: number },
): Promise<Erasure[]> {
  let query = sql.selectFrom('erasures').selectAll().orderBy('id', 'desc').limit(limit);
  if (before !== undefined) query = query.where('id', '<', before);
  return (await query.execute()).map((row) => mappings.erasures.fromRow(row));
}
