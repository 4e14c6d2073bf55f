// What the answer to a check says of a write.
import type { CallRequest } from '../../lib/calls/exchange';
import type { ReadReply } from '../../lib/calls/reply';
import { Call } from '../../lib/calls/request';
import { hitsOf } from '../../lib/document/fields/field';
import { textOf } from '../../lib/document/values/text';
import { isJsonObject } from '../../lib/model/objects';
import { problem } from '../../lib/model/problems/problem';
import type { NodeName } from '../../lib/model/work/attempts';
import { replyIn } from '../runtime/replies/reply-rules';
import { isEmptyList } from '../runtime/tracking/failures/call-facts';
import { failureAt, type Failure } from '../runtime/tracking/failures/failure';
import { quote, replyText } from '../runtime/tracking/failures/reply';
import { failureIn } from './judge';

const COUNT = /(?:count|total|size|length|hits|found|exists|anzahl)\W*$/i;

const isNo = (value: unknown): boolean => value === false || value === 'false';
const isNone = (name: string, value: unknown): boolean => COUNT.test(name) && (isNo(value) || textOf(value) === '0');

/** Whether it has a part that a search which has found nothing would have. */
function looksEmpty(value: unknown, depth = 2): boolean {
  if (!isJsonObject(value)) return Array.isArray(value) && value.length === 0;
  return depth > 0 && Object.entries(value).some(([name, each]) => isNone(name, each) || looksEmpty(each, depth - 1));
}

function hasItems(value: unknown, depth = 2): boolean {
  if (!isJsonObject(value)) return Array.isArray(value) && value.some(isJsonObject);
  return depth > 0 && Object.values(value).some((each) => hasItems(each, depth - 1));
}

/** Without a field, only a reply that leaves no doubt counts. Undefined for any other. */
function findingInWhole({ status, payload }: ReadReply, { path }: CallRequest): boolean | undefined {
  if (status === 204 || payload === null || isNo(payload) || payload === 0 || isEmptyList(payload)) return false;
  if (isJsonObject(payload)) return Object.values(payload).some(Boolean) && !looksEmpty(payload) ? true : undefined;
  if (typeof payload !== 'string') return true;
  // A search wraps what it finds, or does not find, in something that only its field can tell apart.
  return !path.includes('?') && /^[^<]|[^>\s]\s*</.test(payload.trim()) ? true : undefined;
}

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
  if (!checkField)
    return findingInWhole(read, request) ?? failureAt(node, 'clarify', problem('flow', 'check-needs-field'));
  const subject = replyIn(reply);
  // A field finds nothing in a reply of another format, which says nothing about the write.
  const format = checkField.syntax.form === 'search' ? 'xml' : checkField.syntax.form === 'path' ? 'json' : undefined;
  if (format && payload !== '' && subject.document.kind !== format)
    return failureAt(
      node,
      'retry',
      problem('target', 'reply-other-format', { format: format.toUpperCase() }, quote(replyText(payload))),
    );
  const hits = hitsOf(checkField.locate(subject));
  // A search has found something, in which the field does not occur: it may be misspelt.
  if (hits.length === 0 && request.path.includes('?') && hasItems(payload) && !looksEmpty(payload))
    return failureAt(node, 'clarify', problem('flow', 'check-needs-field'));
  return hits.some((hit) => hit !== null && hit !== '' && !isNo(hit) && !isNone(checkField.text, hit));
}
