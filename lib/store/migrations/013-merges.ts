// For migration 13: makes one of what a route has stored under two spellings of a key.
import { update, type Sql } from './rows';

/** Merges the row `from` into the row `to`, and removes it. */
export type Merge = (tx: Sql, from: string, to: string) => Promise<void>;

interface Member {
  id: number;
  age: number;
  isUnderWay: boolean;
}

async function membersOf(tx: Sql, head: number | null): Promise<Member[]> {
  const members: Member[] = [];
  for (let id = head; id !== null;) {
    const { age, status, detail, nextInLine } = await tx
      .selectFrom('operations')
      .select(['age', 'status', 'detail', 'nextInLine'])
      .where('id', '=', id)
      .executeTakeFirstOrThrow();
    const isUnderWay = status === 'running' || 'checkpoint' in (JSON.parse(detail ?? '{}') as object);
    members.push({ id, age: age ?? id, isUnderWay });
    id = nextInLine;
  }
  return members;
}

/** Each list keeps its own order, so the new head has been a head, and is in its route's queue. */
function interleaved(first: Member[], second: Member[]): number[] {
  const order: number[] = [];
  let [i, j] = [0, 0];
  for (let [a, b] = [first[i], second[j]]; a && b; [a, b] = [first[i], second[j]]) {
    const takesFirst = a.isUnderWay === b.isUnderWay ? a.age <= b.age : a.isUnderWay;
    order.push(takesFirst ? a.id : b.id);
    if (takesFirst) i += 1;
    else j += 1;
  }
  return [...order, ...[...first.slice(i), ...second.slice(j)].map(({ id }) => id)];
}

/** A version is a scope, a line break, and a number or a time. Of two that cannot be compared, the later sent counts. */
function higherVersion(earlier: string | null, later: string | null): string | null {
  if (earlier === null || later === null) return later ?? earlier;
  const [[scope, a = ''], [otherScope, b = '']] = [earlier.split('\n'), later.split('\n')];
  const lead = Number.isNaN(Number(a) - Number(b)) ? Date.parse(a) - Date.parse(b) : Number(a) - Number(b);
  return scope === otherScope && lead > 0 ? earlier : later;
}

export const mergeKeyQueues: Merge = async (tx, from, to) => {
  const rows = await tx.selectFrom('lines').selectAll().where('id', 'in', [from, to]).execute();
  const [earlier, later] = rows.sort((a, b) => (a.sentAge ?? -1) - (b.sentAge ?? -1));
  if (!earlier || !later) return;
  const order = interleaved(await membersOf(tx, earlier.head), await membersOf(tx, later.head));
  for (const [index, id] of order.entries())
    await update(tx, 'operations', id, { nextInLine: order[index + 1] ?? null });
  await tx.deleteFrom('lines').where('id', '=', from).execute();
  await update(tx, 'lines', to, {
    head: order[0] ?? null,
    tail: order.at(-1) ?? null,
    lastInserted: null,
    sentAge: later.sentAge,
    sentVersion: higherVersion(earlier.sentVersion, later.sentVersion),
  });
};

async function uncount(tx: Sql, id: string, state: string, source: number): Promise<void> {
  const row = await tx.selectFrom('routes').select('state').where('id', '=', id).executeTakeFirstOrThrow();
  const route = JSON.parse(row.state) as { keys: Record<string, number>; sources: { id: number; count: number }[] };
  route.keys[state] = (route.keys[state] ?? 1) - 1;
  for (const each of route.sources) if (each.id === source) each.count -= 1;
  await update(tx, 'routes', id, { state: JSON.stringify(route) });
}

/** A key that the source still has in one spelling has not vanished in the other. Otherwise the newer record counts. */
export const mergeSourceKeys: Merge = async (tx, from, to) => {
  const rows = await tx.selectFrom('sourceKeys').selectAll().where('id', 'in', [from, to]).execute();
  const [dropped, kept] = rows.sort(
    (a, b) => Math.sign(a.source) - Math.sign(b.source) || (a.operation ?? 0) - (b.operation ?? 0),
  );
  if (!dropped || !kept) return;
  await uncount(tx, dropped.route, dropped.state, dropped.source);
  await tx.deleteFrom('sourceKeys').where('id', '=', dropped.id).execute();
  await update(tx, 'sourceKeys', kept.id, {
    id: to,
    spelling: kept.id === from ? from.slice(kept.route.length + 1) : kept.spelling,
    alsoIn: dropped.source > 0 && dropped.source !== kept.source ? dropped.source : kept.alsoIn,
  });
};
