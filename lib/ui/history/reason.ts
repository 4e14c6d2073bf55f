import type { OperationView } from '../../model/views';
import { isFinished } from '../../model/work';
import type { Words } from '../words/words';

const REASONS = [
  'closed',
  'reprocessed',
  'condition',
  'unchanged',
  'duplicate',
  'superseded',
  'stale',
  'cancelled',
] as const;

/** Built-in reasons are translated. One that a flow gave is shown as it is. */
export function reasonOf({ status, reason }: OperationView, t: Words['t']): string {
  // Until an operation has ended, its reason is an error code, which means nothing to a clerk.
  if (!isFinished(status)) return '';
  const known = REASONS.find((candidate) => candidate === reason);
  return known ? t(`reason.${known}`) : (reason ?? '');
}
