// A field is read inside the reply. One written as a message property, as in a Switch, would silently never match.
// The editor form bundles this file.
import { problem, type Problem } from '../../../lib/model/problems/problem';

/** The field that reads what Node-RED calls `property`. */
function fieldFor(property: string): string {
  if (property.startsWith('payload.')) return property.slice('payload.'.length);
  if (/^payload(?:\[|$)/.test(property)) return property.replace('payload', '$');
  const header = /^headers(?:\.|\[['"])([\w-]+)/.exec(property)?.[1];
  return header ? `header:${header}` : `msg:${property}`;
}

/** Returns a problem that offers both readings, if the field may mean a property of the message or of the reply. */
export function checkReplyField(given: unknown): Problem | undefined {
  const field = typeof given === 'string' ? given.trim() : '';
  if (!/^(?:msg\.|(?:payload|headers|rc)[.[]|(?:payload|statusCode|responseUrl|rc)$)/.test(field)) return undefined;
  return problem('flow', 'reply-field-ambiguous', { field, meant: fieldFor(field.replace(/^msg\./, '')) });
}
