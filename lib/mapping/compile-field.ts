// One field of a map, checked and ready to run.
import { splitPlaceholders } from '../document/fields/placeholders';
import { textOf } from '../document/values/text';
import { MAP_CHOICES, originsOf, type MapField, type MapFormat } from '../model/config/map-fields';
import { isBlank, readChoice } from '../model/config/node-settings';
import { problem, ProblemError } from '../model/problems/problem';
import { SourceField } from './source/source-field';
import { EACH, readTarget, type TargetStep } from './target/target-path';
import { compileConversion, singleText, type Convert } from './values/convert';

/** What `$item` and `$index` stand for in an expression within a list. */
export interface ItemPlace {
  item: unknown;
  index: number;
}

export type Expression = (msg: Record<string, unknown>, place?: ItemPlace) => Promise<unknown>;
/** Throws if the text is no JSONata. With `keepsLists`, a path through a list gives a list, even of one value. */
export type CompileExpression = (text: string, keepsLists: boolean) => Expression;

export type FieldOrigin =
  | { kind: 'field' }
  | { kind: 'constant'; value: unknown }
  | { kind: 'text'; texts: string[] }
  | { kind: 'expression'; evaluate: Expression; isPerItem: boolean };

export interface CompiledField {
  index: number;
  to: string;
  steps: TargetStep[];
  origin: FieldOrigin;
  /** The one that it reads, or those of its placeholders. */
  sources: SourceField[];
  optional: boolean;
  /** An empty text is no value for it: no number, date, truth value or key. */
  needsContent: boolean;
  /** It cannot be a list, so a list of one stands for its item. */
  isSingle: boolean;
  table: string | undefined;
  missing: (typeof MAP_CHOICES.missing)[number];
  fallback: unknown;
  convert: Convert;
}

const USES_ITEM = /\$(?:item|index)\b/;

const trimmed = (given: unknown): string => textOf(given)?.trim() ?? '';

function originOf(
  saved: MapField,
  isInList: boolean,
  compileExpression: CompileExpression,
): Pick<CompiledField, 'origin' | 'sources'> {
  const [origin, other] = originsOf(saved);
  if (!origin || other) throw new ProblemError(problem('flow', origin ? 'map-several-origins' : 'map-origin-missing'));
  if (origin === 'from') return { origin: { kind: 'field' }, sources: [new SourceField(trimmed(saved.from))] };
  if (origin === 'expression') {
    const text = trimmed(saved.expression);
    const isPerItem = isInList && USES_ITEM.test(text);
    return {
      origin: { kind: 'expression', evaluate: compileExpression(text, isInList && !isPerItem), isPerItem },
      sources: [],
    };
  }
  const { value } = saved;
  if (typeof value !== 'string' || !value.includes('{{')) return { origin: { kind: 'constant', value }, sources: [] };
  const { texts, fields } = splitPlaceholders(value);
  return { origin: { kind: 'text', texts }, sources: fields.map((field) => new SourceField(field)) };
}

/** Throws if it has a mistake. */
export function compileMapField(
  saved: MapField,
  index: number,
  format: MapFormat,
  compileExpression: CompileExpression,
): CompiledField {
  const to = trimmed(saved.to);
  const steps = readTarget(to, format);
  const kind = readChoice('as', saved.as, MAP_CHOICES.as);
  const table = trimmed(saved.table) || undefined;
  const missing = table ? readChoice('missing', saved.missing, MAP_CHOICES.missing) : 'case';
  const converted = compileConversion(kind, trimmed(saved.pattern), format);
  const isAttribute = format === 'xml' && String(steps.at(-1)).startsWith('@');
  const convert: Convert = isAttribute ? (value, isXml) => converted(singleText(value), isXml) : converted;
  // Only JSON has a null.
  const given = saved.value === null && format !== 'json' ? { ...saved, value: '' } : saved;
  const { origin, sources } = originOf(given, steps.includes(EACH), compileExpression);
  const needsContent = table !== undefined || !['', 'text'].includes(kind);
  if (origin.kind === 'constant' && !table && origin.value !== null) convert(origin.value, false);
  if (missing === 'fallback' && !isBlank(saved.fallback)) convert(saved.fallback, false);
  const optional = String(saved.optional) === 'true';
  return {
    index,
    to,
    steps,
    origin,
    sources,
    optional,
    needsContent,
    isSingle: needsContent || kind === 'text' || format !== 'json',
    table,
    missing,
    fallback: saved.fallback,
    convert,
  };
}
