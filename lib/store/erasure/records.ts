// Which of a person's operations can go, with the stored records that they share.
import type { ItemOf, SizedItem } from '../../model/cases/erasure';
import type { Operation } from '../../model/work/operations';
import { stepBodyId } from '../../model/work/steps';
import { probeRecords } from '../bulk';
import { loadRetentionGroups } from '../statements/retention-groups';
import type { Sql } from '../tables';

export interface Erasable {
  operations: Operation[];
  /** The ids of the records that go with them. */
  bodies: number[];
  /** The unfinished operations that keep the others. */
  unfinished: number[];
}

export async function erasableOf(sql: Sql, records: Omit<ItemOf<'record'>, 'kind'>[]): Promise<Erasable> {
  const wanted = new Set(records.flatMap(({ operations }) => operations));
  const groups = await loadRetentionGroups(
    sql,
    records.map(({ id }) => id),
  );
  const ended = groups.filter(({ endedAt }) => endedAt !== null);
  const whole = new Set(ended.filter(({ members }) => members.every(({ id }) => wanted.has(id))));
  return {
    // A record that others still share stays, with the operation by which retention finds it.
    operations: ended.flatMap((group) =>
      group.members.filter(({ id }) => wanted.has(id) && (whole.has(group) || id !== group.id)),
    ),
    bodies: [...whole].map(({ id }) => id),
    unfinished: groups.flatMap(({ waitsFor }) => waitsFor ?? []),
  };
}

export const recordsOf = (operations: Operation[]): Omit<ItemOf<'record'>, 'kind'>[] =>
  [...Map.groupBy(operations, ({ body }) => body)].map(([id, members]) => ({
    id,
    operations: members.map((each) => each.id),
  }));

/** Those by which the others are found come last. */
export async function recordItems(
  sql: Sql,
  operations: Operation[],
  rankOf: (id: number) => number,
): Promise<SizedItem[]> {
  const records = recordsOf(operations);
  const ofSteps = operations.filter(({ detail }) => detail !== null).map(stepBodyId);
  const probes = await probeRecords(sql, [...records.map(({ id }) => id), ...ofSteps], 0);
  const sizes = new Map(probes.map(({ id, size }) => [id, size]));
  return records
    .map((record) => {
      const bodies = [record.id, ...record.operations.map((id) => stepBodyId({ id }))];
      const bytes = bodies.reduce((sum, id) => sum + (sizes.get(id) ?? 0), 0);
      return { item: { kind: 'record' as const, ...record, bytes }, rank: Math.max(...record.operations.map(rankOf)) };
    })
    .sort((a, b) => a.rank - b.rank)
    .map(({ item }) => item);
}
