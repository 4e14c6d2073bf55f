import { problem } from '../../../lib/model/problem';
import type { NodeName, Result } from '../../../lib/model/work';
import type { PageRequest } from '../../../lib/runs/page-request';
import type { Message } from '../node-red';
import { isSuccess, Trace } from './trace';

/** A trigger's request for one page. Its only successful end is the run's own route. */
export class PageTrace extends Trace {
  private reachedResultNode = false;

  constructor(readonly page: PageRequest) {
    super();
  }

  readonly obsolete = false;

  /** A result node can make a side branch optional, but it stores no records. */
  override reach(result: Result): void {
    if (isSuccess(result)) this.reachedResultNode = true;
    else super.reach(result);
  }

  override stored(): void {
    super.reach({ outcome: 'completed' });
  }

  /** An empty list, or a list whose records are all filtered out, is a page without records. */
  override filtered(node: NodeName, isPart: boolean, msg: Message): void {
    if (!isPart && node.type !== 'split') return super.filtered(node, isPart, msg);
    this.page.next ||= msg.nextPage;
    this.stored();
  }

  protected override resultWithoutEnd(): Result | undefined {
    const misrouted = this.reachedResultNode && !this.deferredBy;
    return misrouted
      ? { outcome: 'failed', problem: problem('flow', 'source-ended-at-result') }
      : super.resultWithoutEnd();
  }

  protected conclude(result: Result): void {
    this.page.end(result, () => this.activity.secrets());
    this.cleanUp(result);
  }
}
