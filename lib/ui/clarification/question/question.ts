import type { CaseView } from '../../../model/api/views';

/**
 * What a case asks about a call: it got no answer; the record was `edited` since; a retry has `changed` it; or the
 * edited record has `dropped` it.
 */
export type Question = 'unknown' | 'edited' | 'changed' | 'dropped';

/** `confirm` goes on without the call, and `reprocess` sends it. */
export const ANSWERS = ['confirm', 'reprocess'] as const;
export type Answer = (typeof ANSWERS)[number];

export function questionFor(code: string, call: CaseView['call']): Question | undefined {
  if (!call) return undefined;
  if (code === 'sent-before-edit') return call.dropped ? 'dropped' : 'edited';
  return code === 'request-changed' ? 'changed' : 'unknown';
}

export const questionOf = ({ error, call }: CaseView): Question | undefined => questionFor(error.code, call);

/** What a person has said by confirming a case with this code. */
export const confirmationOf = (code: string): 'confirmed' | 'kept' =>
  code === 'sent-before-edit' || code === 'request-changed' ? 'kept' : 'confirmed';
