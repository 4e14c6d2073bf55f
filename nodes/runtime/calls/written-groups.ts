// An operation's messages that have been written in a batch stay out of later batches. They go on as a batch of their
// own, whose write is then answered from the record.
import { countOccurrence } from '../../../lib/model/protocol/arrivals';
import type { Group } from '../../../lib/model/work/writes';
import { attemptsOf, type MessageState } from '../tracking/message-state';
import { AttemptTrace } from '../tracking/traces/attempt-trace';
import { Invocation } from '../tracking/watchers/invocation';
import { Wiring } from '../wiring/wiring';
import { itemOf, shortHash } from './write-names';

/** How often a group that lacks messages looks whether any can still come, in milliseconds. */
const POLL = 20;

interface Regrouped {
  group: Group;
  invocations: Invocation[];
}

/** One attempt at one node. */
interface Gathering {
  counts: Map<string, number>;
  /** By the name of each message that has been in a batch. Null if that batch may be sent again. */
  byMember: Map<string, Regrouped | null>;
  /** After an edit or a change of the flow, a message that is not known may be one that was written. */
  edited: Regrouped | undefined;
}

function gatheringOf({ attempt: { writes, claim } }: AttemptTrace, node: string, wiring: Wiring): Gathering {
  const gathering: Gathering = { counts: new Map(), byMember: new Map(), edited: undefined };
  const groups = new Map<string, Regrouped>();
  for (const { status, state } of writes.unmatched(() => true)) {
    const group = state.batch?.group;
    const isWritten = status !== 'failed' || state.needsCheck;
    // The node has been put before a call that has written this record alone.
    if (!group && isWritten && wiring.liesOnlyPast(claim.route, state.node.id, node))
      gathering.edited ??= { group: { id: state.digest, node, members: [] }, invocations: [] };
    // After a move, this node stands for the one that has made the batch.
    if (!group || (group.node !== node && wiring.isBehind(claim.route, group.node))) continue;
    const regrouped = isWritten ? (groups.get(group.id) ?? { group, invocations: [] }) : null;
    if (regrouped) groups.set(group.id, regrouped);
    if (regrouped && (state.isKept || state.madeBefore?.startsWith('edit'))) gathering.edited ??= regrouped;
    for (const member of group.members) gathering.byMember.set(member, gathering.byMember.get(member) ?? regrouped);
  }
  return gathering;
}

/** For one Join or Batch node. */
export class WrittenGroups {
  private readonly gatherings = new WeakMap<AttemptTrace, Gathering>();
  private readonly members = new WeakMap<Invocation, string>();

  constructor(
    private readonly node: string,
    private readonly wiring: () => Wiring,
    /** Sends what the node would make of these messages. */
    private readonly send: (invocations: Invocation[], group: Group) => void,
  ) {}

  /** What its message is known by among those of its attempt. */
  memberOf(invocation: Invocation): string {
    return this.members.get(invocation) ?? '';
  }

  /** Returns whether it keeps the message, which the node must then not get. */
  takes(invocation: Invocation): boolean {
    const [trace, other] = attemptsOf(invocation.state);
    if (!trace || other) return false;
    const gathering = this.gatherings.get(trace) ?? gatheringOf(trace, this.node, this.wiring());
    this.gatherings.set(trace, gathering);
    const item = itemOf(invocation.state, trace, this.node, this.wiring());
    const member = shortHash(`${countOccurrence(gathering.counts, item)} ${item}`);
    this.members.set(invocation, member);
    const regrouped = gathering.byMember.has(member) ? gathering.byMember.get(member) : gathering.edited;
    if (!regrouped) return false;
    const { group, invocations } = regrouped;
    invocation.setWaiting(true);
    const count = invocations.push(invocation);
    if (count === group.members.length && !gathering.edited) this.send(invocations.splice(0), group);
    else if (count === 1) this.sendAtRest(trace, regrouped);
    return true;
  }

  private sendAtRest(trace: AttemptTrace, regrouped: Regrouped): void {
    setTimeout(() => {
      const { invocations, group } = regrouped;
      if (invocations.length === 0 || trace.hasEnded) return;
      if (trace.isBusy) this.sendAtRest(trace, regrouped);
      else this.send(invocations.splice(0), group);
    }, POLL).unref();
  }
}

/** For each attempt, the messages of its own among these. */
export function groupsOf(node: string, joined: { state: MessageState; member: string }[]): MessageState['groups'] {
  const groups = new Map<object, Group>();
  for (const { state, member } of joined) {
    for (const trace of attemptsOf(state)) {
      const group = groups.get(trace) ?? { id: '', node, members: [] };
      group.members.push(member);
      groups.set(trace, group);
    }
  }
  for (const group of groups.values()) group.id = shortHash(group.members.sort().join());
  return groups.size > 0 ? groups : undefined;
}
