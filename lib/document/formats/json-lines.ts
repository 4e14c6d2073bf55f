// JSON Lines: one JSON value on each line.
import { ProblemError } from '../../model/problems/problem';
import { positionIn } from '../values/text';
import { parseJson } from './json';

const FILLED_LINE = /\S[^\r\n]*/g;

/** Whether the text has further lines after a first that is a whole JSON object. One JSON value cannot look so. */
export function looksLikeJsonLines(text: string): boolean {
  const [first, second] = text.matchAll(FILLED_LINE);
  if (!second || !first?.[0].startsWith('{')) return false;
  try {
    parseJson(first[0]);
    return true;
  } catch {
    return false;
  }
}

/** Passes over empty lines. Positions in errors count from the beginning of the text. */
export function parseJsonLines(text: string): unknown[] {
  return Array.from(text.matchAll(FILLED_LINE), ({ 0: line, index }) => {
    try {
      return parseJson(line);
    } catch (error) {
      if (!(error instanceof ProblemError) || error.code !== 'broken-json') throw error;
      const column = Number(error.problem.params?.column);
      throw new ProblemError({ ...error.problem, params: positionIn(text, index + column - 1) });
    }
  });
}
