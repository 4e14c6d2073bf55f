// What is wrong with the rows under Remember.
import { IN_REPLY, isRowList, rememberRows, type RememberRow } from '../../../lib/model/work/remember';
import { isTableName, LONGEST_TABLE_NAME } from '../../../lib/model/work/tables';
import { checkReplyField } from '../../runtime/replies/reply-field';
import { textsOf } from '../texts';
import { errorsIn, finding, type Finding } from '../validation/findings';
import { hasPlaceholder, placeholderFindings } from '../validation/placeholders';
import { fieldProblem, nodeValidator } from '../validation/validators';

export const text = textsOf('dispatch-result');

/** A Node-RED user first writes a property of the message, such as `reply.id` or `payload.id`. */
function meantField(field: string): string | undefined {
  return /^(?:msg\.)?reply\./.test(field)
    ? field.replace(/^(?:msg\.)?reply\./, IN_REPLY)
    : checkReplyField(field)?.params?.meant?.toString();
}

function fieldFindings(written: string): Finding[] {
  const field = written.startsWith(IN_REPLY) ? written.slice(IN_REPLY.length) : written;
  if (hasPlaceholder(field)) return placeholderFindings('remember', field);
  const meant = meantField(written);
  return [
    ...finding('remember', written && (field ? fieldProblem(field) : text('remember.incomplete'))),
    ...finding('remember', meant && text('remember.meant', { typed: written, meant }), 'warning'),
  ];
}

export function findingsIn({ table, key, value }: RememberRow): Finding[] {
  return [
    ...finding('remember', !(table && key && value) && text('remember.incomplete')),
    ...finding('remember', table && !isTableName(table) && text('remember.longName', { limit: LONGEST_TABLE_NAME })),
    ...[key, value].flatMap(fieldFindings),
  ];
}

export const rememberProblems = (saved: unknown): string[] =>
  isRowList(saved) ? errorsIn(rememberRows(saved).flatMap(findingsIn)) : [text('remember.incomplete')];

export const validRemember = nodeValidator((node: object) =>
  rememberProblems((node as { remember?: unknown }).remember),
);
