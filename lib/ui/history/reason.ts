import type { OperationView } from '../../model/views';
import type { Words } from '../words/words';

const REASONS = ['closed', 'reprocessed', 'condition', 'unchanged', 'duplicate', 'superseded', 'cancelled'] as const;

/** The product's own reasons are put into words. One that a flow gave is shown as it is. */
export function reasonOf({ reason }: OperationView, t: Words['t']): string {
  const known = REASONS.find((candidate) => candidate === reason);
  return known ? t(`reason.${known}`) : (reason ?? '');
}
