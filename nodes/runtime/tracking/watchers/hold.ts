import type { Problem } from '../../../../lib/model/problem';
import type { NodeName } from '../../../../lib/model/work';
import type { Message } from '../../node-red';
import { CallInProgress } from '../calls';
import { called, withFailure } from '../failure-handling';
import type { Failure } from '../failures/table';
import { sourceOfMessage } from '../flow-secrets';
import type { Carrier, MessageState } from '../message-state';
import type { Holder, Trace } from '../trace';
import { shareSecrets } from './batch-secrets';

/** One message in one node, from its receipt until the node has finished with it. */
export class Hold implements Holder, Carrier {
  open = true;
  /** The node has sent something for it by a port that leads somewhere. */
  passedOn = false;
  /** How many messages it has sent for it, by port. */
  readonly sentByPort: number[] = [];
  /** What the node has done wrong with it. Whatever the node sends for it afterwards is a failed message. */
  failure: Failure | undefined;
  warning: unknown;
  remark: Problem | undefined;
  call: CallInProgress | undefined;
  timer: NodeJS.Timeout | undefined;
  canGoOn: ((trace: Trace) => boolean) | undefined;
  abandon: (() => void) | undefined;
  /** What the message came with. The node may change the message itself. */
  readonly before: Message;

  constructor(
    readonly node: NodeName,
    readonly msg: Message,
    public state: MessageState,
    public waits: boolean,
  ) {
    const { _msgid, statusCode, error, parts } = msg;
    this.before = node.type === 'function' ? { ...msg } : { _msgid, statusCode, error, parts };
    for (const trace of state.traces) trace.hold(this);
    if (state.traces.length > 1) shareSecrets(state);
  }

  get sent(): boolean {
    return this.sentByPort.length > 0;
  }

  get isPart(): boolean {
    return this.state.position !== '' || Boolean(this.before.parts);
  }

  beginCall(): void {
    const call = (this.call = new CallInProgress(this.node, this.msg));
    this.state = { ...called(this.state), lastCall: call };
    for (const { activity } of this.state.traces) activity.begin(call);
  }

  noteCredentials(credentials: string[]): void {
    for (const { activity } of this.state.traces) activity.noteCredentials(credentials);
  }

  /** The node has begun to wait, or has got what it waited for. */
  setWaiting(waits: boolean): void {
    this.waits = waits;
    for (const trace of this.state.traces) trace.hold(this);
  }

  /** Only the first failure counts: a node often reports one in two ways. */
  fail(failure: Failure, error?: string): void {
    if (this.failure) return;
    this.failure = failure;
    this.state = withFailure(this.state, failure, this.msg);
    this.call?.fail(failure, error);
    const secrets = sourceOfMessage(this.msg);
    for (const trace of this.state.traces) {
      trace.fail(failure);
      if (this.call) trace.activity.keepFailed(this.call);
      else trace.activity.noteSecrets(secrets);
    }
  }

  release(): void {
    this.open = false;
    clearTimeout(this.timer);
    this.call?.finish();
    for (const trace of this.state.traces) trace.release(this);
  }
}
