// One write of a tracked message: committed before it leaves, and again with what has become of it. The message may be
// a batch of several operations, each of which gets a row.
import { setTimeout as sleep } from 'node:timers/promises';
import { Engine } from '../../../lib/engine/engine';
import { Censor } from '../../../lib/masking/censor';
import { mayHoldSecrets } from '../../../lib/masking/collect';
import { Inheritance } from '../../../lib/masking/inheritance';
import { countOccurrence } from '../../../lib/model/protocol/arrivals';
import type { WriteReport } from '../../../lib/model/protocol/commands';
import type { Result } from '../../../lib/model/work/attempts';
import { derivedKey } from '../../../lib/model/work/idempotency';
import { scopedId } from '../../../lib/model/work/ids';
import { askedAbout, type RecordedReply, type ShownRequest, type Write, type WriteState } from '../../../lib/model/work/writes';
import { decode, encode } from '../../../lib/store/encoding';
import { inOrderSent } from '../replies/batch-order';
import { siteOf } from '../tracking/failures/call-facts';
import { flowFailure, nameOf } from '../tracking/failures/failure';
import { describeLineage } from '../tracking/identity/lineage';
import { attemptsOf } from '../tracking/message-state';
import { AttemptTrace } from '../tracking/traces/attempt-trace';
import { Trace } from '../tracking/traces/trace';
import { Invocation } from '../tracking/watchers/invocation';
import { Wiring } from '../wiring/wiring';
import { shownRequest } from './shown-request';
import { verdictOnWrite, type Question } from './verdict';
import { findWrite, itemOf, requestDigest, shortHash, type Match } from './write-names';

/** How many milliseconds a part waits for its siblings to show which earlier writes are theirs. */
const SIBLINGS_ARRIVE = 25;
const LONGEST_BODY = 64 * 1024;

export interface PlannedWrite {
  name: string;
  target: string;
  effect: WriteState['effect'];
  /** It is repeatable only under the same idempotency key, which a batch that is put together anew does not have. */
  reliesOnKey?: boolean;
  method: string;
  url: string;
  body: string | Buffer | undefined;
  /** With a check: how many milliseconds the target may take. */
  checkAfter?: number;
}

export interface Surroundings {
  engine: () => Engine;
  wiring: () => Wiring;
}

interface Share {
  trace: AttemptTrace;
  match: Match;
  position: string | undefined;
  endpoint: string;
  row?: Write;
}

/** What to do next: send it, ask the target, use a reply that is on record, or fail. */
export type Next = 'send' | 'check' | { reply: RecordedReply | undefined } | { failure: Result };

export class RecordedWrite {
  idempotencyKey = '';
  departure: Omit<WriteStart, 'origin'> = { at: 0, failingSince: undefined };
  private readonly attempts: AttemptTrace[];
  private readonly digest: string;
  private shares: Share[] = [];
  private shown: ShownRequest | undefined;
  private shared: Write | undefined;

  constructor(
    private readonly invocation: Invocation,
    private readonly plan: PlannedWrite,
    private readonly surroundings: Surroundings,
  ) {
    this.attempts = attemptsOf(invocation.state);
    this.digest = requestDigest(`${plan.method} ${plan.url}`, plan.body, this.attempts);
  }

  /** From when a check that does not find it can be believed. */
  get missingAt(): number {
    const unanswered = this.shares.map(({ row, match }) => row ?? match.earlier).filter((head) => head?.status === 'sent');
    return Math.max(0, ...unanswered.map((head) => head?.state.missingAt ?? 0));
  }

  /** A check or a person has said that it arrived. */
  get isConfirmed(): boolean {
    return this.shares[0]?.row?.state.confirmedBy !== undefined;
  }

  /** Its answer has come after all. */
  get isAnswered(): boolean {
    return this.shares[0]?.row?.status === 'succeeded';
  }

  lookAgain(): Promise<Next> {
    for (const share of this.shares) share.match.earlier = share.row;
    return this.decide();
  }

  /** Takes the write's names. Call it once, at the moment the message arrives. */
  async look(): Promise<Next> {
    this.shares = this.attempts.map((trace) => this.shareOf(trace));
    if (this.shares.some(({ match }) => match.rival)) {
      await sleep(SIBLINGS_ARRIVE);
      this.shares = this.attempts.map((trace) => this.shareOf(trace));
    }
    for (const { trace, match } of this.shares) {
      const { writes } = trace.attempt;
      writes.taken.add(match.name);
      if (match.earlier) writes.recognised.add(this.invocation.node.id);
    }
    return this.decide();
  }

  /** Commits that it is about to leave. Returns `send` if it may. */
  async begin(): Promise<Next> {
    const sentAt = Date.now();
    const { engine } = this.surroundings;
    this.idempotencyKey = this.chooseKey();
    const request = JSON.stringify(this.request);
    const indexes = this.indexesInBatch();
    const alias = this.alias();
    const [first, second] = this.shares as [Share, Share?];
    const shared = second && { operation: first.trace.attempt.claim.operation, name: shortHash(`${this.digest} ${sentAt}`) };
    for (const share of this.shares) {
      const { trace, match } = share;
      const state = this.stateOf(share, sentAt);
      const group = this.invocation.state.groups?.get(trace);
      if (group) state.batch = { group, indexes: indexes.get(trace) ?? [], size: this.members.length, shared };
      if (alias) state.alias = alias;
      const { operation } = trace.attempt.claim;
      share.row = { operation, name: match.name, status: 'sent', state, request: shared && group ? null : request, reply: null };
      trace.attempt.writes.note(share.row);
    }
    if (shared && first.row) this.shared = { ...shared, status: 'shared', state: { ...first.row.state, alias: undefined }, request, reply: null };
    this.noteOnCall();
    const permit = await engine().commits.submitPatiently('beginWrite', this.reports(this.shares, true));
    if (permit?.made) return this.adopt(permit.made);
    this.departure = { at: Date.now(), failingSince: permit?.failingSince };
    if (permit && !this.attempts.some(({ attempt }) => attempt.ended && attempt.obsolete)) return 'send';
    const { node } = this.invocation;
    this.end('unsent');
    return { failure: flowFailure(node, permit === undefined ? 'retry' : 'unknown', permit === undefined ? 'write-not-recorded' : 'attempt-over').result };
  }

  /** `reply` is kept where the flow may yet take it for a success. */
  end(fate: WriteFate, reply?: RecordedReply, more?: Partial<WriteState>): void {
    if (this.isAnswered) return;
    const encoded = reply && fate !== 'unknown' ? this.encode(reply) : null;
    if (this.shared) this.shared.reply = encoded;
    for (const { row } of this.shares) {
      if (!row) continue;
      row.reply = row.request === null ? null : encoded;
      Object.assign(row.state, more);
      if (fate === 'failed' && Number(reply?.status) >= 500 && row.state.hasCheck) row.state.needsCheck = true;
    }
    this.settle(this.shares, fate, true);
  }

  /** A rule has judged the reply, for one operation or for all. It cannot tell what has become of a write without an answer. */
  judge(fate: WriteFate, trace?: Trace): void {
    const shares = this.shares.filter((share) => (trace ?? share.trace) === share.trace && share.row && share.row.status !== 'sent');
    const isAsRecorded = ({ row }: Share): boolean => fate === 'succeeded' && row?.status === 'succeeded' && !row.state.isDoubtful;
    this.settle(shares.filter((share) => !isAsRecorded(share)), fate, false);
  }

  /** Its reply shows that it was a sign-in. */
  forget(): void {
    for (const { row } of this.shares) if (row) row.status = 'failed';
    this.release(this.shares);
    const reports = this.reports(this.shares, true);
    void this.surroundings.engine().commits.submitPatiently('updateWrite', { reports, forget: true }, { deferrable: true });
    const { call } = this.invocation;
    if (call) [call.write, call.writeNames] = [undefined, undefined];
  }

  /** The check has found it. Its reply stands in for the lost one. */
  async found(reply: RecordedReply): Promise<Next> {
    await this.loadRows();
    const encoded = this.encode(reply);
    for (const { row } of this.shares) if (row) Object.assign(row, { reply: encoded }).state.confirmedBy = 'check';
    this.settle(this.shares, 'succeeded', false);
    return this.lookAgain();
  }

  /** The message leaves it as it is, so that another try in this attempt finds it. */
  leave(): void {
    this.release(this.shares);
  }

  private get members(): readonly Trace[] {
    const { members, traces } = this.invocation.state;
    return members ?? traces;
  }

  /** Masked with all that the attempts know to be secret. */
  private get request(): ShownRequest {
    if (this.shown) return this.shown;
    const request = shownRequest(this.plan, LONGEST_BODY);
    const { body, url } = request;
    const known = this.attempts.flatMap(({ attempt, activity }) => [...attempt.secrets(), ...activity.earlierSecrets()]);
    const mayHaveSecrets = known.length > 0 || mayHoldSecrets(url + body) || url.includes('@');
    return (this.shown = mayHaveSecrets ? new Censor(() => [...known, ...(this.invocation.call?.sentSecrets() ?? [])]).request(request) : request);
  }

  private shareOf(trace: AttemptTrace): Share {
    const { node, state } = this.invocation;
    const wiring = this.surroundings.wiring();
    const { writes, claim } = trace.attempt;
    const item = itemOf(state, trace, node.id, wiring);
    const isOneOfSeveral = state.key?.item !== undefined || state.groups !== undefined;
    const position = isOneOfSeveral ? state.position + describeLineage(state.lineage, node.id, wiring).places : undefined;
    const endpoint = shortHash(`${this.plan.method} ${this.plan.url} ${state.key?.item ?? ''}`);
    const place = `${siteOf(node, state)} ${item}`;
    const isGone = (id: string): boolean => !wiring.isBehind(claim.route, id);
    return { trace, position, endpoint, match: findWrite(writes, { node: node.id, place, digest: this.digest, endpoint, position, isGone }) };
  }

  private async decide(): Promise<Next> {
    const { node } = this.invocation;
    const verdicts = this.shares.map(({ trace, match }) =>
      verdictOnWrite(match, {
        digest: this.digest,
        hasCheck: this.plan.checkAfter !== undefined,
        isInLoop: () => this.surroundings.wiring().leadsFromPortTo(node.id, 0, node.id),
        areNamesStable: trace.attempt.writes.recognised.has(node.id),
      }),
    );
    const [verdict = 'send'] = verdicts;
    // A Join has not kept these apart, as it does for what it has put together before.
    if (verdicts.some((each) => each !== verdict)) return this.fail(flowFailure(node, 'retry', 'batch-failed').result);
    if (typeof verdict === 'object') return this.ask(verdict);
    return verdict === 'replay' ? this.replay() : verdict;
  }

  private fail(failure: Result): Next {
    this.leave();
    return { failure };
  }

  private async ask({ problem: cause, about, isOther }: Question): Promise<Next> {
    const [{ trace }] = this.shares as [Share];
    if (cause.code !== 'outcome-unknown') {
      const content = await this.surroundings.engine().read('writeContent', about);
      const write = { ...about, ...content, state: { ...about.state, wanted: this.request, wantsOther: isOther } };
      trace.attempt.carry({ name: 'updateWrite', input: { reports: [reportOf(trace, write)] } });
    }
    return this.fail({ outcome: 'clarify', problem: cause, node: nameOf(this.invocation.node), call: askedAbout(about) });
  }

  private async loadRows(): Promise<void> {
    for (const share of this.shares) {
      const { earlier } = share.match;
      if (share.row || !earlier) continue;
      const { request, reply } = await this.surroundings.engine().read('writeContent', earlier);
      share.row = { request, reply, ...earlier, state: { ...earlier.state } };
      share.trace.attempt.writes.note(share.row);
    }
  }

  private async replay(): Promise<Next> {
    await this.loadRows();
    for (const { trace, row } of this.shares) {
      if (!row?.state.madeBefore) continue;
      row.state.madeBefore = undefined;
      trace.attempt.carry({ name: 'updateWrite', input: { reports: [reportOf(trace, row)] } });
    }
    const { reply = null, state } = this.shares[0]?.row ?? {};
    if (reply === null && state?.confirmedBy !== 'person') {
      return this.fail({ ...flowFailure(this.invocation.node, 'clarify', 'recorded-reply-lost').result });
    }
    this.noteOnCall(true);
    return { reply: reply === null ? undefined : decode<RecordedReply>(reply) };
  }

  /** Another operation of the same batch has made this very request. */
  private adopt({ status, reply }: Write): Next {
    if (status !== 'succeeded') {
      for (const { row } of this.shares) if (row) row.status = 'failed';
      return this.fail(flowFailure(this.invocation.node, 'retry', 'sent-by-other-member').result);
    }
    for (const { row } of this.shares) if (row) Object.assign(row, { reply }).state.alias = undefined;
    this.settle(this.shares, 'succeeded', true);
    this.noteOnCall(true);
    return { reply: reply === null ? undefined : decode<RecordedReply>(reply) };
  }

  private noteOnCall(isRecorded = false): void {
    const { call } = this.invocation;
    if (!call) return;
    call.write = this;
    call.writeNames = new Map(this.shares.map(({ trace, match }) => [trace.activity, match.name]));
    const { batch } = this.shares[0]?.row?.state ?? {};
    if (isRecorded) call.noteReplay(this.shares.length === 1 ? batch : undefined);
    const batchWrite = batch?.shared && `${batch.shared.operation} ${batch.shared.name}`;
    if (batchWrite) this.invocation.state = { ...this.invocation.state, afterBatch: this.invocation.state.afterBatch ?? batchWrite };
  }

  /** A write keeps the key that it has had. A new one takes its message's, unless another write has that. */
  private chooseKey(): string {
    const [{ trace, match }, second] = this.shares as [Share, Share?];
    const { writes, claim } = trace.attempt;
    const { idempotencyKey, needsKey, round = 0 } = match.earlier?.state ?? {};
    const isSameRequest = !second && !match.earlier?.state.batch?.shared;
    const isReplaced = match.earlier?.status === 'succeeded';
    if (idempotencyKey && !needsKey && isSameRequest && !isReplaced) return idempotencyKey;
    const own = this.invocation.state.key?.key ?? trace.idempotencyKey;
    if (!writes.usesKey(own) || (claim.keepsKeys && !match.earlier)) return own;
    return derivedKey(`${own} ${match.name} ${round} ${isReplaced ? this.digest : ''}`);
  }

  private stateOf({ trace, match, position, endpoint }: Share, sentAt: number): WriteState {
    const { name, target, effect, reliesOnKey, method, checkAfter } = this.plan;
    const { round, mayHaveActed } = match.earlier?.state ?? {};
    const { teams } = trace.activity;
    return {
      node: { id: this.invocation.node.id, name },
      target,
      effect: reliesOnKey && this.shares.length > 1 ? 'once' : effect,
      replaces: method === 'PUT' || method === 'DELETE' || undefined,
      hasCheck: checkAfter !== undefined || undefined,
      idempotencyKey: this.idempotencyKey,
      round,
      digest: this.digest,
      endpoint,
      position,
      teams,
      attempt: trace.attempt.claim.attempt,
      sentAt,
      missingAt: checkAfter && sentAt + checkAfter,
      mayHaveActed: mayHaveActed ?? (match.earlier?.status === 'sent' || undefined),
    };
  }

  private indexesInBatch(): Map<Trace, number[]> {
    const indexes = new Map<Trace, number[]>();
    if (!this.invocation.state.groups) return indexes;
    for (const [index, member] of inOrderSent(this.members, this.plan.body).entries())
      indexes.set(member, [...(indexes.get(member) ?? []), index]);
    return indexes;
  }

  /** The operations of a batch go on alone after a failure, each with the batch's reply, and may then make the same request. */
  private alias(): string | undefined {
    const { afterBatch } = this.invocation.state;
    const [{ trace }] = this.shares as [Share];
    if (afterBatch === undefined) return undefined;
    const name = `write ${afterBatch} ${this.invocation.node.id} ${this.digest}`;
    return scopedId(trace.attempt.claim.route, `${name} ${countOccurrence(trace.writeCounts, name)}`);
  }

  /** A reply that is too large to store is lost to a retry. */
  private encode({ status, payload, headers, properties }: RecordedReply): string | null {
    const { engine } = this.surroundings;
    const sent = this.invocation.call?.sentSecrets() ?? [];
    const known = [...sent, ...this.attempts.flatMap(({ attempt, activity }) => [...(this.shared ? attempt.secrets() : []), ...activity.earlierSecrets()])];
    try {
      const { secrets } = known.length > 0 ? new Inheritance([], known).passTo({ payload, headers: {}, properties: {} }) : { secrets: undefined };
      const encoded = encode({ status, payload, headers, properties, secrets });
      return encoded.length > 2 * engine().settings.maxMessageBytes ? null : encoded;
    } catch {
      // It is nested too deeply.
      return null;
    }
  }

  private settle(shares: Share[], fate: WriteFate, withShared: boolean): void {
    if (shares.length === 0) return;
    for (const { row } of shares) {
      if (!row) continue;
      const { state } = row;
      row.status = fate === 'unknown' ? 'sent' : fate === 'succeeded' || fate === 'doubtful' ? 'succeeded' : 'failed';
      state.isDoubtful = fate === 'doubtful' || undefined;
      state.wasRefused = fate === 'refused' || undefined;
      if (fate === 'failed' || fate === 'unsent') state.mayHaveActed = true;
      if (row.status === 'succeeded') state.needsCheck = undefined;
    }
    if (fate === 'succeeded') for (const { trace, match } of shares) trace.attempt.writes.taken.add(match.name);
    else this.release(shares);
    const reports = this.reports(shares, withShared);
    // It shares a commit with the next write's start, or with the attempt's end.
    void this.surroundings.engine().commits.submitPatiently('updateWrite', { reports }, { deferrable: true });
  }

  private release(shares: Share[]): void {
    for (const { trace, match } of shares) trace.attempt.writes.taken.delete(match.name);
  }

  private reports(shares: Share[], withShared: boolean): WriteReport[] {
    const own = shares.flatMap(({ trace, row }) => (row ? reportOf(trace, row) : []));
    const [first] = this.shares;
    return withShared && this.shared && first ? [...own, reportOf(first.trace, this.shared)] : own;
  }
}

/** The row may change again before the commit leaves. A reply is kept only with a success. */
function reportOf({ attempt: { claim } }: AttemptTrace, row: Write): WriteReport {
  const { attempt, idempotencyKey, route } = claim;
  const write = { ...row, state: { ...row.state }, reply: row.status === 'failed' ? null : row.reply };
  return { write, attempt, idempotencyKey, route };
}
