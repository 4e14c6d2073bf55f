// Stores what an attempt has learnt of its target, in the commit that carries the command.
import { MOST_HITS, searchValuesOf } from '../../model/records/search-values';
import { entriesAt } from '../../store/statements/entries';
import * as mappings from '../../store/unit-of-work/mappings';
import { indexSearchValues, mergeSearchValues } from '../operations/search-values';
import type { Command } from '../transaction';
import { editEntries } from './entries';

export const remember: Command<'remember'> = {
  touches: ({ operation, route, entries }) => ({
    rows: { operations: [operation], routes: [route] },
    locks: entries.map(({ table }) => mappings.lockOfTable(table)),
  }),

  prepare: ({ db }, inputs) => db.loadOperations(inputs.map(({ operation }) => operation)),

  async apply(transaction, { operation: id, idempotencyKey, route, entries, isReplayed }) {
    const { db } = transaction;
    const operation = db.operations.peek(id);
    // It has been erased, and must leave nothing behind.
    if (operation?.idempotencyKey !== idempotencyKey) return;
    const origin = { source: 'remembered', changedBy: null, note: null, operation: id, route } as const;
    for (const [table, own] of Map.groupBy(entries, (entry) => entry.table)) {
      const values = new Map(own.map(({ key, value }) => [key, value]));
      if (isReplayed)
        for (const key of (await entriesAt(db.reading, table, [...values.keys()])).keys()) values.delete(key);
      const edits = [...values].map(([key, value]) => ({ key, value }));
      await editEntries(transaction, table, edits, origin);
    }
    const others = [...new Set(entries.map(({ value }) => value))].slice(0, MOST_HITS);
    const { fields } = searchValuesOf(operation);
    operation.searchValues = mergeSearchValues({ fields, others }, operation.searchValues);
    indexSearchValues(db, operation);
  },
};
