// What is wrong with a call's settings, as they are saved or as they are being typed.
import { CHOICES, isBlank, isOneOf } from '../../../lib/model/config/node-settings';
import { connectionLabel } from '../../connection/editor/node';
import { wiresFrom } from '../../editor/canvas/graph';
import { RED } from '../../editor/red';
import { replyFieldProblem } from '../../editor/reply-rules/validation';
import { formText } from '../../editor/texts';
import { finding, type Finding } from '../../editor/validation/findings';
import { isFromEnvironment, isGiven } from '../../editor/validation/validators';
import { connectionOf, effectOf, statusesOf, text, type CallNode } from './node';
import { hasPlaceholder, placeholderFindings } from './placeholders';

const RESERVED = /^(?:dispatch|_msgid|statusCode|replyHeaders|parts|req|res)(?:$|[.[])/;

function connectionProblem(call: CallNode): string | undefined {
  if (isFromEnvironment(call.connection)) return undefined;
  const connection = connectionOf(call);
  if (!connection) return text('connection.missing');
  const name = connectionLabel(connection);
  if (connection.d) return text('connection.disabled', { name });
  return connection.valid === false ? text('connection.invalid', { name }) : undefined;
}

function choiceFindings(call: CallNode, name: 'method' | 'effect'): Finding[] {
  const isWrong = isGiven(call[name]) && !isOneOf(CHOICES[name], String(call[name]));
  const words = { label: text(`${name}.label`), choices: CHOICES[name].join(', ') };
  return finding(name, isWrong && formText('notChoice', words));
}

const pathFindings = (about: 'path' | 'check', path = ''): Finding[] =>
  /^\s*(?:[a-z]+:)?\/\//i.test(path) ? finding(about, text('path.isUrl')) : placeholderFindings(about, path);

function propertyProblem(name: 'body' | 'into', given = ''): string | undefined {
  if (!isGiven(given)) return undefined;
  const value = given.trim();
  if (value.startsWith('msg.')) return text('property.prefixed', { meant: value.slice('msg.'.length) });
  if (RED.utils.validatePropertyExpression(value) !== true) return text('property.invalid', { value });
  return name === 'into' && RESERVED.test(value) ? text('property.reserved', { value }) : undefined;
}

function checkDoubt(call: CallNode): string | undefined {
  const { check = '', checkField } = call;
  const effect = effectOf(call);
  if (isBlank(check)) return undefined;
  if (effect && effect !== 'once') return text(`check.needless.${effect}`);
  if (isFromEnvironment(check)) return undefined;
  if (!hasPlaceholder(check)) return text('check.constant');
  return check.includes('?') && isBlank(checkField) ? text('check.search') : undefined;
}

function expectFindings(call: CallNode): Finding[] {
  if (isFromEnvironment(call.expect)) return [];
  if (isGiven(call.expect) && !Array.isArray(call.expect)) return finding('expect', text('expect.notList'));
  const statuses = statusesOf(call).map(String);
  const value = statuses.find((status) => !/^[2-5]\d\d$/.test(status));
  if (value !== undefined) return finding('expect', text('expect.invalid', { value }));
  return finding('expect', statuses.length > 0 && wiresFrom(call, 1).length === 0 && text('expect.unwired'), 'warning');
}

export const findingsOf = (call: CallNode): Finding[] => [
  ...finding('connection', connectionProblem(call)),
  ...choiceFindings(call, 'method'),
  ...pathFindings('path', call.path),
  ...finding('body', propertyProblem('body', call.body)),
  ...choiceFindings(call, 'effect'),
  ...pathFindings('check', call.check),
  ...finding('check', checkDoubt(call), 'warning'),
  ...finding('checkField', replyFieldProblem(call.checkField)),
  ...finding('checkField', !isBlank(call.checkField) && isBlank(call.check) && text('checkField.alone'), 'warning'),
  ...finding('into', propertyProblem('into', call.into)),
  ...expectFindings(call),
];
