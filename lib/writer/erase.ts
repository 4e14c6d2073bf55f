// Removes a person's finished records before their time, with all that repeats their key.
import { searchTerm } from '../document/search-term';
import type { ErasureStep } from '../model/erasure';
import { scopedId } from '../model/ids';
import type { Run } from '../model/routes';
import { subjectOf } from '../model/signals';
import { detailOf, type Operation } from '../model/work';
import { selectRows } from '../store/bulk';
import type { Ledger } from '../store/ledger';
import * as mappings from '../store/mappings';
import { idsListingKeys, idsNaming } from '../store/remains';
import { removeSignalsOf } from '../store/signals';
import { unquoteBatches, unquoteBulks, unquoteRoutes } from './erase-quotes';
import { removeOperations } from './remove';
import { loadRetentionGroups } from './retention-groups';
import { forgetKey } from './source-keys';
import type { Command } from './transaction';

type Remains = NonNullable<ErasureStep['remains']>;

/** Those that it has used, and the one that it was waiting for when it was given up. */
function signalsOf(operation: Operation): string[] {
  const { signals = {}, checkpoint: { wait } = {} } = detailOf(operation);
  return [...Object.keys(signals), ...(wait?.kind === 'signal' ? [subjectOf(wait)] : [])];
}

/** Returns how many keys the routes forget. One with unfinished work stays. */
async function forgetKeys(ledger: Ledger, { term, keys, routes }: Remains, dryRun: boolean): Promise<number> {
  const named = [...(await idsNaming(ledger.tx, 'lines', term)), ...(await idsNaming(ledger.tx, 'sourceKeys', term))];
  const ids = [
    ...new Set([...keys, ...named.filter((id) => routes.some((route) => id.startsWith(scopedId(route, ''))))]),
  ];
  await ledger.keyQueues.load(ids);
  await ledger.routes.load((await ledger.sourceKeys.load(ids)).map(({ route }) => route));
  let count = 0;
  for (const id of ids) {
    const [keyQueue, sourceKey] = [ledger.keyQueues.peek(id), ledger.sourceKeys.peek(id)];
    if (!(keyQueue ?? sourceKey) || (keyQueue?.head ?? null) !== null) continue;
    count += 1;
    if (dryRun) continue;
    if (keyQueue) ledger.keyQueues.remove(keyQueue);
    if (sourceKey) forgetKey(ledger, sourceKey);
  }
  return count;
}

/** Takes the keys out of the runs that list them. Returns how many runs did. */
async function cleanRuns(ledger: Ledger, { term, keys, routes }: Remains, dryRun: boolean): Promise<number> {
  const terms = new Set([term, ...keys.map((id) => searchTerm(id.slice(id.indexOf('\n') + 1)))]);
  const without = (list: string[]): string[] => list.filter((key) => !terms.has(searchTerm(key)));
  const lists = (run: Run): boolean =>
    routes.includes(run.route) &&
    [run.keys, run.vanished?.keys].some((list = []) => without(list).length < list.length);
  const runIds = await idsListingKeys(ledger.tx, 'runs');
  await ledger.runs.load(runIds);
  const runs = runIds.map((id) => ledger.runs.get(id)).filter(lists);
  if (dryRun) return runs.length;
  const alerts = await ledger.table(mappings.alerts).load(await idsListingKeys(ledger.tx, 'alerts'));
  const announced = alerts.flatMap(({ announcement }) => (announcement.kind === 'run' ? announcement.run : []));
  for (const run of [...runs, ...announced.filter(lists)]) {
    run.keys &&= without(run.keys);
    run.missingKeys &&= without(run.missingKeys);
    if (run.vanished) run.vanished.keys = without(run.vanished.keys);
  }
  return runs.length;
}

function leaveTrace(
  ledger: Ledger,
  step: ErasureStep,
  routes: string[],
  counts: { operations: number; cases: number },
): number {
  const erasures = ledger.table(mappings.erasures);
  const trace =
    erasures.peek(step.erasure ?? null) ??
    erasures.put({
      id: ledger.nextId('erasures'),
      at: ledger.now,
      ...step.actor,
      operations: 0,
      cases: 0,
      routes: '[]',
    });
  trace.operations += counts.operations;
  trace.cases += counts.cases;
  trace.routes = JSON.stringify([...new Set([...(JSON.parse(trace.routes) as string[]), ...routes])]);
  return trace.id;
}

export const erase: Command<'erase'> = {
  first: true,
  async apply({ ledger }, step) {
    const { groups, remains, dryRun } = step;
    const wanted = new Set(groups.flatMap(({ operations }) => operations));
    const found = await loadRetentionGroups(
      ledger,
      groups.map(({ body }) => body),
    );
    const ended = found.filter(({ endedAt }) => endedAt !== null);
    const whole = ended.filter(({ members }) => members.every(({ id }) => wanted.has(id)));
    // A record that others still share stays, with the operation by which retention finds it.
    const operations = ended.flatMap((group) =>
      group.members.filter(({ id }) => wanted.has(id) && (whole.includes(group) || id !== group.id)),
    );
    const ids = operations.map(({ id }) => id);
    const cases = (await selectRows(ledger.tx, 'cases', ids, 'operation')).map((row) => mappings.cases.fromRow(row));
    const attempts = (await selectRows(ledger.tx, 'attempts', ids, 'operation')).map((row) =>
      mappings.attempts.fromRow(row),
    );
    const counts = { operations: operations.length, cases: cases.length };

    const signals = operations.flatMap(signalsOf);
    if (remains?.everywhere) signals.push(...(await idsNaming(ledger.tx, 'signals', remains.term)));
    let others = await removeSignalsOf(ledger.tx, signals, dryRun);
    if (remains) others += (await forgetKeys(ledger, remains, dryRun)) + (await cleanRuns(ledger, remains, dryRun));
    const outcome = { ...counts, others, unfinished: found.flatMap(({ waitsFor }) => waitsFor ?? []) };
    if (dryRun || operations.length + others === 0) return { ...outcome, erasure: step.erasure };

    await removeOperations(
      ledger,
      operations,
      whole.map(({ id }) => id),
    );
    unquoteRoutes(ledger, operations);
    await unquoteBatches(ledger, attempts);
    await unquoteBulks(ledger, cases);
    await ledger.table(mappings.erasures).load([step.erasure]);
    const listed = operations.filter((operation) => operation.listed).map(({ route }) => route);
    const routes = listed.length > 0 || step.erasure ? listed : (remains?.routes ?? []);
    return { ...outcome, erasure: leaveTrace(ledger, step, routes, counts) };
  },
};
