// What one of several messages is known by, so that a retry gives it the same idempotency key.
import { isObject } from '../../../../lib/model/objects';
import { encode } from '../../../../lib/store/encoding';
import type { AttemptTrace } from '../traces/attempt-trace';
import { digestOf } from './parts';

/** A time or a decimal is one word, so that a piece of it is not found by chance. */
const WORD = /[\p{L}\p{N}]+(?:[.-][\p{L}\p{N}]+|(?<=\d):\d+)*/gu;
const DEEPEST = 64;
/** As a Date, `toISOString` and `Date.now` write a time. */
const STAMP = /\b\d{4}-\d\d-\d\dT[\d:]{8}\.\d{3}Z|\b\d{13}\b/g;

const wordsIn = (text: string): string[] => text.match(WORD) ?? [];

const wordsOfRecords = new WeakMap<AttemptTrace, Set<string>>();

function valuesIn(content: unknown, depth = 0): string[] {
  if (!isObject(content)) return content === undefined ? [] : [String(content as string)];
  if (Buffer.isBuffer(content) || depth === DEEPEST) return [];
  return Object.values(content).flatMap((value) => valuesIn(value, depth + 1));
}

/** A time since the last reply has come is one that the flow has added. */
function withoutStamps(content: unknown, since: number): unknown {
  const isRecent = (stamp: string): boolean => {
    const time = Number(stamp) || Date.parse(stamp);
    return time >= since && time <= Date.now();
  };
  try {
    return encode(content).replace(STAMP, (stamp) => (isRecent(stamp) ? '' : stamp));
  } catch {
    // It contains itself.
    return content;
  }
}

/**
 * An item is known by its content, since a retry may fetch a shorter list and an edit may remove a line. Before any call,
 * the values that it has from the record are enough, so that a timestamp or a random id changes nothing.
 */
export function identify(content: unknown, derived: boolean, repliedAt: number, attempts: AttemptTrace[]): string {
  const [trace, other] = attempts;
  if (!trace || other) return digestOf(content);
  if (!derived) return digestOf(withoutStamps(content, repliedAt));
  let words = wordsOfRecords.get(trace);
  if (!words) wordsOfRecords.set(trace, (words = new Set(wordsIn(trace.attempt.claim.record))));
  const isKnown = (value: string): boolean => wordsIn(value).every((word) => words.has(word));
  const known = valuesIn(content).filter((value) => wordsIn(value).length > 0 && isKnown(value));
  return digestOf(known.length > 0 ? known : content);
}
