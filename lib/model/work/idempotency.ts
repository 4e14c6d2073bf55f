import { hash } from 'node:crypto';
import type { Claim } from '../protocol/commit';
import { detailOf, type Operation } from './operations';
import { kindOf } from './steps';

/** An idempotency key that is the same for the same text. It has the form of a UUID, which some targets ask for. */
export function derivedKey(text: string): string {
  const hex = hash('sha256', text);
  return `${hex.slice(0, 8)}-${hex.slice(8, 12)}-4${hex.slice(13, 16)}-8${hex.slice(17, 20)}-${hex.slice(20, 32)}`;
}

export function stepOfClaim(operation: Operation): Claim['step'] {
  const { checkpoint, steps } = detailOf(operation);
  if (!checkpoint) return undefined;
  const { id, name, after, approval, keyOf } = checkpoint;
  const { formerId, round = 0 } = (keyOf && steps?.[keyOf.step]) ?? {};
  const idempotencyKey = keyOf
    ? derivedKey([operation.idempotencyKey, formerId ?? keyOf.step, keyOf.visit, round].join())
    : operation.idempotencyKey;
  return { id, name, kind: kindOf(checkpoint), after, approval, visit: steps?.[id]?.visits ?? 1, idempotencyKey };
}

/** What `msg.dispatch` says of an attempt. Each step counts its attempts anew, and has a key of its own. */
export function labelOfClaim({ operation, attempt, key, spelling, idempotencyKey, step }: Claim): {
  operation: number;
  attempt: number;
  key: string | null;
  idempotencyKey: string;
} {
  return {
    operation,
    attempt: attempt - (step?.after ?? 0),
    key: spelling ?? key,
    idempotencyKey: step?.idempotencyKey ?? idempotencyKey,
  };
}
