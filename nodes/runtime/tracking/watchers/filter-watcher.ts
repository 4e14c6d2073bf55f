import type { Message } from '../../node-red';
import type { Hold } from './hold';
import { NodeWatcher } from './node-watcher';
import { propertyAt } from './watched-node';

interface FilterInternals {
  previous: Record<string, unknown>;
  septopics: boolean;
  topi: string;
}

/** A Filter remembers what it has let through. If that attempt fails, it must forget, or it would drop the retry. */
export class FilterWatcher extends NodeWatcher {
  protected override run(hold: Hold | null, handle: () => void): void {
    if (!hold) return handle();
    const filter = this.node as unknown as FilterInternals;
    const topic = this.topicOf(hold.msg, filter);
    const before = filter.previous[topic];
    handle();
    const after = filter.previous[topic];
    const forget = (): void => {
      if (filter.previous[topic] !== after) return;
      if (before === undefined) delete filter.previous[topic];
      else filter.previous[topic] = before;
    };
    if (hold.sent) for (const trace of hold.state.traces) trace.undoOnFailure(forget);
  }

  private topicOf(msg: Message, { septopics, topi }: FilterInternals): string {
    return ((septopics && propertyAt(msg, topi)) || '_no_topic') as string;
  }
}
