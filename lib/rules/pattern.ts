import { RE2JS } from 're2js';
import { excerpt, messageOf, problem, ProblemError } from '../model/problems/problem';

/** Compiles a regular expression that matches in time linear in the text's length, whatever the pattern. */
export function compilePattern(source: string, ignoreCase = false): { test: (text: string) => boolean } {
  try {
    return RE2JS.compile(RE2JS.translateRegExp(source), ignoreCase ? RE2JS.CASE_INSENSITIVE : 0);
  } catch (error) {
    const cause = /\(\?<?[=!]|\\[1-9k]/.test(source)
      ? problem('routing', 'pattern-looks-around')
      : problem('routing', 'parser-says', { detail: excerpt(messageOf(error)) });
    throw new ProblemError(problem('routing', 'bad-pattern', { pattern: excerpt(source, 100) }, [cause]));
  }
}
