import type { Words } from '../../words/words';

const REASONS = ['condition', 'unchanged', 'duplicate', 'cancelled'] as const;

/** Why a reprocessed record was not sent. A reason that the flow gave is shown as it is. */
export function skipReason(reason: string, t: Words['t']): string {
  const known = REASONS.find((candidate) => candidate === reason);
  if (known) return t(`skipped.${known}`);
  return reason && t('skipped.because', { reason });
}
