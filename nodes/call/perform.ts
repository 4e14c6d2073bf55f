// Makes one message's request, or finds that it has been made.
import { isRead, type CallRequest, type Exchange, type HttpReply, type NoReply } from '../../lib/calls/exchange';
import { fateOf, type WriteFate } from '../../lib/calls/fate';
import { readReply, type ReadReply } from '../../lib/calls/reply';
import { payloadOf, readDocument } from '../../lib/document/document';
import type { Subject } from '../../lib/document/fields/field';
import { problem } from '../../lib/model/problems/problem';
import type { RecordedReply } from '../../lib/model/work/writes';
import { noteTraits } from '../runtime/calls/call-traits';
import { RecordedWrite, type NextMove } from '../runtime/calls/recorded-write';
import { contentHeaders, setHeaders } from '../runtime/calls/shown-request';
import { shortHash } from '../runtime/calls/write-names';
import type { PlannedWrite } from '../runtime/calls/write-rows';
import { headersOf } from '../runtime/ingress/message';
import type { FlowNode, Message } from '../runtime/node-red';
import { replyIn } from '../runtime/replies/reply-rules';
import { Runtime } from '../runtime/runtime';
import { explained, failureAt, type Failure } from '../runtime/tracking/failures/failure';
import { PageTrace } from '../runtime/tracking/traces/page-trace';
import { Invocation } from '../runtime/tracking/watchers/invocation';
import { findingOf } from './check';
import { judge, type CallSettings, type Judged } from './judge';
import { Sending } from './sending';

/** A target that has kept a request past its timeout may still book it, so a check's “no” counts only this much later. */
const TIMEOUTS_TO_WAIT = 4;

export type Performed = Judged | { reply?: undefined; failure: Failure };

export class PendingCall {
  private request!: CallRequest;
  private known: Subject | undefined;

  constructor(
    private readonly runtime: Runtime,
    private readonly node: FlowNode,
    private readonly settings: CallSettings,
    private readonly msg: Message,
    /** Set if the message is tracked. */
    private readonly invocation: Invocation | undefined,
  ) {}

  /** Throws if the message lacks something. */
  async run(body: unknown): Promise<Performed> {
    const { invocation, runtime } = this;
    const { call } = this.settings;
    const run = this.readsSource ? (this.msg.run as Message | undefined) : undefined;
    const made = call.request(this.msg, this.subject, body, run);
    const request = (this.request = made instanceof Promise ? await made : made);
    const { method, origin } = request;
    const sent = { method, url: origin + request.path, body: request.body };
    const effect = this.readsSource ? 'reads' : call.effect;
    const content = (): Omit<PlannedWrite, 'name' | 'target' | 'effect'> => ({
      ...sent,
      headers: contentHeaders(call.filledHeaders.map((header) => [header, request.headers[header]])),
    });
    if (invocation?.call) {
      const facts = { system: origin, isRead: isRead(method), isDeletion: method === 'DELETE' };
      Object.assign(invocation.call, { sent, facts, comparable: content, isRead: effect === 'reads' });
      invocation.call.noteSetHeaders(setHeaders(call.fixedHeaders));
      noteTraits(invocation, Object.entries(request.headers), call.connection.signInKinds);
      invocation.noteCredentials(call.connection.secrets);
    }
    if (!invocation?.state.key || effect === 'reads') return this.sendUnrecorded();
    const { name, connection, reliesOnKey, hasCheck } = call;
    const plan = {
      ...content(),
      name,
      target: connection.hasManyOrigins ? new URL(origin).host : connection.name,
      effect,
      reliesOnKey,
      check: hasCheck
        ? { id: shortHash(origin + call.checkRequest(this.subject).path), after: connection.timeout }
        : undefined,
    };
    const write = new RecordedWrite(invocation, plan, runtime.engine, runtime.wiring);
    return this.follow(write, await write.look());
  }

  private get readsSource(): boolean {
    return this.invocation?.state.traces[0] instanceof PageTrace;
  }

  private readonly subject = (): Subject => {
    const { msg } = this;
    const { headers = headersOf(msg) } = (msg.dispatch ?? {}) as Partial<Subject>;
    return (this.known ??= { document: readDocument(msg.payload), headers, msg });
  };

  private begin(request: CallRequest, isOnce = false): Promise<Sending | Failure> {
    const { runtime, node, invocation } = this;
    return Sending.begin({ runtime, node, invocation, connection: this.settings.call.connection }, request, isOnce);
  }

  private async sendUnrecorded(): Promise<Performed> {
    const sending = await this.begin(this.request);
    if (!(sending instanceof Sending)) return { failure: sending };
    try {
      const answer = await sending.send();
      const read = answer.status ? this.read(answer) : undefined;
      this.invocation?.call?.keepWhole(read && this.recorded(read));
      const performed = this.judged(answer, read);
      performed.failure = sending.end(answer, sending.judge(answer, performed.failure));
      return performed;
    } finally {
      sending.turn.release();
    }
  }

  private follow(write: RecordedWrite, next: NextMove): Performed | Promise<Performed> {
    if (next === 'check') return this.check(write);
    if (next === 'send') return this.send(write);
    if ('failure' in next) return { failure: { result: next.failure } };
    return this.replayed(next.reply, write.row?.state.confirmedBy !== undefined);
  }

  /** Rules are about the write's own reply, and say nothing of a check's or a person's. */
  private replayed(recorded: RecordedReply | undefined, isConfirmed: boolean): Judged {
    const { status = 200, headers = {}, payload = '', properties = {} } = recorded ?? {};
    if (isConfirmed) return { reply: { statusCode: status, headers, payload } };
    // HTTP Request, whose place this node has taken, may have kept the reply as text.
    const parsed = 'responseUrl' in properties ? payloadOf(replyIn({ payload, headers }).document) : payload;
    const { isParsed = false, unreadable } = properties as Partial<ReadReply>;
    return judge(
      this.node,
      this.settings,
      this.request,
      { status, headers, payload: parsed, isParsed, unreadable },
      this.msg,
      false,
    );
  }

  private read(answer: HttpReply): ReadReply {
    return readReply(answer, this.runtime.maxMessageBytes);
  }

  private judged(answer: Exchange, read: ReadReply | undefined): Performed {
    const { node, settings, request, msg } = this;
    if (read) return judge(node, settings, request, read, msg, this.readsSource);
    return { failure: failureAt(node, 'retry', (answer as NoReply).cause) };
  }

  private async send(write: RecordedWrite): Promise<Performed> {
    const { request } = this;
    const { connection, hasCheck, effect } = this.settings.call;
    const sending = await this.begin(request, effect === 'once');
    if (!(sending instanceof Sending)) {
      write.leave();
      return { failure: sending };
    }
    let lost: Failure | undefined;
    try {
      const permitted = await write.begin(sending.turn.failingSince);
      if (permitted !== 'send') return await this.follow(write, permitted);
      const key = write.row?.state.idempotencyKey ?? '';
      if (connection.idempotencyHeader) request.headers[connection.idempotencyHeader] = key;
      this.showKey(key);
      const answer = await sending.send(write);
      const { performed, fate } = this.record(write, answer, sending);
      if (answer.status === undefined)
        void answer.late?.then((late) => late.status && this.record(write, late)).catch(() => undefined);
      const isLost = fate === 'unknown' && effect === 'once';
      lost = performed.failure = sending.end(answer, performed.failure, isLost);
      if (!isLost || !hasCheck) return performed;
    } finally {
      sending.turn.release();
    }
    return this.check(write, lost);
  }

  /** Wherever the flow has put its message's key into a header, the write's own takes its place. */
  private showKey(key: string): void {
    const { headers } = this.request;
    const given = this.invocation?.state.key?.key;
    const shown = (this.msg.dispatch as { idempotencyKey?: string } | undefined)?.idempotencyKey ?? given;
    if (!shown || shown === key) return;
    for (const name in headers) headers[name] = headers[name]?.replace(shown, key) ?? '';
  }

  private record(write: RecordedWrite, answer: Exchange, sending?: Sending): { performed: Performed; fate: WriteFate } {
    const { connection } = this.settings.call;
    const read = answer.status ? this.read(answer) : undefined;
    const performed = this.judged(answer, read);
    if (sending) performed.failure = sending.judge(answer, performed.failure);
    const ending = {
      status: answer.status,
      hasLeft: answer.status === undefined && answer.hasLeft,
      failure: performed.failure?.result,
    };
    const fate = fateOf({ ...write.start, origin: this.request.origin }, ending);
    const hasTimedOut = answer.status === undefined && answer.late !== undefined;
    write.end(
      fate,
      read && this.recorded(read),
      hasTimedOut ? { missingAt: Date.now() + TIMEOUTS_TO_WAIT * connection.timeout } : undefined,
    );
    this.invocation?.call?.keepWhole(read && this.recorded(read));
    return { performed, fate };
  }

  private recorded({ status, headers, payload, isParsed, unreadable }: ReadReply): RecordedReply {
    return { status, headers, payload, properties: { isParsed, unreadable } };
  }

  private async ask(sending: Sending, request: CallRequest): Promise<{ read?: ReadReply; finding: boolean | Failure }> {
    const { node } = this;
    const answer = await sending.send();
    const read = answer.status ? this.read(answer) : undefined;
    const finding = read
      ? findingOf(node, this.settings.call, request, read)
      : failureAt(node, 'retry', (answer as NoReply).cause);
    const failure = sending.end(answer, typeof finding === 'object' ? sending.judge(answer, finding) : undefined);
    return { read, finding: failure ?? finding };
  }

  /** `lost` is the failure by which the answer has just got lost. */
  private async check(write: RecordedWrite, lost?: Failure): Promise<Performed> {
    const { node } = this;
    const { call } = this.settings;
    const request = call.checkRequest(this.subject);
    const sending = await this.begin(request);
    if (!(sending instanceof Sending)) {
      write.leave();
      return { failure: lost ?? sending };
    }
    const askedAt = Date.now();
    const { read, finding } = await this.ask(sending, request).finally(() => sending.turn.release());
    if (write.row?.status === 'succeeded') return this.follow(write, await write.lookAgain());
    if (finding === true && read)
      return this.follow(write, (await write.distrustCheck()) ?? (await write.found(this.recorded(read))));
    const wait = write.missingAt - askedAt;
    if (finding === false && wait <= 0 && !lost) return this.follow(write, 'send');
    write.leave();
    const { result } =
      lost ??
      (typeof finding === 'object'
        ? finding
        : failureAt(node, 'retry', problem('flow', 'too-early-to-tell', { node: call.name })));
    const unclear = typeof finding === 'object' ? problem('target', 'check-failed', { node: call.name }) : undefined;
    const retryAfter =
      Math.max(result.retryAfter ?? 0, finding === false ? write.missingAt - Date.now() : 0) || undefined;
    return { failure: { result: { ...explained(result, unclear), outcome: 'retry', retryAfter } } };
  }
}
