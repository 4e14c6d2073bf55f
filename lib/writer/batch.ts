// One group commit: all the commands that gathered while the last one was on its way to the disk.
import type { Batch, CommandRequest, CommandResult, Committed } from '../model/batch';
import type { CommandName } from '../model/commands';
import { ProblemError } from '../model/problem';
import type { Database } from '../store/database';
import { Ledger } from '../store/ledger';
import { claim } from './claim';
import { ClaimBudget } from './claim-budget';
import { followClock } from './clock';
import { commands } from './commands';
import { prune, releaseRetentionHolds } from './prune';
import { register } from './routes';
import { renewRunLeases, updateRunStatus } from './runs';
import { recoverLost } from './settle';
import { activate } from './snapshots';
import { followOperations } from './source-keys';
import type { Command, Transaction } from './transaction';
import { endDueWaits } from './waits';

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

export async function commitBatch(database: Database, batch: Batch): Promise<Committed> {
  const committed = await Ledger.write(database, async (ledger) => {
    await followClock(ledger);
    const { maxWaiting, activations, heartbeat } = batch;
    const snapshot = activations ? await activate(ledger, activations, batch.snapshot) : batch.snapshot;
    const transaction: Transaction = { ledger, announcements: [], maxWaiting, snapshot };
    const firstId = ledger.peekId('operations');
    const behind = batch.prune !== undefined && (await prune(ledger, batch.prune));
    if (batch.register) await register(ledger, batch.register);
    if (batch.poll) await ledger.routes.load(batch.poll);
    if (heartbeat) {
      await recoverLost(transaction, heartbeat.held);
      await renewRunLeases(ledger, heartbeat.readings, heartbeat.restarted);
    }
    const results = await applyAll(transaction, batch.commands);
    const nextWaitAt = await endDueWaits(transaction);
    // Claiming in the same commit lets an arrival, or the successor of a finished attempt, begin without a second flush.
    const served = batch.serving.flatMap((id) => ledger.routes.peek(id) ?? []);
    const budget = new ClaimBudget(ledger, batch.limits);
    const { claims, wakeAt } = await claim(transaction, budget, served, batch.idle, batch.load);
    for (const run of ledger.runs.all()) updateRunStatus(transaction, run);
    await followOperations(ledger);
    await releaseRetentionHolds(ledger);
    const { announcements } = transaction;
    const created = ledger.peekId('operations') - firstId;
    return {
      results,
      snapshot,
      claims,
      heldBack: budget.heldBack,
      wakeIn: Math.min(wakeAt, nextWaitAt) - ledger.now,
      routes: ledger.routes.all(),
      announcements,
      created,
      behind,
    };
  });
  if (batch.prune && database.space) committed.behind ||= database.space.shrink();
  return committed;
}
