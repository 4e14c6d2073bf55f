// What the text index holds in the place of text: a short hash of each run of up to four characters.
// If one text contains another, it has all of that one's grams. Stored blocks depend on this, so a change needs a migration.
import { TEXT_KINDS, type TextKind } from './blocks';

const LONGEST_GRAM = 4;
/** It bounds the time that writing or removing one block takes. */
const MOST_GRAMS = 24_000;
const MOST_SOUGHT = 32;

/** Stands for the grams of a block that has too much text. Every search reads such a block. */
export const ANY_TEXT = 'anytext';

/** Blurs each character by itself, and more than any search does. The dot is what a Turkish İ leaves behind. */
const blurred = (text: string): string =>
  text
    .toLowerCase()
    .toUpperCase()
    .replace(/ |\u0307/g, '');

function mixed(hash: number, code: number): number {
  const product = Math.imul(hash ^ code, 0x9e3779b1);
  return product ^ (product >>> 15);
}

const seedOf = (kind: TextKind): number => mixed(0x811c9dc5, TEXT_KINDS[kind].number);
const gramOf = (hash: number): number => hash >>> 7;
const spelt = (grams: Iterable<number>): string => Array.from(grams, (gram) => gram.toString(36)).join(' ');

/** They are sorted, so their order tells nothing about the text. */
export function gramsOfBlock(kind: TextKind, texts: Iterable<string>): string {
  const seed = seedOf(kind);
  const grams = new Set<number>();
  for (const text of new Set(Array.from(texts, blurred))) {
    for (let start = 0; start < text.length; start++) {
      const end = Math.min(start + LONGEST_GRAM, text.length);
      for (let at = start, hash = seed; at < end; at++) grams.add(gramOf((hash = mixed(hash, text.charCodeAt(at)))));
      if (grams.size > MOST_GRAMS) return ANY_TEXT;
    }
  }
  return spelt(Int32Array.from(grams).sort());
}

/** Some of the grams that a block with this text has. Empty if any block may have it. */
export function gramsToSeek(kind: TextKind, sought: string): string {
  const text = blurred(sought);
  const length = Math.min(LONGEST_GRAM, text.length);
  const grams = new Set<number>();
  for (let end = text.length; end >= Math.max(length, 1) && grams.size < MOST_SOUGHT; end--) {
    let hash = seedOf(kind);
    for (let at = end - length; at < end; at++) hash = mixed(hash, text.charCodeAt(at));
    grams.add(gramOf(hash));
  }
  return spelt(grams);
}
