// JSON.parse, with a limit on nesting and without rounding: a long number becomes its digits in a string.
import { excerpt, problem, ProblemError } from '../../model/problems/problem';
import { MAX_DEPTH, tooDeep } from '../limits';
import { isLongNumber, LONG } from '../values/decimal';
import { positionIn } from '../values/text';
import { syntaxErrorOffset } from './json-syntax';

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
    while (text[before] === '\\') before--;
    if ((at - before) % 2 === 1) return at;
  }
  return text.length;
}

/** One pass that refuses deep nesting before any of it is built, and puts long numbers in quotes. */
function guarded(text: string, hasLongNumbers: boolean): string {
  let result = '';
  let copied = 0;
  let depth = 0;
  for (let at = 0; at < text.length; at++) {
    const char = text.charCodeAt(at);
    if (char === 0x22) at = closingQuote(text, at);
    else if (char === 0x5b || char === 0x7b) {
      if (++depth > MAX_DEPTH) throw tooDeep();
    } else if (char === 0x5d || char === 0x7d) depth--;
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
  return result + text.slice(copied);
}

/** Reads the JSON that begins at `start`. Positions in errors count from the beginning of the text. */
export function parseJson(text: string, start = 0): unknown {
  const json = text.slice(start).trimEnd();
  const hasLongNumbers = mayHoldLongNumber(json);
  const safe = hasLongNumbers || mayNestTooDeep(json) ? guarded(json, hasLongNumbers) : json;
  try {
    return JSON.parse(safe);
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
