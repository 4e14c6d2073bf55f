// Carries out a part of an erasure's plan. It looks nothing up but by id, so its work is bounded by that part.
import type { CommandRequest } from '../model/batch';
import type { ErasureCounts, ErasureItem, ErasureStep, ItemOf } from '../model/erasure';
import type { Operation } from '../model/work';
import { deleteRows, selectRows } from '../store/bulk';
import { erasableOf } from '../store/erasure/records';
import type { Ledger } from '../store/ledger';
import * as mappings from '../store/mappings';
import { hasErasedKeys } from '../store/source-keys';
import { eraseSignals } from '../store/signals';
import { cleanRunAlerts, cleanRuns, cleanShrinkCases, eraseKeys } from './erase-keys';
import { unquoteBatchMembers, unquoteBulks, unquoteRoutes } from './erase-quotes';
import { removeOperations } from './remove';
import { noteRemoval } from './scrub';
import type { Command } from './transaction';

export const endsErasure = ({ name, input }: CommandRequest): boolean =>
  name === 'erase' && (input as ErasureStep).isLast;

async function leaveTrace(
  ledger: Ledger,
  { id, actor, routes: searched }: NonNullable<ErasureStep['trace']>,
  erased: Operation[],
  { operations, cases }: ErasureCounts,
): Promise<number> {
  const erasures = ledger.table(mappings.erasures);
  const trace =
    (id === undefined ? undefined : await erasures.find(id)) ??
    erasures.put({ id: ledger.nextId('erasures'), at: ledger.now, ...actor, operations: 0, cases: 0, routes: '[]' });
  // Until it has erased a record, it concerns all the routes on which it has looked.
  const known = trace.operations > 0 ? (JSON.parse(trace.routes) as string[]) : [];
  const routes = new Set([...known, ...erased.filter(({ listed }) => listed).map(({ route }) => route)]);
  trace.routes = JSON.stringify(routes.size > 0 || trace.operations + operations > 0 ? [...routes] : searched);
  trace.operations += operations;
  trace.cases += cases;
  return trace.id;
}

async function endErasedKeys({ tx, totals }: Ledger, ids: string[]): Promise<void> {
  if (ids.length === 0) return;
  await deleteRows(tx, 'erasedKeys', ids);
  if (!(await hasErasedKeys(tx))) delete totals.hasErasedKeys;
}

export const erase: Command<'erase'> = {
  first: true,
  async apply({ ledger }, { items, trace }) {
    const all = <Kind extends ErasureItem['kind']>(kind: Kind): ItemOf<Kind>[] =>
      items.filter((item): item is ItemOf<Kind> => item.kind === kind);
    const idsOf = <Item extends { id: unknown }>(some: Item[]): Item['id'][] => some.map(({ id }) => id);

    const { operations, bodies, unfinished } = await erasableOf(ledger.tx, all('record'));
    const cases = await selectRows(ledger.tx, 'cases', idsOf(operations), 'operation');
    await removeOperations(ledger, operations, bodies);
    unquoteRoutes(ledger, operations);
    await unquoteBatchMembers(ledger, idsOf(all('batchMember')));
    await unquoteBulks(ledger, all('bulk'));
    await cleanRunAlerts(ledger, all('alert'));
    const others =
      (await eraseSignals(ledger.tx, idsOf(all('signal')))) +
      (await eraseKeys(ledger, all('key'))) +
      (await cleanRuns(ledger, all('run'))) +
      (await cleanShrinkCases(ledger, all('shrinkCase')));
    await endErasedKeys(ledger, idsOf(all('erasedKey')));
    // Even if it has found nothing, since retention may have removed the person a moment ago.
    noteRemoval(ledger, 'erasure');

    const counts = { operations: operations.length, cases: cases.length, others };
    const hasErased = operations.length + others > 0;
    return {
      ...counts,
      unfinished,
      trace: trace && hasErased ? await leaveTrace(ledger, trace, operations, counts) : trace?.id,
    };
  },
};
