// JSON.parse, with a limit on nesting and without rounding: a long number becomes its digits in a string.
import { excerpt, problem, ProblemError } from '../../model/problems/problem';
import { MAX_DEPTH, tooDeep } from '../limits';
import { isLongNumber, LONG } from '../values/decimal';
import { positionIn } from '../values/text';
import { syntaxErrorOffset } from './json-syntax';

/** In characters. A shorter text is written anew in less time than it takes to see whether that is needed. */
const LARGE = 16 * 1024;
const NUMBER = /[-+.\deE]+/y;
const BEFORE_COLON = /\s*:/y;

function isDigit(char: number): boolean {
  return char >= 0x30 && char <= 0x39;
}

function isDigitOrPoint(char: number): boolean {
  return char <= 0x39 && char >= 0x2e && char !== 0x2f;
}

function endOfNumber(text: string, start: number): number {
  NUMBER.lastIndex = start;
  NUMBER.test(text);
  return NUMBER.lastIndex;
}

/**
 * A quick check for a long run of digits. It samples every 16th character and scans back from there, so most text is
 * never read. A run that follows a quote or a letter is part of a string.
 */
function mayHoldLongNumber(text: string): boolean {
  for (let at = LONG - 1; at < text.length; at += LONG) {
    const sampled = at;
    while (at >= 0 && isDigitOrPoint(text.charCodeAt(at))) at--;
    if (sampled - at < LONG) continue;
    const end = endOfNumber(text, sampled);
    if ((at < 0 || ':,[- \t\r\n'.includes(text.charAt(at))) && isLongNumber(text.slice(at + 1, end))) return true;
    at = end;
  }
  return false;
}

function mayNestTooDeep(text: string): boolean {
  let opened = 0;
  for (const bracket of '{[') {
    for (let at = text.indexOf(bracket); at >= 0; at = text.indexOf(bracket, at + 1)) {
      if (++opened > MAX_DEPTH) return true;
    }
  }
  return false;
}

function closingQuote(text: string, opening: number): number {
  for (let at = text.indexOf('"', opening + 1); at >= 0; at = text.indexOf('"', at + 1)) {
    let before = at - 1;
    while (text.charCodeAt(before) === 0x5c) before--;
    if ((at - before) % 2 === 1) return at;
  }
  return text.length;
}

interface Scan {
  /** With its long numbers in quotes. */
  safe: string;
  /** It has no space between its values, and no number with an exponent. */
  isCompact: boolean;
}

/** One pass that refuses deep nesting before any of it is built. */
function scan(text: string, hasLongNumbers: boolean): Scan {
  let result = '';
  let copied = 0;
  let depth = 0;
  let isCompact = true;
  for (let at = 0; at < text.length; at++) {
    const char = text.charCodeAt(at);
    if (char === 0x22) at = closingQuote(text, at);
    else if (char === 0x5b || char === 0x7b) {
      if (++depth > MAX_DEPTH) throw tooDeep();
    } else if (char === 0x5d || char === 0x7d) depth--;
    else if (char <= 0x20 || ((char | 0x20) === 0x65 && isDigit(text.charCodeAt(at - 1)))) isCompact = false;
    else if (hasLongNumbers && (char === 0x2d || isDigit(char))) {
      const end = (BEFORE_COLON.lastIndex = endOfNumber(text, at));
      // Quotes before a colon would turn broken JSON into a valid key.
      if (end - at >= LONG && isLongNumber(text.slice(at, end)) && !BEFORE_COLON.test(text)) {
        result += `${text.slice(copied, at)}"${text.slice(at, end)}"`;
        copied = end;
      }
      at = end - 1;
    }
  }
  return { safe: result + text.slice(copied), isCompact };
}

/** Such an escape stands for a character that `JSON.stringify` writes as it is. */
const hasNeedlessEscapes = (text: string): boolean => text.includes('\\u') || text.includes('\\/');

export interface ParsedJson {
  value: unknown;
  /** The text of a large value, if whatever is looked for in `JSON.stringify(value)` is spelt alike in this. */
  source?: string;
}

/** Reads the JSON that begins at `start`. Positions in errors count from the beginning of the text. */
export function parseWithSource(text: string, start = 0): ParsedJson {
  const json = text.slice(start).trimEnd();
  const hasLongNumbers = mayHoldLongNumber(json);
  const isLarge = json.length >= LARGE;
  const scanned = isLarge || hasLongNumbers || mayNestTooDeep(json) ? scan(json, hasLongNumbers) : undefined;
  try {
    const value: unknown = JSON.parse(scanned?.safe ?? json);
    const isPlain = isLarge && scanned?.isCompact && !hasLongNumbers && !hasNeedlessEscapes(json);
    return isPlain && json.isWellFormed() ? { value, source: json } : { value };
  } catch {
    const at = syntaxErrorOffset(json);
    const cause =
      at < json.length
        ? problem('data', 'unexpected-text', {
            text: excerpt(json.slice(at, at + 21).replace(/(?!^)[\r\n][^]*/, ''), 20),
          })
        : problem('data', json ? 'ends-early' : 'empty-body');
    throw new ProblemError(problem('data', 'broken-json', positionIn(text, start + at), [cause]));
  }
}

export const parseJson = (text: string, start = 0): unknown => parseWithSource(text, start).value;
