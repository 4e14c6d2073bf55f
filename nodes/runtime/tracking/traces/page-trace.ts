import { problem } from '../../../../lib/model/problems/problem';
import { isSuccess, type NodeName, type Result } from '../../../../lib/model/work/attempts';
import type { PageRequest } from '../../../../lib/runs/page-request';
import { errorInReply } from '../../../../lib/runs/source-error';
import type { Message } from '../../node-red';
import type { Failure } from '../failures/failure';
import { Trace } from './trace';

const NO_CONTENT = 204;
const NOT_MODIFIED = 304;
const PARSERS = new Set(['json', 'xml', 'yaml', 'csv']);

/** A trigger's request for one page. Its only successful end is the run's own route. */
export class PageTrace extends Trace {
  private reachedResultNode = false;

  constructor(readonly page: PageRequest) {
    super();
  }

  get obsolete(): boolean {
    return this.page.failed;
  }

  /** An answer without content is an empty page, although a parser behind it may stumble over that. */
  override fail(failure: Failure): void {
    const { reply, node } = failure.result;
    const isNotModified = reply?.status === NOT_MODIFIED;
    this.page.notModified ||= isNotModified;
    const status = node && PARSERS.has(node.type) ? this.activity.snapshot(true).calls?.at(-1)?.status : undefined;
    super.fail(failure);
    if (!isNotModified && status !== NO_CONTENT && status !== NOT_MODIFIED) return;
    this.overrule(failure);
    this.stored();
  }

  override replied(payload: unknown, expectsJson: boolean): void {
    this.page.sourceError ??= errorInReply(payload, expectsJson);
  }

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
    if (!isPart && node.type !== 'split' && node.type !== 'csv') return super.filtered(node, isPart, msg);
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
