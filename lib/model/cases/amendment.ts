// An amendment is an edit of the message at a record's last step. The record goes on from there.
import { detailOf, type Operation } from '../work/operations';
import type { Case } from './cases';

/** What has been approved, or is about to be, can be changed only by beginning again. */
export function isAmendable({ status, code }: Case, operation: Operation): boolean {
  const { checkpoint } = detailOf(operation);
  if (status !== 'open' || code === 'approval' || !checkpoint) return false;
  return !checkpoint.approval && checkpoint.wait?.kind !== 'approval';
}
