import type { Group } from '../../../../lib/model/work/writes';
import { WrittenGroups } from '../../calls/written-groups';
import { Invocation } from './invocation';
import { NodeWatcher } from './node-watcher';

/** Node-RED's Batch node makes a sequence, of which a later Join makes one message. */
export class BatchWatcher extends NodeWatcher {
  private readonly written = new WrittenGroups(this.node.id, this.wiring, (invocations, group) =>
    this.sendAlone(invocations, group),
  );

  protected override run(invocation: Invocation | null, handle: () => void): void {
    if (invocation && this.written.takes(invocation)) return;
    if (invocation) this.noteMember(invocation);
    handle();
  }

  private noteMember(invocation: Invocation, group?: Group): void {
    const { state } = invocation;
    const batched = { node: this.node.id, member: this.written.memberOf(invocation), position: state.position, group };
    invocation.state = { ...state, batched };
  }

  private sendAlone(invocations: Invocation[], group: Group): void {
    const id = this.util.generateId();
    for (const [index, invocation] of invocations.entries()) {
      this.noteMember(invocation, group);
      this.node.send(Object.assign(invocation.msg, { parts: { id, index, count: invocations.length } }));
    }
  }
}
