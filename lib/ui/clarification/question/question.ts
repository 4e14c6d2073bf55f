import type { CaseDetailView, CaseView, WriteView } from '../../../model/api/views';

/**
 * What a case asks about a call: it got no answer; the record was `edited` since; a retry has `changed` it; or the
 * edited record has `dropped` it.
 */
export type Question = 'unknown' | 'edited' | 'changed' | 'dropped';

/** `confirm` goes on without the call, and `reprocess` sends it. */
export const ANSWERS = ['confirm', 'reprocess'] as const;
export type Answer = (typeof ANSWERS)[number];

export function questionFor(code: string, call: CaseView['call']): Exclude<Question, 'dropped'> | undefined {
  if (!call) return undefined;
  if (code === 'sent-before-edit') return 'edited';
  return code === 'request-changed' ? 'changed' : 'unknown';
}

export const askedWrite = ({ call, writes }: CaseDetailView): WriteView | undefined =>
  writes.find(({ id }) => id === call?.write);

export function questionOf(detail: CaseDetailView): Question | undefined {
  const question = questionFor(detail.error.code, detail.call);
  const write = askedWrite(detail);
  return question === 'edited' && write?.request && !write.wanted ? 'dropped' : question;
}

/** The connection's name, or else the host that was called. */
export function targetOf(detail: CaseDetailView): string | undefined {
  return detail.call?.target || URL.parse(askedWrite(detail)?.request?.url ?? '')?.host || undefined;
}
