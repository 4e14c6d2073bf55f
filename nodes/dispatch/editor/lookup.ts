// Tries rules on the server, which sends and stores nothing.
import type { Rule } from '../../../lib/model/rules';
import type { LookupView } from '../../../lib/model/views';
import { ApiError, callApi } from '../../flow/editor/api';
import { isGiven } from '../../flow/editor/validators';
import { matchOf } from './mistakes';
import { executes, text, type Options, type SavedTest, type TestMessage } from './node';

/** The field that cuts a message into records. The server then tries only the first. */
export const eachOf = (options: Options): string | undefined =>
  executes(options) && isGiven(options.each) ? options.each : undefined;

export function lookUp(rules: Rule[], options: Options, { payload, headers, msg }: TestMessage): Promise<LookupView> {
  return callApi('lookup', { rules, payload, headers, msg, each: eachOf(options), match: matchOf(options) });
}

const outputInWords = (to: string | null): string =>
  to === null ? text('saved.noMatch') : text('rules.quoted', { value: to });

async function failureOf(rules: Rule[], options: Options, test: SavedTest): Promise<string | null> {
  try {
    const { to, verdicts, error } = await lookUp(rules, options, test);
    if (error) return error.message;
    if (to === test.to || verdicts.some((verdict) => verdict.selected && verdict.to === test.to)) return null;
    return text('saved.differs', { expected: outputInWords(test.to), actual: outputInWords(to) });
  } catch (error) {
    if (error instanceof ApiError && [400, 413].includes(error.status)) return error.message;
    throw error;
  }
}

/** For each test why it fails, or null if it passes. It rejects if the server cannot be asked. */
export const runTests = (rules: Rule[], options: Options, tests: SavedTest[]): Promise<(string | null)[]> =>
  Promise.all(tests.map((test) => failureOf(rules, options, test)));
