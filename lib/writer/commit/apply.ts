// One group commit: all the commands that gathered while the last one was on its way to the disk.
import type { ScrubState } from '../../model/cases/erasure';
import { ProblemError } from '../../model/problems/problem';
import { acceptedArrivals } from '../../model/protocol/accepted-arrivals';
import type { CommandRequest, CommandResult, Commit, CommitResult } from '../../model/protocol/commit';
import type { Database } from '../../store/database';
import { UnitOfWork } from '../../store/unit-of-work/unit-of-work';
import { progressOfFiles } from '../accept/staged-files';
import { noteListeners, storeAlerts } from '../alerts/alerts';
import { checkSilence, noteHeard } from '../alerts/silent-senders';
import { claim } from '../attempts/claim';
import { ClaimBudget } from '../attempts/claim-budget';
import { recoverLost } from '../attempts/settle';
import { noteDeployed } from '../deploy/instances';
import { register } from '../deploy/register';
import { activate } from '../deploy/snapshots';
import { endsErasure } from '../erasure/erase';
import { prune, releaseRetentionHolds, type Pruned } from '../retention/prune';
import { noteRemoval, noteScrubbed } from '../retention/scrub';
import { indexRunKeys } from '../runs/run-keys';
import { renewRunLeases, updateRunStatus } from '../runs/runs';
import { followOperations } from '../runs/source-keys';
import { endDueWaits } from '../steps/waits';
import { resumeLacking } from '../tables/resume';
import { indexWorkOf } from '../text-index/index-texts';
import type { Transaction } from '../transaction';
import { followClock } from './clock';
import { commandFor } from './commands';
import { planOf } from './footprint';

/** This many instances can store messages side by side without passing `maxWaiting` together. */
const MOST_INSTANCES = 100;

const withCarried = (requests: CommandRequest[]): CommandRequest[] =>
  requests.flatMap((request) => (request.carried ? [...request.carried, request] : request));

async function applyAll(transaction: Transaction, requests: CommandRequest[]): Promise<CommandResult[]> {
  for (const [name, alike] of Map.groupBy(withCarried(requests), (request) => request.name)) {
    await commandFor(name).prepare?.(
      transaction,
      alike.map(({ input }) => input),
    );
  }
  const results: CommandResult[] = [];
  for (const { name, input, carried = [] } of requests) {
    try {
      for (const each of carried) await commandFor(each.name).apply(transaction, each.input);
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

async function followSenders(transaction: Transaction, { heard = [], poll = [] }: Commit): Promise<void> {
  const { routes } = transaction.db;
  if (heard.length > 0) await routes.load(heard);
  for (const route of heard.flatMap((id) => routes.peek(id) ?? [])) noteHeard(transaction, route);
  for (const route of poll.flatMap((id) => routes.peek(id) ?? [])) checkSilence(transaction, route);
}

export async function applyCommit(database: Database, commit: Commit): Promise<CommitResult> {
  const { space } = database;
  let pruned: Pruned | undefined;
  let scrub: ScrubState | undefined;
  async function work(db: UnitOfWork): Promise<CommitResult> {
    await followClock(db);
    const { maxWaiting, activations, heartbeat } = commit;
    if (db.scope && db.totals.waiting + MOST_INSTANCES * db.scope.operations > maxWaiting) db.needWholeStore();
    const snapshot = activations ? await activate(db, activations, commit.snapshot) : commit.snapshot;
    const transaction: Transaction = { db, events: [], maxWaiting, snapshot };
    const firstId = db.peekId('operations');
    const instance = commit.load?.instance;
    if (commit.listeners) noteListeners(db, commit.listeners, instance);
    scrub = space && noteScrubbed(db, space.scrubbed());
    pruned = commit.prune && (await prune(db, commit.prune));
    if (pruned?.cutoff !== undefined) noteRemoval(db, 'retention');
    const { first = [], later = [] } = Object.groupBy(commit.commands, ({ name }) =>
      commandFor(name).first ? 'first' : 'later',
    );
    const firstResults = await applyAll(transaction, first);
    if (commit.register) await register(db, commit.register);
    if (commit.deployed) await noteDeployed(transaction, commit.deployed, instance);
    if (commit.poll) await db.routes.load(commit.poll);
    if (heartbeat) {
      await recoverLost(transaction, heartbeat.held);
      await renewRunLeases(db, heartbeat.readings, heartbeat.restarted);
    }
    const laterResults = await applyAll(transaction, later);
    const results = inOrderOf(commit.commands, firstResults, laterResults);
    await followSenders(transaction, commit);
    const nextWaitAt = await endDueWaits(transaction, resumeLacking);
    // Claiming in the same commit lets an arrival, or the successor of a finished attempt, begin without a second flush.
    // The budget changes them, and this work may have to be repeated.
    const limits = db.scope ? structuredClone(commit.limits) : commit.limits;
    const budget = new ClaimBudget(db, acceptedArrivals(commit.commands, results), limits);
    const { wakeAt, ...claimed } = await claim(transaction, budget, commit);
    for (const run of db.runs.all()) updateRunStatus(transaction, run);
    indexRunKeys(db);
    await followOperations(db);
    await releaseRetentionHolds(db);
    const { events } = transaction;
    const created = db.peekId('operations') - firstId;
    return {
      results,
      snapshot,
      ...claimed,
      heldBack: budget.heldBack,
      wakeIn: Math.min(wakeAt, nextWaitAt) - db.now,
      routes: db.routes.all(),
      events,
      created,
      files: progressOfFiles(db),
      alerting: storeAlerts(transaction, instance),
      hasRoom: db.totals.waiting < maxWaiting,
      hasErasedKeys: db.totals.hasErasedKeys ?? false,
      behind: pruned?.behind ?? false,
      indexWork: pruned && (await indexWorkOf(db)),
    };
  }
  const committed = await UnitOfWork.write(database, work, () => planOf(commit, withCarried(commit.commands)));
  if (space && scrub) {
    if (commit.prune) committed.behind ||= space.shrink();
    space.scrub(scrub, { prunedBefore: pruned?.cutoff, atOnce: commit.commands.some(endsErasure) });
  }
  return committed;
}
