// From a cell's text to a condition.
import { composed } from '../../document/values/text';
import type { Condition, Operator } from '../../model/config/rules';
import { ProblemError, type Problem } from '../../model/problems/problem';
import { refuse, refuseValue } from '../problems';
import { doubtAboutCell, doubtAboutValue } from './doubts';
import { opensQuote, QUOTED, unquote } from './quoting';
import { staysText } from './spreadsheet';
import { beforeAnyCase, isOperatorOf, splitOperator } from './words';

const QUOTED_ITEM = new RegExp(`(^|[,;\\n])[^\\S\\n]*(?:${QUOTED.source})`, 'g');

function refuseIf(doubt: Problem | undefined): void {
  if (doubt) throw new ProblemError(doubt);
}

function readValue(op: Operator, text: string, cell: string): string {
  if (opensQuote(text)) return unquote(text);
  refuseIf(doubtAboutValue(op, text, cell));
  return text || refuse('value-missing');
}

/** Commas separate the values only if no semicolon or line break does. */
function readList(text: string, cell: string): string[] {
  const unquoted = text.replace(QUOTED_ITEM, '$1');
  const separators = /[;\n]/.test(unquoted) ? ';\\n' : ',';
  if (separators === ',' && /\d,\d/.test(unquoted)) refuse('rule-sheet-comma');
  const item = new RegExp(`[^\\S\\n]*(?:${QUOTED.source})?[^${separators}]*`, 'g');
  const items = (text.match(item) ?? []).map((each) => each.trim()).filter(Boolean);
  return items.map((each) => readValue('in', each, cell));
}

/** An object where that loses nothing. Text keeps the digits of a long number, and has its errors found later. */
function readSchema(text: string): unknown {
  try {
    const schema: unknown = JSON.parse(text);
    return typeof schema === 'object' && JSON.stringify(schema) === text ? schema : text;
  } catch {
    return text;
  }
}

function readPlain(text: string): string {
  if (opensQuote(text)) return unquote(text);
  // An apostrophe is how spreadsheets keep 007 as text, and some of them save it.
  if (text.startsWith("'") && !staysText(text.slice(1))) {
    return /^'[<>=!]|'$/.test(text) ? refuseValue('rule-sheet-unclear', text) : text.slice(1);
  }
  refuseIf(doubtAboutCell(text));
  return readValue('eq', text, text);
}

function readComparison(text: string): Pick<Condition, 'op' | 'value'> {
  const found = splitOperator(text);
  if (!found) return { op: 'eq', value: readPlain(text) };
  const { op, rest } = found;
  if (isOperatorOf('valueless', op)) return rest ? refuseValue('rule-sheet-unclear', text) : { op };
  if (op === 'in') return { op, value: readList(rest, text) };
  const value = readValue(op, rest, text);
  return { op, value: op === 'schema' ? readSchema(value) : value };
}

/** The cell must not be blank. Whether the value suits the operator is not checked here. */
export function readCell(field: string, cell: string): Condition {
  const text = composed(cell.trim());
  const before = beforeAnyCase(text);
  const comparison = readComparison(before ?? text);
  const ignoresCase = before !== undefined && isOperatorOf('text', comparison.op);
  return { field, ...comparison, ...(ignoresCase && { ignoreCase: true }) };
}
