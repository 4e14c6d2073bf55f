// Text that has two readings unless it is quoted. Import refuses it, and export quotes it.
import { readNumber } from '../../document/values/number';
import type { Operator } from '../../model/config/rules';
import { excerpt, problem, type Problem } from '../../model/problems/problem';
import { isFormulaError, looksConverted } from './spreadsheet';
import { isOperatorOf } from './words';

/** What people write for "anything", "nothing", a list, a range or a negation. */
const LIKE_CONDITION = [
  /^(?:[-–—*]|any|empty|leer|beliebig)$/i,
  /^(?:not\s+)?in\s*[([]|^(?:not\s+)?in\s[^,;]*[,;]/i,
  /^(?:is|ist|does not|doesn't|not (?:contains|equals?|one of)|matches|between|zwischen)\s|^[!~]/i,
  /^(?:eq|neq|lte?|gte?) /,
  /^\*|\*$|\d ?\.\. ?\d/,
];
/** As in `=> 5` and `enthält nicht`, where the operator may not have ended. */
const LIKE_MORE_OPERATOR = /^(?:[<>=]|(?:not|nicht)(?:\s|$))/i;
const INVISIBLE = /[\p{Cc}\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff]/u;

const about = (code: Problem['code'], value: string): Problem =>
  problem('routing', code, { value: excerpt(value, 60) });

/** For a value behind an operator. `cell` is the whole text. */
export function doubtAboutValue(op: Operator, text: string, cell = text): Problem | undefined {
  if (op !== 'schema' && INVISIBLE.test(text)) return problem('routing', 'rule-sheet-invisible');
  if (LIKE_MORE_OPERATOR.test(text)) return about('rule-sheet-unclear', cell);
  const number = isOperatorOf('equality', op) && text.length < 10 ? readNumber(text) : undefined;
  const whole = number && ('kind' in number ? number.ifGrouped : number.params?.whole);
  if (whole === undefined) return undefined;
  return problem('routing', 'ambiguous-number', { value: text, whole }, [problem('routing', 'rule-sheet-or-quote')]);
}

/** For a cell without an operator. */
export function doubtAboutCell(text: string): Problem | undefined {
  if (isFormulaError(text)) return about('rule-sheet-formula-error', text);
  if (looksConverted(text)) return about('rule-sheet-converted', text);
  return LIKE_CONDITION.some((pattern) => pattern.test(text)) ? about('rule-sheet-unclear', text) : undefined;
}
