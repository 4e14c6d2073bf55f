// What the answer to a check says of a write.
import type { CallRequest } from '../../lib/calls/exchange';
import type { ReadReply } from '../../lib/calls/reply';
import { Call } from '../../lib/calls/request';
import { hitsOf } from '../../lib/document/fields/field';
import { problem } from '../../lib/model/problems/problem';
import type { NodeName } from '../../lib/model/work/attempts';
import { replyIn } from '../runtime/replies/reply-rules';
import { isEmptyList } from '../runtime/tracking/failures/call-facts';
import { failureAt, type Failure } from '../runtime/tracking/failures/failure';
import { quote, replyText } from '../runtime/tracking/failures/reply';
import { failureIn } from './judge';

const hasValue = (hit: unknown): boolean => hit !== null && hit !== '' && hit !== false;

/** Returns whether the write has arrived, or why the answer does not tell. */
export function findingOf(
  node: NodeName,
  { checkField }: Call,
  request: CallRequest,
  read: ReadReply,
): boolean | Failure {
  const { status, headers, payload } = read;
  if (status === 404) return false;
  const reply = { statusCode: status, headers, payload };
  const failure = failureIn(node, request, read, reply);
  if (failure) return failure;
  if (!checkField) return status !== 204 && payload !== null && !isEmptyList(payload);
  const subject = replyIn(reply);
  // A field finds nothing in a reply of another format, which says nothing about the write.
  const format = checkField.syntax.form === 'search' ? 'xml' : checkField.syntax.form === 'path' ? 'json' : undefined;
  if (format && payload !== '' && subject.document.kind !== format)
    return failureAt(
      node,
      'retry',
      problem('target', 'reply-other-format', { format: format.toUpperCase() }, quote(replyText(payload))),
    );
  return hitsOf(checkField.locate(subject)).some(hasValue);
}
