import type { Message } from '../../node-red';
import { errorFailure } from '../failures/table';
import { partsOf, stateOf, UNTRACKED } from '../message-state';
import type { Hold } from './hold';
import { NodeWatcher } from './node-watcher';

/**
 * A Switch takes no `done`, and where nothing matches it sends an empty list, which names no message. But it works
 * through its messages in order, so that list is for the oldest. To know which that is, untracked ones are held too.
 */
export class SwitchWatcher extends NodeWatcher {
  /** A Switch that needs the length of a sequence puts its parts aside until it has them all. */
  private readonly sequences = new Map<unknown, { count?: number; holds: Hold[] }>();
  private readonly ready = new Set<Hold>();

  override warn(warning: unknown): void {
    // It only warns when its expression fails, and drops the message.
    const [oldest] = this.ready;
    oldest?.fail(errorFailure(warning, this.node));
    if (oldest) this.finish(oldest);
  }

  protected override begin(msg: Message): Hold {
    const parts = partsOf(msg) as { id?: unknown; index?: number; count?: number } | undefined;
    const putAside = this.traits.waits && parts?.id !== undefined && parts.index !== undefined;
    const hold = this.hold(msg, stateOf(msg) ?? UNTRACKED, putAside);
    if (!putAside) {
      this.ready.add(hold);
      return hold;
    }
    const sequence = this.sequences.get(parts.id) ?? { holds: [] };
    sequence.count = parts.count ?? sequence.count;
    this.sequences.set(parts.id, sequence);
    if (sequence.holds.push(hold) !== sequence.count) return hold;
    this.sequences.delete(parts.id);
    for (const part of sequence.holds) {
      part.setWaiting(false);
      this.ready.add(part);
    }
    return hold;
  }

  protected override holdFor(msg: Message): Hold | undefined {
    if (stateOf(msg)) return super.holdFor(msg);
    const [oldest] = this.ready;
    return oldest?.state.traces.length === 0 ? oldest : undefined;
  }

  protected override afterSend(holds: Set<Hold>, messages: Message[] | undefined): void {
    const [oldest] = this.ready;
    for (const hold of messages || !oldest ? holds : [oldest]) this.finish(hold);
  }

  protected override release(hold: Hold): void {
    this.ready.delete(hold);
    super.release(hold);
  }
}
