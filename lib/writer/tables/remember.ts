// Stores what a flow has learnt of its target.
import { MOST_HITS, searchValuesOf } from '../../model/records/search-values';
import type { Operation } from '../../model/work/operations';
import { entriesAt } from '../../store/statements/entries';
import * as mappings from '../../store/unit-of-work/mappings';
import type { UnitOfWork } from '../../store/unit-of-work/unit-of-work';
import { indexSearchValues, mergeSearchValues } from '../operations/search-values';
import { noteChangedText } from '../text-index/stale';
import type { Command } from '../transaction';
import { editEntries } from './entries';

function makeFindable(db: UnitOfWork, operation: Operation, values: string[]): void {
  const own = { fields: searchValuesOf(operation).fields, others: [...new Set(values)].slice(0, MOST_HITS) };
  operation.searchValues = mergeSearchValues(own, operation.searchValues);
  indexSearchValues(db, operation);
  noteChangedText(db, 'keys', operation);
}

export const remember: Command<'remember'> = {
  touches: ({ by, entries }) => ({
    rows: by ? { operations: [by.operation], routes: [by.route] } : {},
    locks: [...new Set(entries.map(({ table }) => mappings.lockOfTable(table)))],
  }),

  prepare: ({ db }, inputs) => db.loadOperations(inputs.map(({ by }) => by?.operation ?? null)),

  async apply(transaction, { by, entries, knownSince }) {
    const { db } = transaction;
    const operation = db.operations.peek(by?.operation ?? null);
    // It has been erased, and must leave nothing behind.
    if (operation?.idempotencyKey !== by?.idempotencyKey) return true;
    const { id = null, route = '' } = operation ?? {};
    for (const [table, own] of Map.groupBy(entries, (entry) => entry.table)) {
      const values = new Map(own.map(({ key, value }) => [key, value]));
      const present = knownSince === undefined ? [] : (await entriesAt(db.reading, table, [...values.keys()])).values();
      for (const { key, changedAt } of present) if (changedAt > Number(knownSince)) values.delete(key);
      const edits = [...values].map(([key, value]) => ({ key, value }));
      await editEntries(transaction, table, edits, {
        source: 'remembered',
        changedBy: null,
        note: null,
        operation: id,
        route,
      });
    }
    if (operation)
      makeFindable(
        db,
        operation,
        entries.map(({ value }) => value),
      );
    return true;
  },
};
