// Decides whether a request comes from a node's sender, before anything of it is stored.
import type { Refusals } from '../../../lib/engine/live-route';
import { tooLarge } from '../../../lib/intake/limits';
import type { Answer } from '../../../lib/model/api/answer';
import { readAckStatus } from '../../../lib/model/config/node-settings';
import { describe, problem, ProblemError, type Problem } from '../../../lib/model/problems/problem';
import { foldKey } from '../../../lib/model/records/keys';
import type { StoredRecord } from '../../../lib/model/records/record';
import type { Sender, SenderRequest } from '../../../lib/senders/sender';
import { senderOf } from '../../../lib/senders/senders';
import type { Config, FlowNode, Message } from '../node-red';
import { httpRequestOf, senderRequestOf, xmlTextOf, type HttpRequest } from './request';

export const SENDER_CREDENTIALS = { secret: { type: 'password' }, previousSecret: { type: 'password' } } as const;

/** Node-RED leaves the name of a variable that is not set as it stands. Anyone could guess that for a secret. */
const UNSET_VARIABLE = /^\$(\{\S+\}|\(\S+\))$/;
/** What a sender's deadline must leave for the commit and the network, in milliseconds. */
const MARGIN = 1000;

/** With neither a refusal nor a handshake, the message may be stored. */
export interface Admission {
  refused?: Problem;
  handshake?: Answer;
  request?: SenderRequest;
}

const UNCHECKED: Admission = {};

function secretsOf(node: FlowNode): string[] {
  const credentials = node.credentials as Record<string, unknown> | undefined;
  return Object.keys(SENDER_CREDENTIALS)
    .map((name) => credentials?.[name])
    .map((given) => (typeof given === 'string' || typeof given === 'number' ? String(given).trim() : ''))
    .filter((secret) => secret !== '' && !UNSET_VARIABLE.test(secret));
}

export class SenderCheck {
  /** What is wrong with the settings. While it is set, everything is refused. */
  readonly problem: Problem | undefined;
  refusals: Refusals | undefined;
  onRefusal: (() => void) | undefined;

  private readonly sender: Sender | undefined;
  private readonly ackStatus: number | undefined;
  private readonly secrets: string[];
  /** A request that the flow has made into several messages is checked and counted once. */
  private readonly admissions = new WeakMap<HttpRequest, Admission>();

  constructor(
    private readonly node: FlowNode,
    config: Config,
    private readonly limit: number,
  ) {
    this.secrets = secretsOf(node);
    try {
      this.sender = senderOf(config);
      this.ackStatus = readAckStatus(config.ackStatus) ?? this.sender?.ackStatus;
      if (this.verifies && this.secrets.length === 0) this.problem = problem('flow', 'secret-missing');
    } catch (error) {
      this.problem = ProblemError.from(error).problem;
    }
    if (this.problem) node.warn(describe(this.problem));
  }

  get verifies(): boolean {
    return this.sender?.verify !== undefined;
  }

  /** How many milliseconds an answer may be held back for a result. */
  get longestWait(): number {
    return (this.sender?.deadline ?? Infinity) - MARGIN;
  }

  /** Also takes a secret out of the payload of a message that is let in. */
  admit(msg: Message): Admission {
    const { sender, limit } = this;
    if (!sender && !this.problem) return UNCHECKED;
    const req = httpRequestOf(msg);
    if (!req) {
      const refused = this.problem ?? (this.verifies ? problem('flow', 'request-missing') : undefined);
      return this.counted({ refused });
    }
    const admission = this.admissions.get(req) ?? this.counted(this.check(req));
    this.admissions.set(req, admission);
    if (sender?.withoutSecret && admission.request && !admission.refused) {
      const payload = xmlTextOf(msg, admission.request, limit) ?? msg.payload;
      // A broken document is kept as it came. Latin-1 gives every other byte of it back unchanged.
      if (typeof payload === 'string') msg.payload = sender.withoutSecret(payload);
      else if (Buffer.isBuffer(payload))
        msg.payload = Buffer.from(sender.withoutSecret(payload.toString('latin1')), 'latin1');
    }
    return admission;
  }

  deliveryIdOf({ request }: Admission): string | undefined {
    const id = request && this.sender?.deliveryId?.(request);
    return id ? foldKey(id) : undefined;
  }

  /** Gives the record the sender's delivery id, and drops its signature. */
  prepare(record: StoredRecord, { request }: Admission): void {
    const { sender } = this;
    if (!sender || !request) return;
    for (const name of sender.signatureHeaders ?? []) delete record.headers[name];
    const id = this.deliveryIdOf({ request });
    if (id) record.delivery = { route: this.node.id, id, ...(sender.vouchesForIds && { vouched: true }) };
  }

  /** The answer with the status and in the form that the sender needs. */
  phrase(answer: Answer, { request }: Admission): Answer {
    const given = answer.statusCode === 202 && this.ackStatus ? { ...answer, statusCode: this.ackStatus } : answer;
    return (request && this.sender?.phrase?.(given, request)) ?? given;
  }

  private check(req: HttpRequest): Admission {
    const { sender, limit } = this;
    const request = senderRequestOf(req, limit);
    if (this.problem || !sender?.verify) return { request, refused: this.problem };
    if (!Buffer.isBuffer(req.body)) return { request, refused: problem('flow', 'body-parsed') };
    if (request.bytes.length > limit) return { request, refused: tooLarge(limit).problem };
    const handshake = sender.unsignedHandshake?.(request);
    if (handshake) return { handshake };
    const refused = sender.verify(request, this.secrets);
    return refused ? { request, refused } : { request, handshake: sender.handshake?.(request) };
  }

  private counted(admission: Admission): Admission {
    const { refused: cause } = admission;
    if (cause) {
      this.refusals = { count: (this.refusals?.count ?? 0) + 1, cause, at: Date.now() };
      this.onRefusal?.();
    }
    return admission;
  }
}
