import type { Operation } from '../../model/work/operations';

/** False for an attempt that has ended, or that another instance has taken over. */
export const isAttemptUnderWay = (operation: Operation | undefined, attempt: number): boolean =>
  operation?.status === 'running' && operation.attempts === attempt;
