// Finds the text that is written in Base64 or in hexadecimal digits within another.
import type { Span } from './spans';

/** Mail and PEM break their lines. */
const BASE64 = /(?:[\w+/-]{60,76}\r?\s)*[\w+/-]{4,}={0,2}/g;
const HEX = /(?:[\da-f]{2}){3,}/gi;
/** A word or a number. Three letters in Base64 may look like one, so short ones are decoded all the same. */
const PLAIN = /^(?:[A-Z]?[a-z]{8,}|\d+)$/;
const CUT = /^ ?(?:…|\.\.\.)/;
/** Random bytes soon have several of these, and text has them only at its ends. */
const NO_TEXT = /[^\P{Cc}\t\r\n]|\ufffd/gu;
/** How much of a run is decoded to tell whether it is text. */
const SAMPLE = 64;

export interface EncodedRun {
  span: Span;
  text: string;
}

function decoded(run: string, encoding: 'base64' | 'hex'): string | undefined {
  const sample = Buffer.from(run.slice(0, SAMPLE), encoding).toString();
  const isText = (sample.match(NO_TEXT)?.length ?? 0) <= sample.length / 6;
  return isText ? Buffer.from(run, encoding).toString() : undefined;
}

export function* encodedRunsIn(text: string): Generator<EncodedRun> {
  function* found(run: string, index: number, contents: (string | undefined)[]): Generator<EncodedRun> {
    const end = index + run.length;
    for (const content of contents) {
      if (content) yield { span: [index, end], text: CUT.test(text.slice(end, end + 4)) ? `${content}…` : content };
    }
  }
  for (const { 0: run, index } of text.matchAll(BASE64)) {
    if (run.length > 4 && PLAIN.test(run)) continue;
    // A path or a prefix before it shifts its groups of four.
    const shifts = /[/_-]/.test(run) ? [0, 1, 2, 3] : [0];
    yield* found(
      run,
      index,
      shifts.map((shift) => decoded(run.slice(shift), 'base64')),
    );
  }
  for (const { 0: run, index } of text.matchAll(HEX)) yield* found(run, index, [decoded(run, 'hex')]);
}
