// The attempts that this process works on: from the commit that begins each to the commit that settles it.
import { EventEmitter } from 'node:events';
import { DEFAULT_POLICY } from '../../model/config/node-settings';
import { problem, ProblemError } from '../../model/problems/problem';
import type { Arrival } from '../../model/protocol/arrivals';
import type { Settlement } from '../../model/protocol/commands';
import type { CommandRequest, CommitResult, HeldAttempt } from '../../model/protocol/commit';
import { hold, MIB, type Memory } from '../../model/protocol/memory';
import type { PrefetchRequest } from '../../model/protocol/prefetch';
import type { Result } from '../../model/work/attempts';
import type { TargetFailure } from '../../model/work/targets/parking';
import { needOfClaim } from '../../model/work/targets/parts';
import type { RouteState } from '../../model/work/routes';
import type { GroupCommit, Submission } from '../commit/group-commit';
import type { LiveRoute } from '../live-route';
import { MEMORY_LIMIT } from '../memory-limit';
import { startAttempt } from '../spans';
import type { Targets } from '../targets/targets';
import { Isolation } from './isolation';
import { OpenAttempt, type AttemptOwner } from './open-attempt';
import { omittedOutput, RESULT_LIMIT } from './outputs';
import { RecordLoader, type ReadRecords } from './record-loader';
import { Slots, type SlotUser } from './slots';

/** An idle attempt gives up its slot of `concurrency`. Past this number, further attempts keep their slots. */
const MOST_IDLE = 5000;
/** After decoding and sending this many bytes of records, the event loop gets a turn. */
const BYTES_PER_TURN = MIB;

const countByRoute = (attempts: Iterable<OpenAttempt>): Map<string, number> => {
  const counts = new Map<string, number>();
  for (const { claim } of attempts) counts.set(claim.route, (counts.get(claim.route) ?? 0) + 1);
  return counts;
};

function begin(route: LiveRoute, attempt: OpenAttempt, { deployment }: Targets): void {
  try {
    attempt.span = startAttempt(route.name, attempt.claim);
    if (attempt.span) attempt.span.around(() => route.begin(attempt));
    else route.begin(attempt);
  } catch (error) {
    const cause = ProblemError.from(error).problem;
    const isMissing = cause.code === 'step-gone' || cause.code === 'rule-gone';
    if (isMissing && deployment.leavesToOthers(needOfClaim(attempt.claim)))
      attempt.end({ outcome: 'retry', problem: problem('flow', 'waits-for-instance') });
    else attempt.end({ outcome: 'clarify', problem: cause });
  }
}

/** Emits `settled` with an operation that a caller waits for, once an attempt of it has been settled. */
export class Attempts extends EventEmitter<{ settled: [number] }> implements AttemptOwner, SlotUser {
  readonly isolation = new Isolation(
    () => this.commits.poll(),
    () => this.sendSoon(),
  );
  private readonly held = new Set<OpenAttempt>();
  /** By route, while it has quick attempts or claims that wait. */
  private readonly slots = new Map<string, Slots>();
  /** Attempts that have a slot, and whose messages have not been sent. They wait for a turn, for a record, or to run alone. */
  private waiting: OpenAttempt[] = [];
  private readonly idle = new Set<OpenAttempt>();
  /** The routes on which operations waited for an attempt, as of the last commit that loaded each. */
  private readonly backlogged = new Set<string>();
  private readonly loader: RecordLoader;
  private sendScheduled = false;

  constructor(
    private readonly routes: ReadonlyMap<string, LiveRoute>,
    readonly commits: GroupCommit,
    private readonly targets: Targets,
    read: ReadRecords,
  ) {
    super();
    this.loader = new RecordLoader(read, () => {
      this.sendSoon();
      commits.poll();
    });
    this.setMaxListeners(0);
  }

  /** A route claims nothing while it waits for records, so that no work counts as running long before it begins. */
  takesMore(route: string): boolean {
    return !this.isolation.holdsOthers && !this.loader.isLoading(route);
  }

  memory(): Memory {
    const memory: Memory = { limit: MEMORY_LIMIT, routes: new Map() };
    for (const attempt of this.held) {
      if (!attempt.ended) hold(memory, attempt.claim.route, attempt.claim.size, this.idle.has(attempt));
    }
    return memory;
  }

  list(): HeldAttempt[] {
    return [...this.held].map(({ claim: { operation, attempt, route } }) => ({ operation, attempt, route }));
  }

  /** The attempts that take a slot. */
  busyByRoute(prefetched: Map<string, PrefetchRequest>): Map<string, number> {
    const busy = countByRoute([...this.held].filter((attempt) => !attempt.ended && !this.idle.has(attempt)));
    for (const [route, { waiting }] of prefetched) busy.set(route, (busy.get(route) ?? 0) - waiting);
    return busy;
  }

  /** Call it once for each commit, as that leaves. */
  prefetchRequests(): Map<string, PrefetchRequest> {
    const requests = new Map<string, PrefetchRequest>();
    const now = performance.now();
    for (const [route, slots] of this.slots) {
      const request = slots.request(now);
      if (request) requests.set(route, request);
      else this.slots.delete(route);
    }
    return requests;
  }

  /** Requeues the claims that wait for a slot. */
  recall(routes: Iterable<string> = this.slots.keys()): void {
    for (const route of routes) this.slots.get(route)?.requeue();
  }

  idleByRoute(): Map<string, number> {
    return countByRoute(this.idle);
  }

  setIdle(attempt: OpenAttempt, idle: boolean): void {
    if (idle === this.idle.has(attempt) || (idle && this.idle.size >= MOST_IDLE)) return;
    if (idle) this.idle.add(attempt);
    else this.idle.delete(attempt);
    this.slots.get(attempt.claim.route)?.change(idle ? 1 : -1);
    if (idle && attempt.claim.unparked) this.targets.setExpected(attempt, false);
    if (idle) this.commits.poll();
  }

  failureAtTarget(attempt: OpenAttempt, result: Result): TargetFailure | undefined {
    return this.targets.ended(attempt, result, this.routes.get(attempt.claim.route)?.policy ?? DEFAULT_POLICY);
  }

  /** After a failure that may begin an outage of the route, the store decides on each further attempt. */
  ended(
    { claim: { route }, sentAt, commitCount }: OpenAttempt,
    { outcome }: Result,
    target: TargetFailure | undefined,
  ): void {
    const isRoutes = outcome === 'unknown' || (outcome === 'retry' && (!target || target.isAlsoRoutes));
    if (sentAt === undefined || isRoutes) return this.recall([route]);
    if (!this.slots.has(route)) this.slots.set(route, new Slots(this));
    this.slots.get(route)?.ended(performance.now() - sentAt, commitCount);
  }

  teamOf(route: string): string | undefined {
    return this.routes.get(route)?.team;
  }

  of(routes: ReadonlySet<string>): OpenAttempt[] {
    return [...this.held].filter(({ claim }) => routes.has(claim.route));
  }

  noteBacklog({ id, counts }: RouteState): void {
    if (counts.queued + counts.retrying > 0) this.backlogged.add(id);
    else this.backlogged.delete(id);
  }

  /**
   * Registers the claims at once, so that the next heartbeat lists them. Their messages are sent on a later turn of the
   * event loop, so that they do not delay the next commit.
   */
  adopt({ claims, granted, recalled }: CommitResult, accepted: Map<number, Arrival>): void {
    this.recall(recalled);
    const adopted = claims.map((claim) => new OpenAttempt(claim, this, accepted.get(claim.body)));
    for (const attempt of adopted) {
      this.held.add(attempt);
      if (attempt.claim.suspect) this.isolation.adopt(attempt);
      if (attempt.claim.unparked) this.targets.setExpected(attempt, true);
      if (!attempt.claim.before) this.begin(attempt);
    }
    const byRoute = Map.groupBy(adopted, ({ claim }) => claim.route);
    for (const [route, count] of granted) this.slots.get(route)?.adopt(byRoute.get(route) ?? [], count);
    const unread = adopted.filter(({ claim, ended }) => !claim.record && !ended);
    for (const [route, attempts] of Map.groupBy(unread, ({ claim }) => claim.route)) {
      this.loader.load(route, attempts, this.routes.get(route)?.policy.timeout ?? 0);
    }
  }

  begin(attempt: OpenAttempt): void {
    this.waiting.push(attempt);
    this.sendSoon();
  }

  requeue(attempts: OpenAttempt[]): void {
    const unused = attempts.filter(({ ended }) => !ended);
    for (const attempt of unused) {
      attempt.ended = true;
      if (attempt.claim.unparked) this.targets.setExpected(attempt, false);
    }
    const claims = unused.flatMap(({ claim: { operation, attempt, idempotencyKey, before } }) =>
      before ? { operation, attempt, idempotencyKey, before } : [],
    );
    void this.commits.submitPatiently('requeue', claims).then(() => {
      for (const attempt of unused) this.held.delete(attempt);
      if (this.waiting.length > 0) this.sendSoon();
    });
  }

  private sendSoon(): void {
    if (this.sendScheduled) return;
    this.sendScheduled = true;
    setImmediate(() => this.sendWaiting());
  }

  /** A route's attempts begin in the order of their claims, so all of them wait while one lacks its record. */
  private sendWaiting(): void {
    const { waiting } = this;
    const crowded = this.isolation.waitsForOthers && this.held.size > 1;
    this.sendScheduled = false;
    this.waiting = [];
    let bytes = 0;
    for (const attempt of waiting) {
      const { claim } = attempt;
      if (attempt.ended) continue;
      if (bytes >= BYTES_PER_TURN || this.loader.isLoading(claim.route) || (crowded && claim.suspect)) {
        this.waiting.push(attempt);
        continue;
      }
      bytes += claim.size;
      this.send(attempt);
    }
    if (bytes >= BYTES_PER_TURN) this.sendSoon();
  }

  private send(attempt: OpenAttempt): void {
    const route = this.routes.get(attempt.claim.route);
    if (!route) return attempt.end({ outcome: 'unknown', problem: problem('system', 'interrupted') });
    attempt.startClock(route.policy.timeout);
    if (attempt.claim.suspect) this.isolation.sent();
    const reading = route.earlierWrites?.(attempt.claim);
    if (!reading) return begin(route, attempt, this.targets);
    reading.then(
      (heads) => {
        attempt.knowWrites(heads);
        if (!attempt.ended) begin(route, attempt, this.targets);
      },
      (error) => attempt.end({ outcome: 'retry', problem: ProblemError.from(error).problem }),
    );
  }

  /**
   * Stores a result, and keeps trying while the store is unavailable, so that no finished attempt is repeated. If the
   * store refuses the result, the attempt is no longer held, and is recovered like one whose process has died.
   */
  async settle(attempt: OpenAttempt, settlement: Settlement, carried?: CommandRequest[]): Promise<void> {
    const { stored, claim } = attempt;
    // A late result could otherwise be stored before the first one, and be taken for it.
    if (stored) await stored;
    const timeLeft =
      (await this.store(settlement, { carried, deferrable: !this.holdsUpOthers(attempt, settlement) })) ?? 0;
    attempt.obsoleteAt = Math.min(attempt.obsoleteAt, performance.now() + timeLeft);
    if (claim.awaited) this.emit('settled', claim.operation);
    if (!this.held.delete(attempt)) return;
    if (claim.suspect) this.isolation.settled();
    if (this.waiting.length > 0) this.sendSoon();
  }

  /** Whether a caller, a further attempt or another operation may be waiting for the settlement's commit. */
  private holdsUpOthers(
    { claim: { awaited, route }, commitCount }: OpenAttempt,
    { result, target }: Settlement,
  ): boolean {
    const isDone = (result.outcome === 'completed' && !result.step) || target?.isUntried;
    if (!isDone || awaited === 1 || this.isolation.hasSuspect) return true;
    // The next attempt is claimed already, and its first write brings about a commit.
    return (
      (this.backlogged.has(route) || target !== undefined) &&
      !((commitCount > 0 || target?.isUntried) && this.slots.get(route)?.hasClaims)
    );
  }

  /** A large payload for a caller is tried only once, so that it cannot keep the result itself from being stored. */
  private store(settlement: Settlement, submission: Submission): Promise<number | undefined> {
    const { length = 0 } = settlement.output ?? {};
    if (length <= MIB) return this.commits.submitPatiently('settle', settlement, submission);
    const withoutOutput = (): Promise<number | undefined> =>
      this.commits.submitPatiently('settle', { ...settlement, output: omittedOutput(length) }, submission);
    return length > RESULT_LIMIT
      ? withoutOutput()
      : this.commits.submit('settle', settlement, submission).catch(withoutOutput);
  }
}
