// Reveals white space, invisible characters and lookalike letters in a value.

export interface Segment {
  text: string;
  /** It stands for a character that cannot be seen, or told from another. */
  marked: boolean;
}

const UNSEEN = /^ +| +$| {2,}|[^\S ]|[\p{C}\p{Default_Ignorable_Code_Point}]/u;
/** Beside a Latin letter, these pass for Latin ones. */
const LOOKALIKE = /(?<=[a-zA-Z])[\p{sc=Cyrl}\p{sc=Grek}]|[\p{sc=Cyrl}\p{sc=Grek}](?=[a-zA-Z])/u;
const HIDDEN = new RegExp(`(${UNSEEN.source}|${LOOKALIKE.source})`, 'u');
const SIGNS: Record<string, string> = { ' ': '␣', '\t': '⇥', '\n': '↵', '\r': 'CR' };

const signFor = (character: string): string =>
  SIGNS[character] ?? `U+${(character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, '0')}`;

export function segmentsOf(value: string): Segment[] {
  return value
    .split(HIDDEN)
    .map((text, index) =>
      index % 2 ? { text: Array.from(text, signFor).join(''), marked: true } : { text, marked: false },
    )
    .filter(({ text }) => text);
}

const bare = (text: string): string => text.replace(/[\s\p{C}\p{Default_Ignorable_Code_Point}]/gu, '').normalize();

/** How a value that was found differs from one that was expected, if the difference is easily overlooked. */
export function subtleDifference(expected: string[], found: string[]): 'unseen' | 'case' | undefined {
  const differing = expected.flatMap((one) =>
    found.filter((other) => other !== one).map((other) => [bare(one), bare(other)] as const),
  );
  if (differing.some(([one, other]) => one === other)) return 'unseen';
  return differing.some(([one, other]) => one.toLowerCase() === other.toLowerCase()) ? 'case' : undefined;
}
