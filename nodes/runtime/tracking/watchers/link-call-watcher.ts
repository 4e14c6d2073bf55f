import { isObject } from '../../../../lib/model/objects';
import type { Message } from '../../node-red';
import { carrierOf, UNTRACKED, type LinkCall, type MessageState } from '../message-state';
import type { Invocation } from './invocation';
import { NodeWatcher } from './node-watcher';

/** A Link Call waits for its message to return, unless the called flow ends it at a result node or filters it out. */
export class LinkCallWatcher extends NodeWatcher {
  private readonly givenUp = new WeakSet<object>();

  /** A call that ends the flow, has failed or must wait sends nothing back. The timeout that follows is no failure of its own. */
  override error(error: unknown, given: unknown, original: () => void): void {
    const carrier = isObject(given) ? carrierOf(given) : undefined;
    if (!carrier || !this.givenUp.has(carrier)) super.error(error, given, original);
  }

  protected override begin(msg: Message): Invocation | undefined {
    const invocation = super.begin(msg);
    if (!invocation) return undefined;
    const caller: LinkCall = {
      outer: invocation.state.caller,
      node: this.node.id,
      cancel: (isByCall) => {
        caller.outer?.cancel(isByCall);
        if (isByCall) this.givenUp.add(invocation);
        if (!invocation.open) return;
        this.release(invocation);
        invocation.state = UNTRACKED;
      },
    };
    invocation.state = { ...invocation.state, caller };
    return invocation;
  }

  override outgoing(state: MessageState): MessageState {
    return { ...state, caller: state.caller?.outer };
  }
}
