// One group commit: all the commands that gathered while the last one was on its way to the disk.
import type { ScrubState } from '../../model/cases/erasure';
import { ProblemError } from '../../model/problems/problem';
import { acceptedArrivals } from '../../model/protocol/accepted-arrivals';
import type { Batch, CommandRequest, CommandResult, Committed } from '../../model/protocol/batch';
import type { CommandName } from '../../model/protocol/commands';
import type { Database } from '../../store/database';
import { Ledger } from '../../store/ledger/ledger';
import { noteListeners, storeAlerts } from '../alerts/alerts';
import { checkSilence, noteHeard } from '../alerts/silent-senders';
import { claim } from '../attempts/claim';
import { ClaimBudget } from '../attempts/claim-budget';
import { recoverLost } from '../attempts/settle';
import { register } from '../deploy/register';
import { activate } from '../deploy/snapshots';
import { endsErasure } from '../erasure/erase';
import { prune, releaseRetentionHolds, type Pruned } from '../retention/prune';
import { noteRemoval, noteScrubbed } from '../retention/scrub';
import { indexRunKeys } from '../runs/run-keys';
import { renewRunLeases, updateRunStatus } from '../runs/runs';
import { followOperations } from '../runs/source-keys';
import { endDueWaits } from '../steps/waits';
import type { Command, Transaction } from '../transaction';
import { scopeOf } from './batch-scope';
import { followClock } from './clock';
import { commands } from './commands';
import { expectedRows } from './expected-rows';

/** This many instances can store messages side by side without passing `maxWaiting` together. */
const MOST_INSTANCES = 100;

const commandFor = (name: CommandName): Command<CommandName> => commands[name];

async function applyAll(transaction: Transaction, requests: CommandRequest[]): Promise<CommandResult[]> {
  for (const [name, alike] of Map.groupBy(requests, (request) => request.name)) {
    await commandFor(name).prepare?.(
      transaction,
      alike.map(({ input }) => input),
    );
  }
  const results: CommandResult[] = [];
  for (const { name, input } of requests) {
    try {
      results.push({ value: await commandFor(name).apply(transaction, input) });
    } catch (error) {
      if (!(error instanceof ProblemError)) throw error;
      results.push({ refusal: error.problem });
    }
  }
  return results;
}

function inOrderOf(requests: CommandRequest[], first: CommandResult[], later: CommandResult[]): CommandResult[] {
  if (first.length === 0) return later;
  return requests.flatMap(({ name }) => (commandFor(name).first ? first : later).shift() ?? []);
}

async function followSenders(transaction: Transaction, { heard = [], poll = [] }: Batch): Promise<void> {
  const { routes } = transaction.ledger;
  if (heard.length > 0) await routes.load(heard);
  for (const route of heard.flatMap((id) => routes.peek(id) ?? [])) noteHeard(transaction, route);
  for (const route of poll.flatMap((id) => routes.peek(id) ?? [])) checkSilence(transaction, route);
}

export async function commitBatch(database: Database, batch: Batch): Promise<Committed> {
  const { space } = database;
  let pruned: Pruned | undefined;
  let scrub: ScrubState | undefined;
  async function work(ledger: Ledger): Promise<Committed> {
    await followClock(ledger);
    const { maxWaiting, activations, heartbeat } = batch;
    if (ledger.scope && ledger.totals.waiting + MOST_INSTANCES * ledger.scope.operations > maxWaiting)
      ledger.needWholeStore();
    const snapshot = activations ? await activate(ledger, activations, batch.snapshot) : batch.snapshot;
    const transaction: Transaction = { ledger, announcements: [], maxWaiting, snapshot };
    const firstId = ledger.peekId('operations');
    const instance = batch.load?.instance;
    if (batch.listeners) noteListeners(ledger, batch.listeners, instance);
    scrub = space && noteScrubbed(ledger, space.scrubbed());
    pruned = batch.prune && (await prune(ledger, batch.prune));
    if (pruned?.cutoff !== undefined) noteRemoval(ledger, 'retention');
    const { first = [], later = [] } = Object.groupBy(batch.commands, ({ name }) =>
      commandFor(name).first ? 'first' : 'later',
    );
    const firstResults = await applyAll(transaction, first);
    if (batch.register) await register(ledger, batch.register);
    if (batch.poll) await ledger.routes.load(batch.poll);
    if (heartbeat) {
      await recoverLost(transaction, heartbeat.held);
      await renewRunLeases(ledger, heartbeat.readings, heartbeat.restarted);
    }
    const laterResults = await applyAll(transaction, later);
    const results = inOrderOf(batch.commands, firstResults, laterResults);
    await followSenders(transaction, batch);
    const nextWaitAt = await endDueWaits(transaction);
    // Claiming in the same commit lets an arrival, or the successor of a finished attempt, begin without a second flush.
    // The budget changes them, and this work may have to be repeated.
    const limits = ledger.scope ? structuredClone(batch.limits) : batch.limits;
    const budget = new ClaimBudget(ledger, acceptedArrivals(batch.commands, results), limits);
    const { wakeAt, ...claimed } = await claim(transaction, budget, batch);
    for (const run of ledger.runs.all()) updateRunStatus(transaction, run);
    indexRunKeys(ledger);
    await followOperations(ledger);
    await releaseRetentionHolds(ledger);
    const { announcements } = transaction;
    const created = ledger.peekId('operations') - firstId;
    return {
      results,
      snapshot,
      ...claimed,
      heldBack: budget.heldBack,
      wakeIn: Math.min(wakeAt, nextWaitAt) - ledger.now,
      routes: ledger.routes.all(),
      announcements,
      created,
      alerting: storeAlerts(transaction, instance),
      hasErasedKeys: ledger.totals.hasErasedKeys ?? false,
      behind: pruned?.behind ?? false,
    };
  }
  const committed = await Ledger.write(
    database,
    work,
    () => expectedRows(batch),
    () => scopeOf(batch),
  );
  if (space && scrub) {
    if (batch.prune) committed.behind ||= space.shrink();
    space.scrub(scrub, { prunedBefore: pruned?.cutoff, atOnce: batch.commands.some(endsErasure) });
  }
  return committed;
}
