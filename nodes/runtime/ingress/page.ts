// A run's page arrives at a dispatch or route.
import { readContentType } from '../../../lib/document/formats/content-type';
import { isObject } from '../../../lib/model/objects';
import { problem } from '../../../lib/model/problems/problem';
import type { FlowNode, Message } from '../node-red';
import type { Runtime } from '../runtime';
import { failureAt } from '../tracking/failures/failure';
import { failureShownBy } from '../tracking/failures/table';
import { isEndOfCsv, stateOf } from '../tracking/message-state';
import { PageTrace } from '../tracking/traces/page-trace';
import { incomingOf } from './message';

/** The content type of the reply whose bytes the payload is, if that names their character set. */
function typeOfReply({ payload, headers, statusCode }: Message): string | undefined {
  const type = Buffer.isBuffer(payload) && statusCode !== undefined && isObject(headers) && headers['content-type'];
  return typeof type === 'string' && readContentType(type).charset ? type : undefined;
}

/** Read alone, each line of a CSV would be a header without records. */
const isLine = ({ parts, payload }: Message): boolean =>
  isObject(parts) && parts.ch === '\n' && typeof payload === 'string' && !payload.includes('\n');

async function store(runtime: Runtime, node: FlowNode, trace: PageTrace, msg: Message, isPart: boolean): Promise<void> {
  const { page } = trace;
  const isCsv = runtime.engine.routes.get(node.id)?.planner.intake.format === 'csv';
  const failure =
    isCsv && isLine(msg) ? failureAt(node, 'failed', problem('flow', 'csv-by-lines')) : failureShownBy(msg);
  if (failure) return trace.fail(failure);
  page.next ||= msg.nextPage;
  if (!isEndOfCsv(msg)) {
    const incoming = incomingOf(msg, runtime.maxMessageBytes);
    incoming.record.contentType ??= typeOfReply(msg);
    await page.store(incoming, isPart);
  }
  trace.stored();
}

/** Returns nothing unless the message is a page of this node's run. A trigger makes a run for each node that it feeds. */
export function receivePage(runtime: Runtime, node: FlowNode, msg: Message): Promise<void> | undefined {
  const state = stateOf(msg);
  const trace = state?.traces.find((each) => each instanceof PageTrace && each.page.run.route === node.id);
  if (!state || !(trace instanceof PageTrace)) return undefined;
  state.caller?.cancel();
  return store(runtime, node, trace, msg, state.position !== '');
}
