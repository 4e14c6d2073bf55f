import { encode } from '../store/encoding';

const MOST_WORDS = 200;

const wordsIn = (payload: unknown): string[] => encode(payload ?? '').match(/[\p{L}\p{N}]+/gu) ?? [];

/** The words that a payload has fewer of after an edit. Undefined if they are too many to look for. */
export function wordsRemoved(before: unknown, after: unknown): string[] | undefined {
  const surplus = new Map<string, number>();
  for (const word of wordsIn(before)) surplus.set(word, (surplus.get(word) ?? 0) + 1);
  for (const word of wordsIn(after)) surplus.set(word, (surplus.get(word) ?? 0) - 1);
  const removed = [...surplus].flatMap(([word, count]) => (count > 0 ? word : []));
  return removed.length > MOST_WORDS ? undefined : removed;
}
