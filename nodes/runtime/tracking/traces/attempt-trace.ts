import type { OpenAttempt } from '../../../../lib/engine/attempts/open-attempt';
import { problem } from '../../../../lib/model/problems/problem';
import type { StoredRecord } from '../../../../lib/model/records/record';
import { NO_TEAM } from '../../../../lib/model/records/teams';
import { isSuccess, type Activity, type Outcome, type Result } from '../../../../lib/model/work/attempts';
import { labelOfClaim } from '../../../../lib/model/work/idempotency';
import { nameOf } from '../failures/failure';
import { Trace } from './trace';

/** A node that is likely to send later keeps its attempt's slot for this many milliseconds, so `concurrency` holds. */
const LIKELY_TO_SEND_WITHIN = 1000;

/** What an operation's steps take over from its record. Its children take all but `deleted`. */
export type InheritedRequest = Pick<StoredRecord, 'headers' | 'request' | 'position' | 'deleted' | 'teams' | 'shared'>;

export class AttemptTrace extends Trace {
  readonly inherited: InheritedRequest;
  /** How many children have been stored from each place, so that a repeated attempt names them alike. */
  readonly childCounts = new Map<string, number>();
  readonly writeCounts = new Map<string, number>();
  /** The node whose recorded reply has given it a mask in the place of a secret. */
  maskedBy: string | undefined;
  readonly startedAt = Date.now();
  /** The idempotency keys that its messages have had. */
  readonly keys = new Set<unknown>();
  /** A Function has read one of them. */
  keyRead = false;
  private idleTimer: NodeJS.Timeout | undefined;
  private reported: { outcome: Outcome; calls: number } | undefined;

  constructor(
    readonly attempt: OpenAttempt,
    { headers, request, position, deleted, teams, shared, properties }: StoredRecord,
  ) {
    super();
    this.inherited = { headers, request, position, deleted, teams, shared };
    this.activity.noteTeams(teams);
    // A Join has merged the properties of all of its batch.
    if (shared === 'context' && Object.keys(properties).some((name) => name !== 'parts'))
      this.activity.noteTeams([NO_TEAM]);
    attempt.observer = this;
    this.keys.add(attempt.claim.idempotencyKey).add(this.idempotencyKey);
  }

  get obsolete(): boolean {
    return this.attempt.obsolete;
  }

  /** Whose data its record is. */
  get teams(): string[] {
    return [this.attempt.team ?? NO_TEAM, ...(this.inherited.teams ?? [])];
  }

  get idempotencyKey(): string {
    const { step, idempotencyKey } = this.attempt.claim;
    return step?.idempotencyKey ?? idempotencyKey;
  }

  override get timeLeft(): number {
    return this.attempt.deadline - performance.now();
  }

  /** `msg.dispatch`. */
  get label(): Record<string, unknown> {
    const { headers, request, deleted } = this.inherited;
    return {
      ...labelOfClaim(this.attempt.claim),
      headers,
      ...request,
      ...(deleted !== undefined && { deleted: true }),
    };
  }

  resultAtTimeout(seconds: number): Result {
    const { node, because, busy } = this.whereabouts();
    // Only a node that is still at work can be waiting for the target.
    const cause = problem(busy ? 'target' : 'flow', 'timeout', { seconds }, because);
    return this.failure() ?? { outcome: 'retry', problem: cause, ...(node && { node: nameOf(node) }) };
  }

  /** Whether it has ended well, and would do nothing more. */
  get hasSucceeded(): boolean {
    return this.reported !== undefined && isSuccess(this.reported);
  }

  activityOf(result: Result): Activity {
    return this.activity.snapshot(isSuccess(result));
  }

  ended(result: Result): void {
    this.setIdle(false);
    this.cleanUp(result);
  }

  protected conclude(result: Result, payload?: unknown): void {
    const { attempt, reported, activity } = this;
    if (reported?.outcome === result.outcome && reported.calls === activity.size) return;
    this.reported = { outcome: result.outcome, calls: activity.size };
    if (attempt.ended) this.cleanUp(result);
    attempt.end(result, payload);
  }

  protected override setIdle(idle: boolean): void {
    clearTimeout(this.idleTimer);
    if (!idle || !this.deferredBy?.likely) return this.attempt.setIdle(idle);
    this.idleTimer = setTimeout(() => this.attempt.setIdle(true), LIKELY_TO_SEND_WITHIN).unref();
  }
}

export interface HandOver {
  rule: string;
  output: string;
  /** The routes that are wired to the output directly, and got the message in the dispatch's own commit. */
  directTargets: string[];
  /** Behind the output's other nodes lies a route or a result node, which the message must reach. */
  expectsEnd: boolean;
}

/** A dispatch's attempt to take a message through the ordinary nodes on one of its outputs. */
export class HandOverTrace extends AttemptTrace {
  constructor(
    attempt: OpenAttempt,
    record: StoredRecord,
    readonly handOver: HandOver,
  ) {
    super(attempt, record);
  }

  override get label(): Record<string, unknown> {
    return { ...super.label, rule: this.handOver.rule, to: this.handOver.output };
  }

  override activityOf(result: Result): Activity {
    const handedOver = this.handOver.directTargets.length > 0 || this.childCounts.size > 0;
    return { ...super.activityOf(result), ...(handedOver && { handedOver }) };
  }

  override resultAtTimeout(seconds: number): Result {
    const { output, directTargets, expectsEnd } = this.handOver;
    const { because, held, ended } = this.whereabouts();
    if (this.failed || ended || !expectsEnd) return super.resultAtTimeout(seconds);
    // Where a route has the message already, the nodes beside it are free to drop their copy.
    if (directTargets.length > 0 && !held) return { outcome: 'completed' };
    return { outcome: 'clarify', problem: problem('flow', 'hand-over-timeout', { output, seconds }, because) };
  }

  protected override resultWithoutEnd(): Result | undefined {
    const { directTargets, expectsEnd } = this.handOver;
    if (!expectsEnd || (directTargets.length > 0 && !this.deferredBy)) return { outcome: 'completed' };
    return super.resultWithoutEnd();
  }
}
