import type { Problem } from './problem';

export const BULK_ACTIONS = ['reprocess', 'close'] as const;
export const BULK_STATUSES = ['running', 'completed', 'halted'] as const;

/** One action on many cases. */
export interface Bulk {
  id: number;
  action: (typeof BULK_ACTIONS)[number];
  status: (typeof BULK_STATUSES)[number];
  total: number;
  /** Cases acted on so far. */
  done: number;
  /** Cases that were no longer open. */
  passed: number;
  /** Why it halted. */
  problem?: Problem;
  /** If it halted because a reprocessed case failed for the same cause again: the id of the new case. */
  returnedIn?: number;
  /** When its lease expires. Each save renews the lease, so an expired one means that its process has stopped. */
  aliveUntil: number;
}
