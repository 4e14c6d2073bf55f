// Finds the text that is written in Base64 or in hexadecimal digits within another.
import type { Span } from './spans';

const RUN = /[\w+/-]+={0,2}/g;
/** As ASCII's printable characters begin in hexadecimal digits. */
const HEX = /(?:[2-7][\da-f]|[c-e][\da-f][89ab][\da-f]){3}[\da-f]*/gi;
/** Mail and PEM break their lines at such lengths. */
const LINE = { least: 60, most: 76 };
/** A path or a prefix may stand before it. */
const MOST_PREFIXES = 8;
const CUT = /^ ?(?:…|\.\.\.)/;
const NO_TEXT = /[^\P{Cc}\t\r\n]|\ufffd(?!$)/u;
/** How much of a run is decoded to tell whether it is text. */
const SAMPLE = 32;

export interface EncodedRun {
  span: Span;
  text: string;
}

/** Each run of Base64's characters, with the lines that continue it. */
function* runsIn(text: string): Generator<Span> {
  let start: number | undefined;
  for (const { 0: run, index } of text.matchAll(RUN)) {
    const end = index + run.length;
    start ??= index;
    const goesOn =
      run.length >= LINE.least && run.length <= LINE.most && /^\r?\s[\w+/-]/.test(text.slice(end, end + 3));
    if (goesOn) continue;
    if (end - start >= 4) yield [start, end];
    start = undefined;
  }
}

const DIGITS = new Map(
  Array.from('ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/', (digit, n) => [digit, n]),
)
  .set('-', 62)
  .set('_', 63);

/** Whether each of the first three bytes is a printable one that may stand there in UTF-8. That spares decoding most words. */
function mayBeginText(text: string, start: number): boolean {
  let bits = 0;
  for (let at = start; at < start + 4; at++) bits = (bits << 6) | (DIGITS.get(text.charAt(at)) ?? 0);
  for (let shift = 16, before = 0; shift >= 0; shift -= 8) {
    const byte = (bits >> shift) & 0xff;
    const continues = byte >= 0x80 && byte < 0xc0;
    if (byte < 9 || (continues ? before < 0x80 : before >= 0xc0)) return false;
    before = byte;
  }
  return true;
}

function isBase64Text(text: string, start: number, end: number): boolean {
  if (end - start < 4 || !mayBeginText(text, start)) return false;
  return !NO_TEXT.test(Buffer.from(text.slice(start, Math.min(end, start + SAMPLE)), 'base64').toString());
}

export function encodedRunsIn(text: string): EncodedRun[] {
  const found: EncodedRun[] = [];
  function add(start: number, end: number, encoding: 'base64' | 'hex'): void {
    const content = Buffer.from(text.slice(start, end), encoding).toString();
    found.push({ span: [start, end], text: CUT.test(text.slice(end, end + 4)) ? `${content}…` : content });
  }
  for (const [first, end] of runsIn(text)) {
    for (let start = first, prefixes = 0; prefixes <= MOST_PREFIXES; prefixes++) {
      if (isBase64Text(text, start, end)) add(start, end, 'base64');
      const separator = text.slice(start, Math.min(end, start + LINE.least)).search(/[/_-]/);
      if (separator < 0) break;
      start += separator + 1;
    }
  }
  for (const { 0: run, index } of text.matchAll(HEX)) add(index, index + run.length, 'hex');
  return found;
}
