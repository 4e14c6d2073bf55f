// Holds a full run against the ones before it: whether it has read far too little, and which keys have vanished.
import type { Arrival } from '../model/arrivals';
import type { Comparison } from '../model/commands';
import { scopedId } from '../model/ids';
import { problem, type Problem } from '../model/problem';
import type { RouteState, Run } from '../model/routes';
import type { KeySource, SourceKey } from '../model/source-keys';
import type { StoredRecord } from '../model/work';
import { encode } from '../store/encoding';
import type { Ledger } from '../store/ledger';
import { countUnseen, unseenIds } from '../store/source-keys';
import { loadFor, storeArrival } from './accept';
import { finish } from './finish';
import { operationAt } from './key-queues';
import { encodeDetail } from './operation-detail';
import { findSoundRun, lacksRoom } from './runs';
import { changeKey, forgetKey } from './source-keys';
import type { Command, Transaction } from './transaction';

/** So few missing records are no sign of a broken source, unless they are all. */
const FEW = 10;
const KEYS_AT_ONCE = 500;
/** How many vanished keys a run names. */
const MOST_NAMED = 1000;

interface Loss {
  route: RouteState;
  missing: number;
  known: number;
}

const recordOf = (payload: object, more?: Partial<StoredRecord>): string =>
  encode({ payload, headers: {}, properties: {}, ...more });

async function routesOf(ledger: Ledger, { routes }: Comparison): Promise<RouteState[]> {
  await ledger.routes.load(routes);
  return routes.flatMap((id) => ledger.routes.peek(id) ?? []);
}

/** A trigger that is gone leaves its keys to those that remain. */
const sourcesOf = ({ sources = [] }: RouteState, { otherTriggers }: Comparison): KeySource[] =>
  sources.filter(({ trigger }) => !otherTriggers.includes(trigger));

const isCurrent = ({ key }: KeySource, { policy }: RouteState): boolean => key === policy.key;

/** The keys in a record whose hand-over has failed are not known, and so none can be missed. */
const comparesKeys = ({ handOvers }: Run, { vanished }: Comparison): boolean =>
  vanished !== 'ignore' && !handOvers?.failed;

async function keysLost(ledger: Ledger, run: Run, route: RouteState, comparison: Comparison): Promise<Loss> {
  const loss = { route, missing: 0, known: 0 };
  for (const source of sourcesOf(route, comparison).filter((each) => isCurrent(each, route))) {
    loss.missing += await countUnseen(ledger.tx, { route: route.id, source: source.id, run: run.id });
    loss.known += source.count;
  }
  loss.known -= run.newKeys?.[route.id] ?? 0;
  return loss;
}

async function openShrinkCase(
  transaction: Transaction,
  run: Run,
  loss: Loss,
  records: number,
  missing: number,
): Promise<Problem> {
  const params = { id: run.id, missing: loss.missing, known: loss.known, route: loss.route.name };
  const cause = problem('data', 'source-shrunk', params);
  const arrival: Arrival = {
    route: run.route,
    status: 'clarification',
    record: recordOf({ run: run.id, read: records, before: loss.known, missing: loss.missing }),
    cause: { problem: { ...cause, because: [problem('data', 'source-shrunk-advice')] } },
  };
  await loadFor(transaction, [arrival]);
  await storeArrival(transaction, arrival, { detail: encodeDetail({ shrunk: { trigger: run.trigger, missing } }) });
  return cause;
}

export const checkShrinking: Command<'checkShrinking'> = {
  async apply(transaction, { records, shrinkLimit, ...comparison }) {
    const { ledger } = transaction;
    const run = await findSoundRun(ledger, comparison.run);
    const own = ledger.routes.get(run.route);
    const last = own.fullRuns?.[run.trigger];
    let losses: Loss[] = [];
    for (const route of comparesKeys(run, comparison) ? await routesOf(ledger, comparison) : []) {
      losses.push(await keysLost(ledger, run, route, comparison));
    }
    if (!losses.some(({ known }) => known > 0)) {
      const known = last?.records ?? (records === 0 ? (own.sources?.find(({ key }) => key === '')?.count ?? 0) : 0);
      losses = [{ route: own, known, missing: Math.max(0, known - records) }];
    }
    const missing = losses.reduce((sum, loss) => sum + loss.missing, 0);
    const isTooLarge = ({ missing: lost, known }: Loss): boolean =>
      lost * 100 > known * shrinkLimit && (lost > FEW || lost === known);
    const loss = missing > (run.acceptsMissing ?? 0) ? losses.find(isTooLarge) : undefined;

    const earlier = await operationAt(ledger, last?.shrunk ?? null);
    if (earlier?.status === 'clarification')
      await finish(transaction, earlier, 'skipped', loss ? 'superseded' : 'read-again');
    const state = loss ? { records: last?.records ?? loss.known, shrunk: ledger.peekId('operations') } : { records };
    own.fullRuns = { ...own.fullRuns, [run.trigger]: state };
    if (!loss) return undefined;
    run.caseId = ledger.peekId('cases');
    return openShrinkCase(transaction, run, loss, records, missing);
  },
};

const keyIn = ({ id, route }: SourceKey): string => id.slice(scopedId(route, '').length);

async function sendDeletions(transaction: Transaction, run: Run, rows: SourceKey[]): Promise<void> {
  const arrivals = rows.map((row): Arrival => {
    const key = keyIn(row);
    return { route: row.route, status: 'queued', key, record: recordOf({ key, deleted: true }, { deleted: key }) };
  });
  await loadFor(transaction, arrivals);
  const source = { run: run.id, manual: run.startedBy === 'person', detail: encodeDetail({ deletion: true }) };
  for (const arrival of arrivals) await storeArrival(transaction, arrival, source);
}

function markVanished(ledger: Ledger, run: Run, rows: SourceKey[]): void {
  const { count = 0, keys = [] } = run.vanished ?? {};
  for (const row of rows)
    changeKey(ledger, row, { source: -row.source, digest: null, operation: null, state: 'vanished' });
  run.vanished = { count: count + rows.length, keys: [...keys, ...rows.map(keyIn)].slice(0, MOST_NAMED) };
}

/** Returns the rows of a source that the run has not seen, and marks them so that they are found only once. */
async function takeUnseen(ledger: Ledger, run: Run, route: string, source: number): Promise<SourceKey[]> {
  const ids = await unseenIds(ledger.tx, { route, source, run: run.id }, KEYS_AT_ONCE);
  await ledger.sourceKeys.load(ids);
  const rows = ids.flatMap((id) => ledger.sourceKeys.peek(id) ?? []).filter(({ seenIn }) => seenIn < run.id);
  for (const row of rows) Object.assign(row, { seenIn: run.id, request: 0 });
  return rows;
}

/** Returns whether the source had rows to deal with. */
async function settleSource(
  transaction: Transaction,
  run: Run,
  route: RouteState,
  source: KeySource,
  comparison: Comparison,
): Promise<boolean> {
  const { ledger } = transaction;
  const sends = comparison.vanished === 'send';
  if (!isCurrent(source, route)) {
    // Keys of other fields name nothing any more, unless the route only has a mistake in its settings.
    if (source.key !== null && !route.sources?.some((each) => isCurrent(each, route))) return false;
    const rows = [
      ...(await takeUnseen(ledger, run, route.id, source.id)),
      ...(await takeUnseen(ledger, run, route.id, -source.id)),
    ];
    for (const row of rows) forgetKey(ledger, row);
    return rows.length > 0;
  }
  if (!comparesKeys(run, comparison)) return false;
  const unseen = await takeUnseen(ledger, run, route.id, source.id);
  // What has come by message since the run began is newer than anything that it has read.
  const gone = unseen.filter(({ operation }) => (operation ?? 0) < (run.firstOperation ?? 0));
  if (gone.length > 0) markVanished(ledger, run, gone);
  if (!sends) return unseen.length > 0;
  const reported = unseen.length > 0 ? [] : await takeUnseen(ledger, run, route.id, -source.id);
  await sendDeletions(transaction, run, [...gone, ...reported.filter(({ operation }) => operation === null)]);
  return unseen.length + reported.length > 0;
}

export const noteVanished: Command<'noteVanished'> = {
  async apply(transaction, comparison) {
    const run = await findSoundRun(transaction.ledger, comparison.run);
    if (comparison.vanished === 'send' && lacksRoom(transaction)) return 'wait';
    for (const route of await routesOf(transaction.ledger, comparison)) {
      for (const source of sourcesOf(route, comparison)) {
        if (await settleSource(transaction, run, route, source, comparison)) return 'more';
      }
    }
    return 'done';
  },
};
