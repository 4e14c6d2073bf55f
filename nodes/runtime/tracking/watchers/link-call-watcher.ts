import type { Message } from '../../node-red';
import { UNTRACKED, type LinkCall, type MessageState } from '../message-state';
import type { Hold } from './hold';
import { NodeWatcher } from './node-watcher';

/** A Link Call waits for its message to return, unless the called flow ends it at a result node or filters it out. */
export class LinkCallWatcher extends NodeWatcher {
  protected override begin(msg: Message): Hold | undefined {
    const hold = super.begin(msg);
    if (!hold) return undefined;
    const caller: LinkCall = {
      outer: hold.state.caller,
      node: this.node.id,
      cancel: () => {
        caller.outer?.cancel();
        if (!hold.open) return;
        this.release(hold);
        hold.state = UNTRACKED;
      },
    };
    hold.state = { ...hold.state, caller };
    return hold;
  }

  override outgoing(state: MessageState): MessageState {
    return { ...state, caller: state.caller?.outer };
  }
}
