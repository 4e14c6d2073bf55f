// Carries out a part of an erasure's plan. It looks nothing up but by id, so its work is bounded by that part.
import type { ErasureCounts, ErasureItem, ErasureStep, ItemOf } from '../../model/cases/erasure';
import type { CommandRequest } from '../../model/protocol/commit';
import type { Operation } from '../../model/work/operations';
import { deleteRows, selectRows } from '../../store/bulk';
import { erasableOf } from '../../store/erasure/records';
import { eraseSignals } from '../../store/statements/signals';
import { hasErasedKeys } from '../../store/statements/source-keys';
import * as mappings from '../../store/unit-of-work/mappings';
import type { UnitOfWork } from '../../store/unit-of-work/unit-of-work';
import { removeOperations } from '../retention/remove';
import { noteRemoval } from '../retention/scrub';
import { dropRemovedText } from '../text-index/stale';
import type { Command } from '../transaction';
import { eraseEntries } from './entries';
import { cleanRunAlerts, cleanRuns, cleanShrinkCases, eraseKeys } from './keys';
import { unquoteBatchMembers, unquoteBulks, unquoteRoutes } from './quotes';

export const endsErasure = ({ name, input }: CommandRequest): boolean =>
  name === 'erase' && (input as ErasureStep).isLast;

async function leaveTrace(
  db: UnitOfWork,
  { id, actor, routes: searched }: NonNullable<ErasureStep['trace']>,
  erased: Operation[],
  { operations, cases }: ErasureCounts,
): Promise<number> {
  const erasures = db.table(mappings.erasures);
  const trace =
    (id === undefined ? undefined : await erasures.find(id)) ??
    erasures.put({ id: db.nextId('erasures'), at: db.now, ...actor, operations: 0, cases: 0, routes: '[]' });
  // Until it has erased a record, it concerns all the routes on which it has looked.
  const known = trace.operations > 0 ? (JSON.parse(trace.routes) as string[]) : [];
  const routes = new Set([...known, ...erased.filter(({ listed }) => listed).map(({ route }) => route)]);
  trace.routes = JSON.stringify(routes.size > 0 || trace.operations + operations > 0 ? [...routes] : searched);
  trace.operations += operations;
  trace.cases += cases;
  return trace.id;
}

async function endErasedKeys({ tx, totals }: UnitOfWork, ids: string[]): Promise<void> {
  if (ids.length === 0) return;
  await deleteRows(tx, 'erasedKeys', ids);
  if (!(await hasErasedKeys(tx))) delete totals.hasErasedKeys;
}

export const erase: Command<'erase'> = {
  first: true,
  async apply({ db }, { items, trace }) {
    const all = <Kind extends ErasureItem['kind']>(kind: Kind): ItemOf<Kind>[] =>
      items.filter((item): item is ItemOf<Kind> => item.kind === kind);
    const idsOf = <Item extends { id: unknown }>(some: Item[]): Item['id'][] => some.map(({ id }) => id);

    const { operations, bodies, unfinished } = await erasableOf(db.tx, all('record'));
    const cases = await selectRows(db.tx, 'cases', idsOf(operations), 'operation');
    await removeOperations(db, operations, bodies);
    unquoteRoutes(db, operations);
    await unquoteBatchMembers(db, idsOf(all('batchMember')));
    await unquoteBulks(db, all('bulk'));
    await cleanRunAlerts(db, all('alert'));
    const others =
      (await eraseSignals(db.tx, idsOf(all('signal')))) +
      (await eraseEntries(db, all('entry'))) +
      (await eraseKeys(db, all('key'))) +
      (await cleanRuns(db, all('run'))) +
      (await cleanShrinkCases(db, all('shrinkCase')));
    await endErasedKeys(db, idsOf(all('erasedKey')));
    // Both even if it has found nothing, since retention may have removed the person a moment ago.
    const { more: isInIndex } = await dropRemovedText(db);
    noteRemoval(db, 'erasure');

    const counts = { operations: operations.length, cases: cases.length, others };
    const hasErased = operations.length + others > 0;
    return {
      ...counts,
      unfinished,
      isInIndex,
      trace: trace && hasErased ? await leaveTrace(db, trace, operations, counts) : trace?.id,
    };
  },
};
