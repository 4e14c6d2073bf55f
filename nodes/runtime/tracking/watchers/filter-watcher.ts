import type { Invocation } from './invocation';
import { NodeWatcher } from './node-watcher';

interface FilterInternals {
  func: string;
  previous: Record<string, unknown>;
  septopics: boolean;
  topi: string;
}

/** A Filter remembers what it has let through. If that attempt fails, it must forget, or it would drop the retry. */
export class FilterWatcher extends NodeWatcher {
  protected override afterReturn(invocation: Invocation): void {
    const filter = this.node as unknown as FilterInternals;
    const topic = ((filter.septopics && this.valueAt(invocation.msg, filter.topi)) || '_no_topic') as string;
    const forget = (): void => {
      // In the mode that ignores a topic's first value, it needs one that equals nothing.
      if (filter.func === 'rbei') filter.previous[topic] = NaN;
      else delete filter.previous[topic];
    };
    if (invocation.sent) for (const trace of invocation.state.traces) trace.undoOnFailure(forget);
    super.afterReturn(invocation);
  }
}
