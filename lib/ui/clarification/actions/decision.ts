import type { CaseView } from '../../../model/api/views';

/** How the case of a wait has ended, unless by Reprocess. That does not say that its record is through. */
export function decisionOf({
  error,
  status,
  reprocessedAs,
  skipped,
}: CaseView): 'approved' | 'rejected' | 'signalled' | 'entered' | undefined {
  if (reprocessedAs !== null || skipped !== null) return undefined;
  if (error.code === 'signal-timeout') return status === 'resolved' ? 'signalled' : undefined;
  if (error.code === 'entry-missing') return status === 'resolved' ? 'entered' : undefined;
  if (error.code !== 'approval') return undefined;
  return status === 'resolved' ? 'approved' : status === 'closed' ? 'rejected' : undefined;
}
