// JSON Schema through Ajv, made safe against patterns and lists that would stall the runtime.
import Ajv, { type ErrorObject, type Options, type SchemaObject, type ValidateFunction } from 'ajv';
import addFormats from 'ajv-formats';
import Ajv2019 from 'ajv/dist/2019';
import Ajv2020 from 'ajv/dist/2020';
import { parseJson } from '../../document/formats/json';
import { MAX_DEPTH, tooDeep } from '../../document/limits';
import { isLongNumber, isMultipleOf } from '../../document/values/decimal';
import { isJsonObject } from '../../model/objects';
import { excerpt, messageOf, problem, ProblemError, type Problem } from '../../model/problems/problem';
import { compilePattern } from '../pattern';
import { describeSchemaErrors } from './errors';
import { EXACT_KEYWORDS, isLong, keysInPointer, originalOf, type Original } from './keywords';

type Check = (value: unknown) => Problem | undefined;
type AjvClass = typeof Ajv | typeof Ajv2019 | typeof Ajv2020;

/** Larger values are validated only up to their first error, since every error costs memory. */
const MAX_FULLY_CHECKED = 5000;
/** The editor checks the same schemas again at every keystroke. */
const MAX_CACHED = 1000;
const cache = new Map<string, Check>();
const metaCheckers = new Map<AjvClass, Ajv>();

// Ajv tells patterns apart by their text, and wants a `code` that only standalone validators use.
const regExp = Object.assign(
  (source: string) => {
    const pattern = compilePattern(source);
    return { test: (text: string) => pattern.test(text), toString: () => source };
  },
  { code: '' },
);
const OPTIONS: Options = { strict: false, logger: false, ownProperties: true, passContext: true };
/** Ajv's own keywords whose setting is a number. */
const COUNTS = /^(?:min|max)(?:Length|Items|Properties|Contains)$/;

function validatorOf(draft: AjvClass, schema: SchemaObject, allErrors: boolean): ValidateFunction {
  const ajv = new draft({ ...OPTIONS, allErrors, verbose: true, meta: false, validateSchema: false, code: { regExp } });
  addFormats(ajv);
  // The stock pattern for this format backtracks.
  ajv.addFormat('url', (text) => /^(?:https?|ftp):\/\/\S+$/i.test(text) && URL.canParse(text));
  ajv.removeKeyword('id');
  for (const definition of EXACT_KEYWORDS) ajv.removeKeyword(definition.keyword).addKeyword(definition);
  return ajv.compile(schema);
}

function isSmall(value: unknown): boolean {
  const queue = [value];
  for (const next of queue) {
    if (typeof next !== 'object' || next === null) continue;
    for (const item of Array.isArray(next) ? next : Object.values(next)) {
      if (queue.push(item) > MAX_FULLY_CHECKED) return false;
    }
  }
  return true;
}

/** The property under which a long number, which is held as text, was refused for not being a number. */
function longNumberName({ keyword, params, data, instancePath }: ErrorObject): string[] {
  const wantsNumber = keyword === 'type' && /integer|number/.test(String(params.type));
  return wantsNumber && isLong(data) ? [keysInPointer(instancePath).findLast((key) => !/^\d+$/.test(key)) ?? ''] : [];
}

/** A long number is replaced by a double that only shows its type. The keywords that compare look at the original. */
function withNumbers(value: unknown, names: Set<string>, name = '', depth = 1): unknown {
  if (names.has(name) && isLong(value)) return isMultipleOf(String(value), '1') ? 1 : 0.5;
  if (typeof value !== 'object' || value === null) return value;
  if (depth > MAX_DEPTH) throw tooDeep();
  if (Array.isArray(value)) return value.map((item) => withNumbers(item, names, name, depth + 1));
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [
      key,
      withNumbers(item, names, /^\d+$/.test(key) ? name : key, depth + 1),
    ]),
  );
}

function checkOf(draft: AjvClass, schema: SchemaObject): Check {
  const firstError = validatorOf(draft, schema, false);
  let everyError: ValidateFunction | undefined;

  const check = (given: unknown, numbers: Set<string>): Problem | undefined => {
    const original: Original = numbers.size > 0 ? { value: given } : {};
    const value = numbers.size > 0 ? withNumbers(given, numbers) : given;
    if (firstError.call(original, value)) return undefined;
    const validate = isSmall(value) ? (everyError ??= validatorOf(draft, schema, true)) : firstError;
    if (validate !== firstError) validate.call(original, value);
    const errors = validate.errors ?? [];
    firstError.errors = validate.errors = null;
    const more = new Set([...numbers, ...errors.flatMap(longNumberName)]);
    // Each round copies the value, so the sender must not control the number of rounds.
    if (more.size > numbers.size && (validate !== firstError || more.size <= 16)) return check(given, more);
    for (const error of errors) error.data = originalOf(error.data, error.instancePath, original);
    return problem('data', 'schema-misfit', undefined, describeSchemaErrors(errors));
  };

  return (value) => {
    try {
      return check(value, new Set());
    } catch (error) {
      if (error instanceof ProblemError) return error.problem;
      return problem('data', 'schema-undecided', { detail: excerpt(messageOf(error)) });
    }
  };
}

function parseSchema(text: string): unknown {
  // Our parser gives the position of a syntax error, but turns a long number into text, which is no valid limit.
  parseJson(text, text.length - text.trimStart().length);
  return JSON.parse(text.trim());
}

/** The schema again, with a limit such as 9223372036854775807 as its digits. */
function withDigits(text: string): SchemaObject {
  return JSON.parse(text.trim(), (key, value: unknown, { source = '' }: { source?: string } = {}) => {
    return isLongNumber(source) && !COUNTS.test(key) ? source : value;
  }) as SchemaObject;
}

export function schemaObjectOf(given: unknown): SchemaObject {
  const schema = typeof given === 'string' ? parseSchema(given) : given;
  if (typeof schema === 'boolean') return schema ? {} : { not: {} };
  if (isJsonObject(schema)) return schema;
  throw new ProblemError(problem('routing', 'schema-not-object'));
}

function compile(given: unknown): Check {
  // An asynchronous validator returns a promise, which is truthy and would count as valid.
  const { $schema = '', $async: _async, ...schema } = schemaObjectOf(given);
  const isNewest = $schema
    ? /2020-12/.test($schema)
    : /"(?:prefixItems|dependentRequired|unevaluated\w+)":/.test(JSON.stringify(schema));
  const draft = isNewest ? Ajv2020 : /2019-09/.test($schema) ? Ajv2019 : Ajv;
  const meta = metaCheckers.get(draft) ?? new draft(OPTIONS);
  metaCheckers.set(draft, meta);
  if (meta.validateSchema(schema) !== true)
    throw new Error(meta.errorsText(meta.errors?.slice(0, 1), { dataVar: '#' }));
  const exact = typeof given === 'string' ? withDigits(given) : schema;
  return checkOf(draft, Object.fromEntries(Object.keys(schema).map((key) => [key, exact[key] ?? schema[key]])));
}

/** Takes the schema as an object or as JSON text. The returned function returns a problem for an invalid value. */
export function compileSchema(schema: unknown): Check {
  try {
    const text = typeof schema === 'string' ? schema : JSON.stringify(schema);
    const check = cache.get(text) ?? compile(schema);
    if (cache.size > MAX_CACHED) cache.clear();
    cache.set(text, check);
    return check;
  } catch (error) {
    const cause =
      error instanceof ProblemError
        ? error.problem
        : problem('routing', 'parser-says', { detail: excerpt(messageOf(error)) });
    throw new ProblemError(problem('routing', 'bad-schema', undefined, [cause]));
  }
}

/** Whether the schema describes an array as a whole, and not each of its items. */
export function describesList(given: unknown): boolean {
  const schema = schemaObjectOf(given);
  const keywords = ['items', 'prefixItems', 'contains', 'minItems', 'maxItems', 'uniqueItems'];
  return [schema.type].flat().includes('array') || keywords.some((keyword) => keyword in schema);
}
