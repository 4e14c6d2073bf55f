import { mayHoldSecrets, secretsOfRecord } from '../../masking/collect';
import { GONE, withoutQuotes } from '../../masking/quotes';
import { maskedResult } from '../../masking/result';
import { recordWordsIn } from '../../model/cases/cause-words';
import { problem, ProblemError } from '../../model/problems/problem';
import { PARSED, type Arrival, type ParsedRecord } from '../../model/protocol/arrivals';
import type { CommandName, InputOf, OutputOf, Settlement } from '../../model/protocol/commands';
import type { Claim, CommandRequest } from '../../model/protocol/commit';
import type { StoredRecord } from '../../model/records/record';
import { isForeignTo } from '../../model/records/teams';
import type { Activity, Result } from '../../model/work/attempts';
import type { TargetFailure } from '../../model/work/targets/parking';
import type { WriteHead } from '../../model/work/writes';
import { decode, encode } from '../../store/encoding';
import { GroupCommit } from '../commit/group-commit';
import { endAttempt, type Span } from '../spans';
import type { Visit } from '../targets/visit';
import { AttemptWrites } from './attempt-writes';

/** The longest wait that a timer can hold. */
export const LONGEST_TIMER = 2 ** 31 - 1;

/**
 * A node may keep a message long after its attempt has ended, and the attempt with it. So a record above this size is
 * released at that end.
 */
const LARGEST_KEPT = 16 * 1024;

/** Whoever follows an attempt's messages through the flow. */
export interface AttemptObserver {
  /** Knows the secrets that the flow has added to those of the record, such as a target's credentials. */
  readonly activity: { secrets(): string[]; readonly teams: string[] | undefined };
  resultAtTimeout(seconds: number): Result;
  activityOf(result: Result): Activity;
  /** The attempt has its first result. */
  ended(result: Result): void;
}

export interface AttemptOwner {
  readonly commits: GroupCommit;
  settle(attempt: OpenAttempt, settlement: Settlement, carried?: CommandRequest[]): Promise<void>;
  teamOf(route: string): string | undefined;
  setIdle(attempt: OpenAttempt, idle: boolean): void;
  /** Both are called once, with the first result: before and after it is submitted. */
  failureAtTarget(attempt: OpenAttempt, result: Result): TargetFailure | undefined;
  ended(attempt: OpenAttempt, result: Result, target: TargetFailure | undefined): void;
}

/** An attempt under way in this process. Its first result settles it, and further ones are recorded as late. */
export class OpenAttempt {
  ended = false;
  observer: AttemptObserver | undefined;
  span: Span | undefined;
  /** Resolves once its latest result is on disk. */
  stored: Promise<void> | undefined;
  /** The time, by `performance.now()`, from which its work may be repeated here or on another instance. */
  obsoleteAt = Infinity;
  /** When its commit came back and, unless it still waits, when its message was sent, by `performance.now()`. */
  readonly adoptedAt = performance.now();
  sentAt: number | undefined;
  /** When it times out, likewise. */
  deadline = Infinity;
  /** How many commits it has waited for, as each of its writes does. */
  commitCount = 0;
  /** By the id of the target. */
  visits: Map<string, Visit> | undefined;
  /** How many of its requests wait for their turn, since when, and the milliseconds that the deadline has yet to move. */
  private readonly waits = { count: 0, since: 0, owed: 0 };
  private isUndone = false;
  private knownWrites: AttemptWrites | undefined;
  private timer: NodeJS.Timeout | undefined;
  private parsed: ParsedRecord | undefined;
  private recordSecrets: string[] | undefined;
  private carried: CommandRequest[] | undefined;

  constructor(
    readonly claim: Claim,
    private readonly owner: AttemptOwner,
    /** What has brought its record, if that came with the same commit. */
    arrival?: Arrival,
  ) {
    if (arrival?.record === undefined) return;
    claim.record = arrival.record;
    // Several operations may share the record, and each needs a copy of its own.
    [this.parsed, arrival[PARSED]] = [arrival[PARSED], undefined];
  }

  get writes(): AttemptWrites {
    return (this.knownWrites ??= new AttemptWrites());
  }

  /** Call it before the attempt's message is sent, unless the operation has had no attempt before. */
  knowWrites(heads: WriteHead[]): void {
    this.knownWrites = new AttemptWrites(heads);
  }

  get obsolete(): boolean {
    return this.ended && performance.now() >= this.obsoleteAt;
  }

  /** A fresh copy of the stored original. */
  record(): StoredRecord {
    const { parsed } = this;
    this.parsed = undefined;
    const record: StoredRecord = parsed
      ? { payload: parsed.payload, ...decode<Omit<StoredRecord, 'payload'>>(parsed.rest) }
      : decode(this.claim.record);
    // A late result may repeat them, when the record has been released.
    if (this.claim.size > LARGEST_KEPT)
      this.recordSecrets ??= mayHoldSecrets(this.claim.record) ? secretsOfRecord(record) : [];
    return record;
  }

  /** The secrets of its record. Finding them takes time, so ask only when there is text to mask. */
  secrets(): string[] {
    return (this.recordSecrets ??= mayHoldSecrets(this.claim.record) ? secretsOfRecord(this.record()) : []);
  }

  get team(): string | undefined {
    return this.owner.teamOf(this.claim.route);
  }

  masked({ isOwnResult, ...given }: Result): Result {
    const { activity } = this.observer ?? {};
    const result = maskedResult(given, () => [...this.secrets(), ...(activity?.secrets() ?? [])]);
    if (!activity?.teams || !isForeignTo(activity.teams, this.team)) return result;
    const { reason, problem: cause } = result;
    const hasOwnReason = reason !== undefined && reason !== 'condition' && reason !== cause?.code;
    const shown = isOwnResult ? result : { ...withoutQuotes(result), ...(hasOwnReason && { reason: GONE }) };
    return { ...shown, teams: activity.teams };
  }

  startClock(timeout: number): void {
    this.sentAt = performance.now();
    this.deadline = this.sentAt + timeout;
    const seconds = timeout / 1000;
    const expire = (): void => {
      const { waits } = this;
      const now = performance.now();
      const owed = waits.owed + (waits.count > 0 ? now - waits.since : 0);
      Object.assign(waits, { since: now, owed: 0 });
      if (owed >= 1) {
        this.deadline = now + owed;
        this.timer = setTimeout(expire, owed).unref();
        return;
      }
      this.end(
        this.observer?.resultAtTimeout(seconds) ?? {
          outcome: 'retry',
          problem: problem('target', 'timeout', { seconds }),
        },
      );
    };
    this.timer = setTimeout(expire, Math.min(timeout, LONGEST_TIMER)).unref();
  }

  visit(target: string): Visit {
    let visit = (this.visits ??= new Map<string, Visit>()).get(target);
    if (!visit) this.visits.set(target, (visit = { sent: 0, open: 0 }));
    return visit;
  }

  get isWaiting(): boolean {
    return this.waits.count > 0;
  }

  /** Time in which a request waits for its turn at a target, or a large file is stored, does not count towards the timeout. */
  setWaiting(isWaiting: boolean): void {
    const { waits } = this;
    waits.count += isWaiting ? 1 : -1;
    if (isWaiting && waits.count === 1) waits.since = performance.now();
    if (waits.count === 0) waits.owed += performance.now() - waits.since;
  }

  /** An idle attempt only waits for a message, and takes no slot of its route's `concurrency`. */
  setIdle(idle: boolean): void {
    this.owner.setIdle(this, idle && !this.ended);
  }

  /** Has the attempt's next commit, or else its next result, store this too. */
  carry(command: CommandRequest): void {
    (this.carried ??= []).push(command);
  }

  /** Commits while the attempt is under way. It waits for a store that is away, and gives nothing if it is refused. */
  commit<Name extends CommandName>(name: Name, input: InputOf<Name>): Promise<OutputOf<Name> | undefined> {
    this.commitCount += 1;
    return this.owner.commits.submitPatiently(name, input, { carried: this.takeCarried() });
  }

  private takeCarried(): CommandRequest[] | undefined {
    const { carried } = this;
    this.carried = undefined;
    return carried;
  }

  /** With `outcome.step`, `payload` is the encoded message for the step to store. */
  end(outcome: Result, payload?: unknown): void {
    const { operation, attempt, awaited, idempotencyKey, step, route, key } = this.claim;
    // The next attempt has its number.
    if (this.isUndone) return;
    const isFirst = !this.ended;
    this.ended = true;
    const result = this.masked({ ...outcome, ...this.observer?.activityOf(outcome) });
    if (result.problem) result.recordWords = recordWordsIn(result.problem, this.claim.record);
    const target = isFirst ? this.owner.failureAtTarget(this, result) : undefined;
    this.isUndone = target?.isUntried === true;
    const stepRecord = outcome.step && (payload as string);
    const isAwaited = isFirst && awaited && attempt === (step?.after ?? 0) + 1 && !outcome.step;
    const output = isAwaited && payload !== undefined ? encodeOutput(payload) : undefined;
    const settlement = {
      operation,
      attempt,
      idempotencyKey,
      route,
      key,
      result,
      waited: this.claim.before && Math.floor((this.sentAt ?? this.adoptedAt) - this.adoptedAt),
      output,
      stepRecord,
      target,
      ...(this.span && !this.claim.trace && { trace: this.span.context }),
    };
    this.stored = this.owner.settle(this, settlement, this.takeCarried());
    if (!isFirst) return;
    clearTimeout(this.timer);
    if (this.span) endAttempt(this.span, result, this.isUndone);
    this.setIdle(false);
    this.owner.ended(this, result, target);
    this.observer?.ended(result);
    if (this.claim.size > LARGEST_KEPT) this.claim.record = '';
  }
}

/** A payload that cannot be kept must not undo the attempt that made it. */
function encodeOutput(payload: unknown): string {
  try {
    return encode(payload);
  } catch (error) {
    return encode({ error: ProblemError.from(error).message });
  }
}
