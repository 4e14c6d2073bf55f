// Follows a job's messages through other people's nodes, by Node-RED's routing hooks.
import type { FlowNode, Message, Red } from '../node-red';
import { errorFailure } from '../reply';
import type { Wiring } from '../wiring';
import { enterJoin, enterSplit, follow } from './follow';
import { mark, pieceOn, type Job, type Piece } from './piece';

/** The messages of a job that did not complete may still be on their way, so it is remembered for a while. */
const LINGER = 130_000;
/** Such a job holds its record. Past this many characters in all, the oldest are forgotten early. */
const MOST_LINGERING = 32 * 1024 * 1024;

const weightOf = (job: Job): number => 2000 + (job.kind === 'attempt' ? job.work.claim.record.length : 0);

interface SendEvent {
  msg: Message;
  source: { node: FlowNode };
  destination: { id: string };
}

interface ReceiveEvent {
  msg: Message;
  destination: { node: FlowNode };
}

interface Hooks {
  add(name: string, hook: (event: never) => void): void;
  remove(name: string): void;
}

export class Tracker {
  /** A Function node gives a message that it makes afresh the id of the one it received. */
  private readonly byMessageId = new Map<string, Piece>();
  private readonly watched = new WeakSet<FlowNode>();
  /** Set while a node reports an error, to learn whether a Catch node takes it on to a result node. */
  private raising: { caught: boolean } | undefined;
  private readonly lingering = new Map<Job, NodeJS.Timeout>();
  private lingeringWeight = 0;
  private users = 0;

  constructor(
    private readonly RED: Red,
    private readonly wiring: () => Wiring,
  ) {}

  /** Hooks slow down every flow a little, so they are set only while a node that needs them is deployed. */
  use(node: FlowNode): void {
    const hooks = this.RED.hooks as unknown as Hooks | undefined;
    if (this.users++ === 0) {
      hooks?.remove('*.dispatch');
      hooks?.add('onSend.dispatch', (events: SendEvent[]) => this.onSend(events));
      hooks?.add('onReceive.dispatch', (event: ReceiveEvent) => this.onReceive(event));
    }
    node.on('close', () => {
      if (--this.users === 0) hooks?.remove('*.dispatch');
    });
  }

  /** Makes the job's first message. It has an id of its own, so that no other attempt is taken for it. */
  start(job: Job, properties: Message): Message {
    const msg: Message = { ...properties, ...job.label, _msgid: this.RED.util.generateId() };
    const partsId = (msg.parts as { id?: unknown } | null | undefined)?.id;
    mark(msg, { job, position: '', partsId });
    if (!job.work) return msg;
    job.work.onEnd = ({ outcome }) => {
      if (outcome === 'completed') this.forget(job);
      else this.linger(job);
    };
    return msg;
  }

  private linger(job: Job): void {
    this.lingering.set(job, setTimeout(() => this.forget(job), LINGER).unref());
    this.lingeringWeight += weightOf(job);
    for (const oldest of this.lingeringWeight > MOST_LINGERING ? this.lingering.keys() : []) {
      this.forget(oldest);
      // Making room for many at once keeps the search for the oldest rare.
      if (this.lingeringWeight <= MOST_LINGERING * 0.9) break;
    }
  }

  private forget(job: Job): void {
    clearTimeout(this.lingering.get(job));
    if (this.lingering.delete(job)) this.lingeringWeight -= weightOf(job);
    for (const id of job.ids ?? []) this.byMessageId.delete(id);
    job.ids = null;
  }

  private find(msg: Message): Piece | undefined {
    return pieceOn(msg) ?? (this.byMessageId.size > 0 ? this.byMessageId.get(msg._msgid ?? '') : undefined);
  }

  private onSend(events: SendEvent[]): void {
    // One message appears once for each wire that it takes.
    const seen = events.length > 1 ? new Set<Message>() : undefined;
    let job: Job | undefined;
    for (const { msg, source } of events) {
      const piece = seen?.has(msg) ? undefined : this.find(msg);
      if (!piece?.job.work) continue;
      seen?.add(msg);
      job = piece.job;
      const fresh = !pieceOn(msg);
      if (fresh) for (const [name, value] of Object.entries(job.label)) msg[name] ??= value;
      const next = follow(piece, source.node, msg, fresh);
      if (fresh || next !== piece) mark(msg, next);
    }
    if (job?.kind === 'attempt' && seen) this.noteBranches(job, events);
  }

  /** Where one branch leads to a result node, a route on another, say for an audit copy, must not complete the attempt. */
  private noteBranches(job: Job, events: SendEvent[]): void {
    const wiring = this.wiring();
    const branches = [...new Set(events.map(({ destination }) => destination.id))].map((id) => wiring.into(id));
    if (!branches.some(({ result }) => result)) return;
    for (const { result, targets, beyond } of branches) {
      if (!result) for (const id of [...targets, ...beyond]) (job.sideRoutes ??= new Set()).add(id);
    }
  }

  private onReceive({ msg, destination: { node } }: ReceiveEvent): void {
    const piece = this.find(msg);
    if (!piece?.job.work) return;
    const { ids } = piece.job;
    const id = msg._msgid;
    if (ids && id) {
      if (!this.byMessageId.has(id)) ids.push(id);
      this.byMessageId.set(id, piece);
    }
    if (node.type === 'join') enterJoin(piece, msg);
    else if (node.type === 'split') enterSplit(piece, node, msg);
    else if (node.type === 'catch' && this.raising) this.raising.caught ||= this.wiring().into(node.id).result;
    if (!this.watched.has(node)) this.watch(node);
  }

  /** Node-RED has no hook for errors, and many nodes report one only by calling `error`. So that call is wrapped. */
  private watch(node: FlowNode): void {
    this.watched.add(node);
    const report = node.error.bind(node) as (...given: unknown[]) => void;
    node.error = (...given: unknown[]): void => {
      const [error, msg] = given as [unknown, Message | null | undefined];
      const piece = msg && typeof msg === 'object' ? this.find(msg) : undefined;
      if (!msg || !piece) return report(...given);
      const outer = this.raising;
      const raising = (this.raising = { caught: false });
      try {
        report(...given);
      } finally {
        this.raising = outer;
      }
      // A node that stumbles over an error page is not the cause: the failed call before it is.
      const failure = piece.failure ?? errorFailure(error, node);
      // Some nodes send the message on after their error. It must not pass for a success then.
      mark(msg, { ...piece, failure, statusCode: msg.statusCode });
      if (!raising.caught || piece.job.kind === 'page') piece.job.work?.end(failure);
    };
  }
}
