// Finds known secrets where a text repeats them without their names: escaped in any way, whole or cut off.
import { layersOf } from './escapes';
import type { Span } from './spans';

/** Anything shorter would also match unrelated text. */
export const SHORTEST = 4;
/** No text that is stored is as long as this, so a longer secret can only appear cut off. */
const LONGEST = 8192;
/** What lies between the last whole character of a secret and a cut, such as half an escape. */
const BEFORE_CUT = /\S{0,24}? ?(?=…|\.\.\.)/y;

function commonLength(text: string, start: number, secret: string): number {
  let length = 0;
  while (length < secret.length && text[start + length] === secret[length]) length++;
  return length;
}

/** The end of what is left of a secret that the text stops repeating at `at`, if the reason is a cut. */
function endOfCut(text: string, at: number): number | undefined {
  BEFORE_CUT.lastIndex = at;
  return BEFORE_CUT.test(text) ? BEFORE_CUT.lastIndex : undefined;
}

function* repeatsOf(secret: string, text: string): Generator<Span> {
  const head = secret.slice(0, SHORTEST);
  for (let start = text.indexOf(head); start >= 0;) {
    const length = commonLength(text, start, secret);
    const end = length === secret.length ? start + length : endOfCut(text, start + length);
    if (end !== undefined) yield [start, end];
    start = text.indexOf(head, end ?? start + 1);
  }
}

/** Some systems shout. Only ASCII is lowered, which keeps every position. */
const lowered = (text: string): string => text.replace(/[A-Z]+/g, (capitals) => capitals.toLowerCase());

export class KnownSecrets {
  /** A record in XML or broken JSON yields its secrets as written, so these have their escapes undone too. */
  private readonly spellings = new Set<string>();

  constructor(secrets: Iterable<string>) {
    for (const secret of new Set(secrets)) {
      for (const { text } of layersOf(secret.slice(0, LONGEST).trim())) {
        if (text.length >= SHORTEST) this.spellings.add(lowered(text));
      }
    }
  }

  spansIn(written: string): Span[] {
    if (this.spellings.size === 0) return [];
    const spans: Span[] = [];
    for (const layer of layersOf(written)) {
      const text = lowered(layer.text);
      for (const secret of this.spellings) {
        if (text.includes(secret.slice(0, SHORTEST)))
          for (const span of repeatsOf(secret, text)) spans.push(layer.written(span));
      }
    }
    return spans;
  }

  /** Whether a text that was taken from the middle of a record begins inside a secret. */
  surround(fragment: string): boolean {
    const head = lowered(fragment.slice(0, SHORTEST));
    return head.length === SHORTEST && [...this.spellings].some((secret) => secret.includes(head));
  }
}
