// Finds all that a person's records have become, and the traces of erasures.
import { searchTerm } from '../../document/search-term';
import { searchableTexts } from '../../masking/searchable';
import type { Erasure } from '../../model/erasure';
import { detailOf, type Operation, type StoredRecord } from '../../model/work';
import { selectRows } from '../bulk';
import { decode } from '../encoding';
import * as mappings from '../mappings';
import type { Sql } from '../tables';

export type Relative = Pick<Operation, 'id' | 'route' | 'key' | 'body' | 'parent' | 'listed' | 'status'>;

async function recordOf(sql: Sql, body: number): Promise<StoredRecord | undefined> {
  const [row] = await selectRows(sql, 'bodies', [body]);
  return row && decode<StoredRecord>(row.record);
}

/** Of a message that was split, the other parts may be other people's. */
async function isSamePerson(sql: Sql, child: Operation, position: string, term: string): Promise<boolean> {
  const record = await recordOf(sql, child.body);
  const parts = (text = ''): number => text.split('#').length;
  if (!record || parts(record.position) <= parts(position)) return true;
  for (const text of searchableTexts(record)) if (searchTerm(text) === term) return true;
  return false;
}

/**
 * The operations that `ids` have come from or become: at their dispatch, on further routes, and as replacements, resends
 * and repeats. The message that one was split from counts too, since it holds that part.
 */
export async function relativesOf(sql: Sql, { ids, term }: { ids: number[]; term: string }): Promise<Relative[]> {
  /** Whether all of an operation's children belong to it. */
  const found = new Map<number, { relative: Relative; whole: boolean }>();
  const isNews = ({ id }: Operation, whole: boolean): boolean => !found.has(id) || (whole && !found.get(id)?.whole);

  let generation = (await selectRows(sql, 'operations', ids)).map((operation) => ({ operation, whole: true }));
  while (generation.length > 0) {
    const fresh = generation.filter(({ operation, whole }) => {
      const { id, route, key, body, parent, listed, status } = operation;
      return (
        isNews(operation, whole) && found.set(id, { relative: { id, route, key, body, parent, listed, status }, whole })
      );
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
          if (whole || child.body === body || (await isSamePerson(sql, child, position, term))) add([child], whole);
        }
      }
    }
  }
  return [...found.values()].map(({ relative }) => relative);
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
