// One group commit: all the commands that gathered while the last one was on its way to the disk.
import { ProblemError, type Problem } from '../model/problem';
import type { RouteState } from '../model/routes';
import type { Database } from '../store/database';
import { Ledger } from '../store/ledger';
import { claim, type Claim } from './claim';
import { commands, type CommandName } from './commands';
import { prune, releaseLeftovers, type PruneStep } from './prune';
import { register, type RouteDescription } from './routes';
import { watchReadings } from './runs';
import { recoverLost, type Held } from './settle';
import type { Taker } from './instance-shares';
import { activate, type Activation } from './snapshots';
import { updateRunStatus } from './status';
import type { Announcement, Command, Transaction } from './transaction';

export interface Call {
  name: CommandName;
  input: unknown;
}

export interface Batch extends Pick<Transaction, 'maxWaiting' | 'snapshot'> {
  calls: Call[];
  register?: RouteDescription[];
  /** The configurations that the instance has begun to run since `snapshot`. The last is that of this whole batch. */
  activations?: Activation[];
  /** The routes for which this instance would begin attempts now. */
  serving: string[];
  /** How many of its attempts are idle, by route. */
  idle: Map<string, number>;
  /** This instance, where others may serve the same routes. */
  taker?: Taker;
  /** Routes to look at although no command concerns them. */
  visit?: string[];
  /** A sign of life: what this instance works on. Whatever nobody works on is recovered. */
  pulse?: { held: Held[]; readings: number[]; restarted: boolean };
  prune?: PruneStep;
}

export type Answer = { value: unknown } | { refusal: Problem };

export interface Committed {
  answers: Answer[];
  snapshot: number | null;
  claims: Claim[];
  /** Milliseconds until a route that was looked at can begin another attempt. */
  wakeIn: number;
  routes: RouteState[];
  announcements: Announcement[];
  /** How many operations it made. */
  created: number;
  /** Retention has more to do. */
  behind: boolean;
}

const commandFor = (name: CommandName): Command<unknown, unknown> => commands[name] as Command<unknown, unknown>;

async function applyAll(transaction: Transaction, calls: Call[]): Promise<Answer[]> {
  for (const [name, alike] of Map.groupBy(calls, (call) => call.name)) {
    await commandFor(name).prepare?.(
      transaction,
      alike.map(({ input }) => input),
    );
  }
  const answers: Answer[] = [];
  for (const { name, input } of calls) {
    try {
      answers.push({ value: await commandFor(name).apply(transaction, input) });
    } catch (error) {
      if (!(error instanceof ProblemError)) throw error;
      answers.push({ refusal: error.problem });
    }
  }
  return answers;
}

export async function commitBatch(database: Database, batch: Batch): Promise<Committed> {
  const committed = await Ledger.write(database, async (ledger) => {
    const { maxWaiting, activations, pulse } = batch;
    const snapshot = activations ? await activate(ledger, activations, batch.snapshot) : batch.snapshot;
    const transaction: Transaction = { ledger, announcements: [], maxWaiting, snapshot };
    const firstId = ledger.peekId('operations');
    const behind = batch.prune !== undefined && (await prune(ledger, batch.prune));
    if (batch.register) await register(ledger, batch.register);
    if (batch.visit) await ledger.routes.load(batch.visit);
    if (pulse) {
      await recoverLost(transaction, pulse.held);
      await watchReadings(ledger, pulse.readings, pulse.restarted);
    }
    const answers = await applyAll(transaction, batch.calls);
    // Claiming in the same commit lets an arrival, or the successor of a finished attempt, begin without a second flush.
    const served = batch.serving.flatMap((id) => ledger.routes.peek(id) ?? []);
    const { claims, wakeAt } = await claim(transaction, served, batch.idle, batch.taker);
    for (const run of ledger.runs.all()) updateRunStatus(ledger, run);
    await releaseLeftovers(ledger);
    const { announcements } = transaction;
    const created = ledger.peekId('operations') - firstId;
    return {
      answers,
      snapshot,
      claims,
      wakeIn: wakeAt - ledger.now,
      routes: ledger.routes.all(),
      announcements,
      created,
      behind,
    };
  });
  if (batch.prune && database.space) committed.behind ||= database.space.shrink();
  return committed;
}
