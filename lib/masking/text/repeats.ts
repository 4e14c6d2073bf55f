// Finds known secrets where a text repeats them without their names: escaped or encoded, whole or cut off.
import { encodedRunsIn } from './encodings';
import { layersOf } from './escapes';
import type { Span } from './spans';

/** Anything shorter cannot be told from other text. One of just this length counts only as a word of its own. */
export const SHORTEST = 3;
/** What a secret that is cut off must have left. */
const SHORTEST_HEAD = 4;
/** Text that repeats this much of a secret is masked however it goes on, which bounds the work for each position. */
const UNMISTAKABLE = 64;
/** What lies between the last whole character of a secret and a cut, such as half an escape. */
const BEFORE_CUT = /\S{0,24}? ?(?=…|\.\.\.)/y;
const LETTER = /[\p{L}\p{N}]/u;

export interface Repeat {
  span: Span;
  secret: string;
}

function commonLength(text: string, start: number, secret: string): number {
  let length = 0;
  while (length < secret.length && text.charCodeAt(start + length) === secret.charCodeAt(length)) length++;
  return length;
}

/** The end of what is left of a secret that the text stops repeating at `at`, if the reason is a cut. */
function endOfCut(text: string, at: number): number | undefined {
  BEFORE_CUT.lastIndex = at;
  return BEFORE_CUT.test(text) ? BEFORE_CUT.lastIndex : undefined;
}

const isWord = (text: string, start: number, end: number): boolean =>
  !LETTER.test(text.charAt(start - 1) + text.charAt(end));

/** Some systems shout. Only ASCII is lowered, which keeps every position. */
const lowered = (text: string): string =>
  /\P{ASCII}/u.test(text) ? text.replace(/[A-Z]+/g, (capitals) => capitals.toLowerCase()) : text.toLowerCase();

/** The characters at which a secret may begin, as a small number. */
const headAt = (text: string, at: number): number =>
  ((text.charCodeAt(at) & 1023) << 20) | ((text.charCodeAt(at + 1) & 1023) << 10) | (text.charCodeAt(at + 2) & 1023);

/** A search takes as long for the thousands of secrets in a list of users as for one. */
export class KnownSecrets {
  /** The secret of each spelling. A record in XML or broken JSON yields its secrets with their escapes. */
  private readonly secrets = new Map<string, string>();
  private readonly sorted: string[];
  private readonly heads: Set<number>;
  private readonly lengths: Set<number>;

  constructor(secrets: Iterable<string>) {
    for (const secret of new Set(secrets)) {
      for (const { text } of layersOf(secret.trim())) {
        if (text.length >= SHORTEST) this.secrets.set(lowered(text), secret);
      }
    }
    this.sorted = [...this.secrets.keys()].sort();
    this.lengths = new Set(this.sorted.map(({ length }) => length));
    this.heads = new Set(this.sorted.map((spelling) => headAt(spelling, 0)));
  }

  get isEmpty(): boolean {
    return this.sorted.length === 0;
  }

  repeatsIn(written: string): Repeat[] {
    if (this.isEmpty || written.length < SHORTEST) return [];
    const repeats: Repeat[] = [];
    for (const layer of layersOf(written)) {
      for (const { span, secret } of this.plainIn(layer.text)) repeats.push({ span: layer.written(span), secret });
      for (const { span, text } of encodedRunsIn(layer.text)) {
        const found = layersOf(text).flatMap((inner) => this.plainIn(inner.text));
        for (const { secret } of found) repeats.push({ span: layer.written(span), secret });
      }
    }
    return repeats;
  }

  spansIn(written: string): Span[] {
    return this.repeatsIn(written).map(({ span }) => span);
  }

  /** Whether a text that was taken from the middle of a record begins inside a secret. */
  surround(fragment: string): boolean {
    const head = lowered(fragment.slice(0, SHORTEST_HEAD));
    return head.length === SHORTEST_HEAD && this.sorted.some((secret) => secret.includes(head));
  }

  private plainIn(given: string): Repeat[] {
    const text = lowered(given);
    const repeats: Repeat[] = [];
    for (let at = 0; at + SHORTEST <= text.length; at++) {
      const repeat = this.heads.has(headAt(text, at)) ? this.repeatAt(text, at) : undefined;
      if (!repeat) continue;
      repeats.push(repeat);
      // Another secret may begin inside a short one.
      if (repeat.span[1] - at >= UNMISTAKABLE) at = repeat.span[1] - 1;
    }
    return repeats;
  }

  private repeatAt(text: string, start: number): Repeat | undefined {
    const [nearest, common] = this.nearestAt(text, start);
    const isCut = common >= SHORTEST_HEAD && common < nearest.length;
    const end = (isCut ? endOfCut(text, start + common) : undefined) ?? (common >= UNMISTAKABLE && start + common);
    if (end) return { span: [start, end], secret: this.secrets.get(nearest) ?? nearest };
    for (let length = common; length >= SHORTEST; length--) {
      const secret = this.lengths.has(length) && this.secrets.get(text.slice(start, start + length));
      if (secret && (length > SHORTEST || isWord(text, start, start + length)))
        return { span: [start, start + length], secret };
    }
    return undefined;
  }

  /** The spelling that shares the longest beginning with the text at `start`, and that length. */
  private nearestAt(text: string, start: number): [string, number] {
    let best: [string, number] = ['', 0];
    for (let low = 0, high = this.sorted.length; low < high;) {
      const middle = (low + high) >>> 1;
      const spelling = this.sorted[middle] ?? '';
      const common = commonLength(text, start, spelling);
      if (common > best[1] || (common === best[1] && common === spelling.length)) best = [spelling, common];
      if (common === spelling.length || spelling.charCodeAt(common) < text.charCodeAt(start + common)) low = middle + 1;
      else high = middle;
    }
    return best;
  }
}
