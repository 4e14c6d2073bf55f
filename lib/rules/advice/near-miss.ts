import { folded, textOf } from '../../document/values/text';
import type { ConditionVerdict, NearMiss, RuleVerdict } from '../../model/config/rules';

const MAX_COMPARED = 100;
/** From this similarity on, a value counts as a misspelling of the expected one. */
const MISSPELLING = 0.7;

/** Removes differences that are easy to overlook: case, accents, spaces, punctuation and leading zeros. */
function simplified(text: string): string {
  return folded(text.slice(0, MAX_COMPARED))
    .normalize('NFKD')
    .replace(/[^\p{L}\p{N}]/gu, '')
    .replace(/^0+/, '');
}

/** The share of two texts that is a common beginning or end, from 0 to 1. */
function similarity(a: string, b: string): number {
  const shorter = Math.min(a.length, b.length);
  let start = 0;
  while (start < shorter && a[start] === b[start]) start++;
  let end = 0;
  while (start + end < shorter && a.at(-1 - end) === b.at(-1 - end)) end++;
  return (start + end) / Math.max(a.length, b.length, 1);
}

/** The best similarity between a found value and the condition's, from 0 to 1. It is -1 if the field is missing. */
function closeness({ op, value, found }: ConditionVerdict): number {
  if (found.length === 0) return -1;
  if (!['eq', 'in', 'contains', 'startsWith', 'endsWith'].includes(op)) return 0;
  const seen = found.map((hit) => simplified(hit.value));
  let best = 0;
  for (const wanted of [value].flat()) {
    const bare = simplified(textOf(wanted) ?? '');
    for (const text of seen) best = Math.max(best, similarity(bare, text));
  }
  return best;
}

/** Compares scores lexicographically. */
function isHigher(score: number[], than: number[]): boolean {
  const at = score.findIndex((part, index) => part !== than[index]);
  return at >= 0 && (score[at] as number) > (than[at] ?? -Infinity);
}

/** Returns the failed AND group that came closest to matching. Undefined if a rule matched, or there is no group. */
export function findNearMiss(verdicts: RuleVerdict[]): NearMiss | undefined {
  if (verdicts.some(({ result }) => result === true)) return undefined;
  let nearest: NearMiss | undefined;
  let highest: number[] = [];
  for (const { rule, name, when } of verdicts) {
    for (const group of when) {
      const failed = group.filter(({ result }) => result !== true);
      const [blocking] = failed.filter(({ found }) => found.length > 0).concat(failed);
      if (!blocking) continue;
      const close = closeness(blocking);
      const held = group.length - failed.length;
      // A group that has nothing to do with the message, such as one for XML when it is JSON, comes last.
      const isRelated = held > 0 || close >= 0;
      const score = [
        Number(isRelated),
        -failed.length,
        Number(close === 1),
        held,
        close >= MISSPELLING ? close : Math.min(close, 0),
      ];
      if (!isHigher(score, highest)) continue;
      const { result: _result, problem: _problem, found, ...condition } = blocking;
      highest = score;
      nearest = { rule, ...(name && { name }), condition, found };
    }
  }
  return nearest;
}
