import type { Message } from '../../node-red';
import { UNTRACKED, type LinkCall, type MessageState } from '../message-state';
import type { Invocation } from './invocation';
import { NodeWatcher } from './node-watcher';

/** A Link Call waits for its message to return, unless the called flow ends it at a result node or filters it out. */
export class LinkCallWatcher extends NodeWatcher {
  protected override begin(msg: Message): Invocation | undefined {
    const invocation = super.begin(msg);
    if (!invocation) return undefined;
    const caller: LinkCall = {
      outer: invocation.state.caller,
      node: this.node.id,
      cancel: () => {
        caller.outer?.cancel();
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
