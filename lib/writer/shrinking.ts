// Opens a case for a full run that has read far less than the ones before it, or nothing at all.
import type { Arrival } from '../model/arrivals';
import type { Comparison } from '../model/commands';
import { excerpt, problem, type Problem } from '../model/problem';
import type { RouteState, Run } from '../model/routes';
import type { Ledger } from '../store/ledger';
import { countUnseen, nameableIds } from '../store/source-keys';
import { loadFor, storeArrival } from './accept';
import { isCurrent, keyIn, recordOf, routesOf, sourcesOf } from './comparison';
import { finish } from './finish';
import { operationAt } from './key-queues';
import { encodeDetail } from './operation-detail';
import { findSoundRun } from './runs';
import type { Command, Transaction } from './transaction';

const KEYS_NAMED = 10;

interface Loss {
  route: RouteState;
  known: number;
  missing: number;
  /** The part of `missing` that a person has accepted. */
  accepted: number;
  /** Some of the missing keys. */
  keys: string[];
}

async function keysLost({ tx }: Ledger, run: Run, route: RouteState, comparison: Comparison): Promise<Loss> {
  const loss: Loss = { route, known: -(run.newKeys?.[route.id] ?? 0), missing: 0, accepted: 0, keys: [] };
  for (const { id: source, count } of sourcesOf(route, comparison).filter((each) => isCurrent(each, route))) {
    const unseen = { route: route.id, source, run: run.id };
    loss.known += count;
    loss.missing += await countUnseen(tx, unseen);
    if (run.accepts) loss.accepted += await countUnseen(tx, { ...unseen, run: run.accepts.run });
    const ids = await nameableIds(tx, unseen, KEYS_NAMED - loss.keys.length);
    loss.keys.push(...ids.map((id) => keyIn({ id, route: route.id })));
  }
  return loss;
}

/** Where no keys can be compared, the number of records is. */
function recordsLost(run: Run, route: RouteState, records: number): Loss {
  const fromBeforeFormat9 = records === 0 ? route.sources?.find(({ key }) => key === '')?.count : undefined;
  const known = route.fullRuns?.[run.trigger]?.records ?? fromBeforeFormat9 ?? 0;
  const missing = Math.max(0, known - records);
  return { route, known, missing, accepted: Math.min(missing, run.accepts?.missing ?? 0), keys: [] };
}

function causeOf(run: Run, { route, known, missing, keys }: Loss, deletes: boolean): Problem {
  const params = { id: run.id, route: route.name };
  if (missing === 0) return problem('data', 'source-empty', params, [problem('data', 'source-shrunk-advice-empty')]);
  const named = keys.map((key) => excerpt(key, 40)).join(', ');
  return problem('data', 'source-shrunk', { ...params, missing, known }, [
    ...(named ? [problem('data', 'source-shrunk-keys', { value: named })] : []),
    problem('data', deletes ? 'source-shrunk-advice-deletes' : 'source-shrunk-advice'),
  ]);
}

async function openCaseFor(transaction: Transaction, run: Run, loss: Loss, deletes: boolean): Promise<Problem> {
  const { known, missing, keys } = loss;
  const cause = causeOf(run, loss, deletes);
  const arrival: Arrival = {
    route: run.route,
    status: 'clarification',
    record: recordOf({ run: run.id, before: known, missing }),
    // So that an erasure finds the keys that it names.
    searchValues: { fields: [], others: keys },
    cause: { problem: cause },
  };
  await loadFor(transaction, [arrival]);
  const shrunk = { trigger: run.trigger, run: run.id, missing };
  await storeArrival(transaction, arrival, { manual: true, detail: encodeDetail({ shrunk }) });
  return { ...cause, because: undefined };
}

export const checkShrinking: Command<'checkShrinking'> = {
  async apply(transaction, { records, shrinkLimit, ...comparison }) {
    const { ledger } = transaction;
    const run = await findSoundRun(ledger, comparison.run);
    const own = ledger.routes.get(run.route);
    const comparesKeys = comparison.vanished !== 'ignore' && !run.handOvers?.failed;
    const ofKeys: Loss[] = [];
    for (const route of comparesKeys ? await routesOf(ledger, comparison) : []) {
      ofKeys.push(await keysLost(ledger, run, route, comparison));
    }
    const losses = ofKeys.some(({ known }) => known > 0) ? ofKeys : [recordsLost(run, own, records)];
    const last = own.fullRuns?.[run.trigger];
    const mayBeEmpty = records === 0 && (run.accepts !== undefined || last?.mayBeEmpty === true);
    // A wrong address or filter looks just like a source without records.
    const isSuspect = records === 0 && !mayBeEmpty && shrinkLimit < 100;
    const loss =
      losses.find(({ known, missing, accepted }) => (missing - accepted) * 100 > (known - accepted) * shrinkLimit) ??
      (isSuspect ? { route: own, known: 0, missing: 0, accepted: 0, keys: [] } : undefined);

    const earlier = await operationAt(ledger, last?.shrunk ?? null);
    if (earlier?.status === 'clarification')
      await finish(transaction, earlier, 'skipped', loss ? 'superseded' : 'read-again');
    const state = loss
      ? { records: last?.records ?? loss.known, shrunk: ledger.peekId('operations') }
      : { records, mayBeEmpty };
    own.fullRuns = { ...own.fullRuns, [run.trigger]: state };
    if (!loss) return undefined;
    run.caseId = ledger.peekId('cases');
    return openCaseFor(transaction, run, loss, comparison.vanished === 'send' && losses === ofKeys);
  },
};
