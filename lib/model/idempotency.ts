import { hash } from 'node:crypto';
import type { Claim } from './batch';
import { detailOf, type Operation } from './work';

/** An idempotency key that is the same for the same text. It has the form of a UUID, which some targets ask for. */
export const derivedKey = (text: string): string =>
  hash('sha256', text).replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, '$1-$2-4$3-8$4-$5');

export function stepOfClaim(operation: Operation): Claim['step'] {
  const { checkpoint, steps } = detailOf(operation);
  if (!checkpoint) return undefined;
  const { id, name, after, approval } = checkpoint;
  const { visits: visit = 1, round = 0 } = steps?.[id] ?? {};
  const idempotencyKey = derivedKey([operation.idempotencyKey, id, visit, round].join());
  return { id, name, after, approval, visit, idempotencyKey };
}

/** What `msg.dispatch` says of an attempt. Each step counts its attempts anew, and has a key of its own. */
export function labelOfClaim({ operation, attempt, key, idempotencyKey, step }: Claim): {
  operation: number;
  attempt: number;
  key: string | null;
  idempotencyKey: string;
} {
  return {
    operation,
    attempt: attempt - (step?.after ?? 0),
    key,
    idempotencyKey: step?.idempotencyKey ?? idempotencyKey,
  };
}
