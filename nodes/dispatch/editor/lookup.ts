// Tries rules on the server, which sends and stores nothing.
import type { Rule } from '../../../lib/model/rules';
import type { LookupView } from '../../../lib/model/views';
import { ApiError, callApi } from '../../editor/api';
import { text, type DispatchNode, type Options, type SavedTest, type TestMessage } from './node';
import { trialRequestOf } from './trial';

export function requestLookup(
  node: DispatchNode,
  rules: Rule[],
  options: Options,
  message: TestMessage,
): Promise<LookupView> {
  const { payload, headers, msg } = message;
  return callApi('lookup', { ...trialRequestOf(node, rules, options), payload, headers, msg });
}

const outputInWords = (to: string | null): string =>
  to === null ? text('saved.noMatch') : text('rules.quoted', { value: to });

async function failureOf(node: DispatchNode, rules: Rule[], options: Options, test: SavedTest): Promise<string | null> {
  try {
    const { to, verdicts, error } = await requestLookup(node, rules, options, test);
    if (error) return error.message;
    if (to === test.to || verdicts.some((verdict) => verdict.selected && verdict.to === test.to)) return null;
    return text('saved.differs', { expected: outputInWords(test.to), actual: outputInWords(to) });
  } catch (error) {
    if (error instanceof ApiError && [400, 413].includes(error.status)) return error.message;
    throw error;
  }
}

/** For each test why it fails, or null if it passes. It rejects if the server cannot be asked. */
export const runTests = (
  node: DispatchNode,
  rules: Rule[],
  options: Options,
  tests: SavedTest[],
): Promise<(string | null)[]> => Promise.all(tests.map((test) => failureOf(node, rules, options, test)));
