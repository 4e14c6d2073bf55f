// How the model's things become rows, and back.
import type { Bulk } from '../model/bulk';
import type { RouteState, Run } from '../model/routes';
import type { Draft } from '../model/snapshots';
import type { Attempt, Case, Operation } from '../model/work';
import type { Shape } from './bulk';
import type { Mapping } from './rows';
import type { Body, Delivery, Line, Tables, Totals } from './tables';

/** For a table whose rows are the things themselves. */
export function plain<Thing>(table: keyof Tables, update: (keyof Thing & string)[]): Mapping<Thing, Thing> {
  return { table, key: ['id'], update, toRow: (thing) => thing, fromRow: (row) => row };
}

/** For a table that keeps each thing as JSON, with copies of the `columns` that queries filter on. */
export function asJson<Thing extends { id: unknown }>(
  table: keyof Tables,
  columns: (keyof Thing & string)[] = [],
): Mapping<Thing, { state: string }> {
  return {
    table,
    key: ['id'],
    update: [...columns, 'state'],
    watched: true,
    toRow: (thing) => ({
      id: thing.id,
      ...Object.fromEntries(columns.map((column) => [column, thing[column]])),
      state: JSON.stringify(thing),
    }),
    fromRow: (row) => JSON.parse(row.state) as Thing,
  };
}

export const totals = asJson<Totals & { id: number }>('totals');
export const routes = asJson<RouteState>('routes');
export const runs = asJson<Run>('runs', ['route', 'status']);
export const bulks = asJson<Bulk>('bulks');
export const drafts = asJson<Draft>('drafts');
export const bodies = plain<Body>('bodies', []);
export const lines = plain<Line>('lines', ['head', 'tail', 'version']);
export const deliveries = plain<Delivery>('deliveries', ['operation']);

export const tallies: Shape = { table: 'tallies', key: ['minute', 'route', 'status'], add: 'count' };

export const operations = plain<Operation>('operations', [
  'status',
  'reason',
  'caseId',
  'attempts',
  'failures',
  'crashes',
  'inLine',
  'nextInLine',
  'lane',
  'dueAt',
  'snapshot',
  'updatedAt',
]);

export const cases: Mapping<Case, Tables['cases']> = {
  table: 'cases',
  key: ['id'],
  update: ['status', 'detail', 'next', 'reprocessedAs', 'updatedAt'],
  toRow: (item) => ({ ...item, detail: JSON.stringify(item.detail) }),
  fromRow: (row) => ({ ...row, detail: JSON.parse(row.detail) as Case['detail'] }),
};

export const attempts: Mapping<Attempt, Tables['attempts']> = {
  table: 'attempts',
  key: ['operation', 'number'],
  update: ['detail'],
  toRow: (attempt) => ({ ...attempt, detail: attempt.detail && JSON.stringify(attempt.detail) }),
  fromRow: (row) => ({ ...row, detail: row.detail ? (JSON.parse(row.detail) as Attempt['detail']) : null }),
};
