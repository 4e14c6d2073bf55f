// One write of a tracked message: committed before it leaves, and again with what has become of it.
import type { WriteFate, WriteStart } from '../../../lib/calls/fate';
import { Engine } from '../../../lib/engine/engine';
import { problem } from '../../../lib/model/problems/problem';
import type { Result } from '../../../lib/model/work/attempts';
import { askedAbout, type RecordedReply, type Write, type WriteState } from '../../../lib/model/work/writes';
import { failureAt, flowFailure, nameOf } from '../tracking/failures/failure';
import { attemptsOf } from '../tracking/message-state';
import { AttemptTrace } from '../tracking/traces/attempt-trace';
import { Invocation } from '../tracking/watchers/invocation';
import { Wiring } from '../wiring/wiring';
import { verdictOnWrite, type Question } from './verdict';
import { decodeReply, encodeReply, maskedRequest, sendsMask } from './write-content';
import { WriteLedger } from './write-ledger';
import { requestDigest } from './write-names';
import { replacedBy, reportOf, shareOf, startRows, type PlannedWrite, type Share } from './write-rows';

/** What to do next: send it, ask the target, use a reply that is on record, or fail. */
export type NextMove = 'send' | 'check' | { reply: RecordedReply | undefined } | { failure: Result };

export class RecordedWrite {
  start: Omit<WriteStart, 'origin'> = { at: 0, failingSince: undefined };
  private readonly attempts: AttemptTrace[];
  private readonly digest: string;
  private readonly ledger: WriteLedger;

  /** The invocation's message must belong to an attempt. */
  constructor(
    private readonly invocation: Invocation,
    private readonly plan: PlannedWrite,
    private readonly engine: Engine,
    private readonly wiring: Wiring,
  ) {
    const { state } = invocation;
    // A Join may have left a record out.
    const written = attemptsOf(state).filter((trace) => state.groups?.has(trace));
    this.attempts = written.length > 0 ? written : attemptsOf(state);
    this.digest = requestDigest(`${plan.method} ${plan.url} ${plan.headers ?? ''}`, plan.body, this.attempts);
    this.ledger = new WriteLedger(
      engine,
      () => this.attempts.map((trace) => shareOf(trace, invocation, plan, this.digest, wiring)) as [Share, ...Share[]],
    );
  }

  private get shares(): [Share, ...Share[]] {
    return this.ledger.shares;
  }

  /** Its first operation's row, once it has left or has been answered from the record. */
  get row(): Write | undefined {
    return this.shares[0].row;
  }

  /** From when a check that does not find it can be believed. */
  get missingAt(): number {
    const heads = this.shares.flatMap(({ row, earlier }) => row ?? earlier ?? []);
    return Math.max(0, ...heads.map(({ status, state }) => (status === 'sent' ? (state.missingAt ?? 0) : 0)));
  }

  /** Takes the write's names. Call it once, right after the constructor. */
  async look(): Promise<NextMove> {
    if (this.ledger.hasRival) await this.ledger.awaitSiblings();
    this.ledger.takeNames();
    return this.decide();
  }

  /** For a write that has turned out to have arrived. */
  lookAgain(): Promise<NextMove> {
    for (const share of this.shares) share.earlier = share.row;
    return this.decide();
  }

  /** Commits that it is about to leave. Returns `send` if it may. `failingSince` is from its turn. */
  async begin(failingSince: number | undefined): Promise<NextMove> {
    const { invocation, plan, digest, shares, attempts } = this;
    const { maskedBy } = shares[0].trace;
    if (maskedBy !== undefined && sendsMask(plan))
      return this.fail(
        failureAt(
          invocation.node,
          'clarify',
          problem('flow', 'recorded-reply-masked', { node: plan.name, failed: maskedBy }),
        ).result,
      );
    const request = JSON.stringify(maskedRequest(plan, attempts, invocation.call));
    this.ledger.shared = startRows(shares, invocation, plan, digest, request);
    this.ledger.isRequestStored = false;
    this.noteOnCall();
    const reports = this.ledger.reports(shares, this.ledger.shared);
    const permit = await shares[0].trace.attempt.commit('beginWrite', reports);
    if (permit?.made) return this.adopt(permit.made);
    this.start = { at: Date.now(), failingSince: failingSince ?? shares[0].trace.attempt.claim.failingSince };
    this.ledger.isRequestStored = Boolean(permit);
    if (permit && !attempts.some(({ obsolete }) => obsolete)) return 'send';
    this.end('unsent');
    const { node } = invocation;
    const failure =
      permit === undefined
        ? flowFailure(node, 'retry', 'write-not-recorded')
        : flowFailure(node, 'unknown', 'attempt-over');
    return { failure: failure.result };
  }

  /** The target has refused its token. A crash while that is renewed leaves no doubt about the write. */
  suspend(): void {
    for (const row of this.ledger.rows) row.status = 'failed';
    this.ledger.save();
  }

  /** Commits that it is about to leave again. Returns whether it may. */
  async resume(): Promise<boolean> {
    const at = (this.start.at = Date.now());
    for (const row of this.ledger.rows) {
      const { sentAt, missingAt } = row.state;
      row.status = 'sent';
      Object.assign(row.state, { sentAt: at, missingAt: missingAt && missingAt + at - sentAt });
    }
    const permit = await this.shares[0].trace.attempt.commit('beginWrite', this.ledger.reports());
    return Boolean(permit) && !permit?.made;
  }

  /** `reply` is given with a failure too, which a rule may yet take for a success. */
  end(fate: WriteFate, reply?: RecordedReply, more?: Partial<WriteState>): void {
    if (this.row?.status === 'succeeded') return;
    const encoded = reply && fate !== 'unknown' ? this.encode(reply) : null;
    if (this.ledger.shared) this.ledger.shared.reply = encoded;
    for (const row of this.ledger.rows) {
      row.reply = row.state.batch?.shared ? null : encoded;
      Object.assign(row.state, more);
      // 409 may say that the target has the record already.
      if (encoded && reply && reply.status >= 400 && reply.status !== 409 && fate !== 'unclear')
        row.state.wroteNothing = true;
      if (fate === 'failed' && Number(reply?.status) >= 500 && row.state.checkId) row.state.needsCheck = true;
    }
    this.ledger.settle(fate, this.shares, this.ledger.shared);
  }

  /** A rule has judged the reply, for one operation or for all. It cannot tell what has become of a write without one. */
  judge(fate: WriteFate, trace?: object): void {
    const isNews = ({ status, state }: Write): boolean =>
      status !== 'sent' && (fate !== 'succeeded' || status !== 'succeeded' || state.isDoubtful === true);
    this.ledger.settle(
      fate,
      this.shares.filter((share) => (trace ?? share.trace) === share.trace && share.row && isNews(share.row)),
    );
  }

  /** Has a retry get its failure from the record, since the target would now take it beside the call that has replaced it. */
  readonly keepFailure = (): void => {
    const shares = this.shares.filter(
      ({ row }) => row?.status === 'failed' && (row.reply ?? this.ledger.shared?.reply),
    );
    for (const { row } of shares) if (row) row.state.wroteNothing = true;
    this.ledger.settle('succeeded', shares);
  };

  /** Its reply shows that it was a sign-in. */
  forget(): void {
    for (const row of this.ledger.rows) Object.assign(row, { status: 'read', request: null });
    this.ledger.isRequestStored = false;
    this.leave();
    this.ledger.save();
    if (this.invocation.call)
      Object.assign(this.invocation.call, { write: undefined, writeNames: undefined, isRead: true });
  }

  /** For a write that its check seems to have found. Returns what to do if that may have been another one. */
  async distrustCheck(): Promise<NextMove | undefined> {
    const head = this.row ?? this.shares[0].earlier;
    const checkId = this.plan.check?.id;
    if (!head || !(await this.engine.read('sharesCheck', { ...head.state, checkId }))) return undefined;
    if (head.state.effect !== 'once') return 'send';
    // After a 5xx, too, the target may have it.
    await this.ledger.load();
    if (head.status === 'failed') this.ledger.settle('unknown');
    const cause = problem('flow', 'check-finds-other', { node: this.plan.name });
    return this.fail(failureAt(this.invocation.node, 'clarify', cause).result);
  }

  /** The check has found it. Its reply stands in for the lost one. */
  async found(reply: RecordedReply): Promise<NextMove> {
    await this.ledger.load();
    const encoded = this.encode(reply);
    for (const row of this.ledger.rows)
      Object.assign(Object.assign(row, { reply: encoded }).state, { confirmedBy: 'check', wroteNothing: undefined });
    this.ledger.settle('succeeded');
    return this.lookAgain();
  }

  /** Its message gives up its names, so that another try in the same attempt finds it. */
  leave(): void {
    this.ledger.freeNames();
  }

  private async decide(): Promise<NextMove> {
    const { node } = this.invocation;
    const [verdict = 'send', ...others] = this.shares.map((share) =>
      verdictOnWrite(share, {
        digest: this.digest,
        hasCheck: this.plan.check !== undefined,
        isInLoop: () => this.wiring.leadsFromPortTo(node.id, 0, node.id),
        replaces: replacedBy(this.plan),
      }),
    );
    // The next attempts may meet in other company.
    if (others.some((each) => each !== verdict)) return this.fail(flowFailure(node, 'retry', 'batch-failed').result);
    if (typeof verdict === 'object') return this.ask(verdict);
    return verdict === 'replay' ? this.replay() : verdict;
  }

  private fail(failure: Result): NextMove {
    this.leave();
    return { failure };
  }

  private async ask({ problem: cause, about, isOther }: Question): Promise<NextMove> {
    const { node, call } = this.invocation;
    const isChanged = cause.code !== 'outcome-unknown';
    if (isChanged || about.state.storedWith) {
      const wanted = isChanged ? maskedRequest(this.plan, this.attempts, call) : undefined;
      const content = await this.engine.read('writeContent', about);
      this.ledger.carry(this.shares[0], {
        ...content,
        ...about,
        state: { ...about.state, wanted, wantsOther: isOther, storedWith: undefined },
      });
    }
    return this.fail({ outcome: 'clarify', problem: cause, node: nameOf(node), call: askedAbout(about) });
  }

  private async replay(): Promise<NextMove> {
    await this.ledger.load();
    for (const { trace, row } of this.shares) {
      if (!row?.state.madeBefore) continue;
      row.state.madeBefore = undefined;
      this.ledger.save([reportOf(trace, row)]);
    }
    const { reply = null, state } = this.row ?? {};
    if (reply !== null || state?.confirmedBy === 'person') return this.answerWith(reply);
    for (const share of this.shares)
      if (share.row) this.ledger.carry(share, { ...share.row, state: { ...share.row.state, isReplyLost: true } });
    return this.fail(flowFailure(this.invocation.node, 'clarify', 'recorded-reply-lost').result);
  }

  /** Another operation of the same batch has made this very request. */
  private adopt({ status, reply, state: { confirmedBy } }: Write): NextMove {
    for (const row of this.ledger.rows)
      Object.assign(Object.assign(row, { reply, status: 'failed' }).state, { alias: undefined, confirmedBy });
    if (status !== 'succeeded')
      return this.fail(flowFailure(this.invocation.node, 'retry', 'sent-by-other-member').result);
    this.ledger.settle('succeeded');
    return this.answerWith(reply);
  }

  private answerWith(encoded: string | null): NextMove {
    const reply = decodeReply(encoded);
    if (reply?.isMasked) for (const trace of this.attempts) trace.maskedBy = this.plan.name;
    this.noteOnCall(true);
    return { reply };
  }

  private noteOnCall(isRecorded = false): void {
    const { invocation, shares } = this;
    const { call, state } = invocation;
    const { batch } = this.row?.state ?? {};
    if (batch?.shared)
      invocation.state = { ...state, afterBatch: state.afterBatch ?? Object.values(batch.shared).join(' ') };
    if (!call) return;
    call.write = this;
    call.writeNames = new Map(shares.map(({ trace, name }) => [trace.activity, name]));
    if (isRecorded) call.noteReplay(shares.length === 1 ? batch : undefined, this.row?.state.confirmedBy === 'person');
  }

  private encode(reply: RecordedReply): string | null {
    return encodeReply(reply, this.attempts, this.invocation.call, this.engine.settings.maxMessageBytes);
  }
}
