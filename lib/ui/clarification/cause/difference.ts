import { diffArrays } from 'diff';

export interface DifferenceLine {
  kind: 'added' | 'removed' | 'same' | 'gap';
  text: string;
}

const CONTEXT = 2;
const MOST_CHANGES = 400;
const LONGEST_LINE = 2000;

/** XML often comes on one line, so it is broken between tags too. */
const linesOf = (text: string): string[] => text.split(/\r?\n|(?<=>)(?=<)/);

/** The changed lines with a little of their surroundings, or undefined if there are too many to be of help. */
export function differenceOf(before: string, after: string): DifferenceLine[] | undefined {
  const changes = diffArrays(linesOf(before), linesOf(after), { maxEditLength: MOST_CHANGES });
  if (changes?.every(({ added, removed }) => !added && !removed)) return [];
  return changes?.flatMap(({ added, removed, value }, index): DifferenceLine[] => {
    const kind = added ? 'added' : removed ? 'removed' : 'same';
    const lines = (texts: string[]): DifferenceLine[] =>
      texts.map((text) => ({ kind, text: text.length > LONGEST_LINE ? `${text.slice(0, LONGEST_LINE)}…` : text }));
    const head = index === 0 ? 0 : CONTEXT;
    const tail = index === changes.length - 1 ? 0 : CONTEXT;
    if (kind !== 'same' || value.length <= head + tail + 1) return lines(value);
    return [...lines(value.slice(0, head)), { kind: 'gap', text: '⋯' }, ...lines(value.slice(value.length - tail))];
  });
}
