// Mistakes in a text with placeholders, and what looks like one.
import { finding, type Finding } from './findings';
import { fieldProblem, isGiven } from './validators';
import { checkReplyField } from '../../runtime/replies/reply-field';
import { textsOf } from '../texts';

const text = textsOf('dispatch-call');
const PLACEHOLDER = /\{\{(.*?)\}\}/g;

export const hasPlaceholder = (template: string): boolean => template.includes('{{');

/** HTTP Request's placeholders name properties of the message, so that is how a Node-RED user first writes one. */
function meantField(field: string): string | undefined {
  if (/^reply(?:Headers)?[.[]/.test(field)) return `msg:${field}`;
  return checkReplyField(field)?.params?.meant?.toString();
}

function fieldFindings(about: string, field: string): Finding[] {
  const problem = field ? fieldProblem(field) : text('placeholder.empty');
  if (problem) return finding(about, problem);
  const meant = meantField(field);
  const doubt = meant && text('placeholder.property', { typed: `{{${field}}}`, meant: `{{${meant}}}` });
  return finding(about, doubt, 'warning');
}

export function placeholderFindings(about: string, template: string): Finding[] {
  if (!isGiven(template)) return [];
  const fixed = template.replace(PLACEHOLDER, '');
  if (/\{\{\{/.test(template) || hasPlaceholder(fixed) || /^[^{]*\{?[\w.:$]*\}\}/.test(fixed))
    return finding(about, text('placeholder.unclosed'));
  const single = /(?<!\$)\{[\w.:$-]+\}/.exec(fixed)?.[0];
  return [
    ...[...template.matchAll(PLACEHOLDER)].flatMap(([, field = '']) => fieldFindings(about, field.trim())),
    ...finding(about, single && text('placeholder.single', { typed: single, meant: `{${single}}` }), 'warning'),
  ];
}
