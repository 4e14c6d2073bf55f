// Headings match in any letter case: a record spells them as the settings that read it do.
import { isObject, tryParseJson } from '../../../model/objects';

/** Asked only when a file is read, since the flows around a node change without it. */
export type Names = () => Iterable<string>;

/** The settings that hold a field or an expression, and those that hold lists of such settings. */
const FIELDS = new Set('field source from expression key version deliveryId searchFields value path show'.split(' '));
const LISTS = new Set('rules when transforms fields remember cancelWhen'.split(' '));
const PLACEHOLDERS = /(?<=\{\{).*?(?=\}\})/g;
const PUNCTUATION = /[.[\]'"`$@{}()=<>!&|?*,]/;

export const folded = (name: string): string => name.toUpperCase().normalize();

function namesInSchema(schema: unknown): string[] {
  if (!isObject(schema)) return [];
  const { properties, required } = schema;
  const own = [...(isObject(properties) ? Object.keys(properties) : []), ...(Array.isArray(required) ? required : [])];
  return [...own.map(String), ...Object.values(schema).flatMap(namesInSchema)];
}

/** What it has in quotation marks, and what stands between its punctuation. Headers, properties and functions are no columns. */
function namesInField(field: string): string[] {
  const text = field.replace(/\bmsg[.:]payload\b|\b(?:header:|msg[.:])[\w.-]+|(?<![\w'"`])\$\w+/g, '');
  const quoted = text.split(/['"`]/).filter((_, at) => at % 2 === 1);
  const whole = /^[$@[]/.test(text) ? [] : [text];
  return [...text.split(PUNCTUATION), ...quoted, ...whole].map((name) => name.trim()).filter(Boolean);
}

/** The names by which a node's saved settings may read a record's fields. */
export function namesIn(settings: unknown, isNested = false): string[] {
  if (Array.isArray(settings)) return settings.flatMap((each) => namesIn(each, true));
  if (!isObject(settings)) return [];
  return Object.entries(settings).flatMap(([name, value]) => {
    if (name === 'schema') return namesInSchema(typeof value === 'string' ? tryParseJson(value) : value);
    if (LISTS.has(name)) return namesIn(value);
    if (name === 'path' && typeof value === 'string') return (value.match(PLACEHOLDERS) ?? []).flatMap(namesInField);
    // In a rule or a map, `value` is a constant.
    if (!FIELDS.has(name) || (isNested && name === 'value')) return [];
    return [value].flat().flatMap((each) => (typeof each === 'string' ? namesInField(each) : namesIn(each, true)));
  });
}

/**
 * The names under which a record has a heading's value: as the settings spell it, and in each way if they differ.
 * Headings that differ only in case stay as they are.
 */
export function respeller(headings: string[], names: Names | undefined): (heading: string) => string[] {
  const spellings = Map.groupBy(new Set(names?.()), folded);
  for (const [key, alike] of Map.groupBy(headings, folded)) if (alike.length > 1) spellings.delete(key);
  return (heading) => spellings.get(folded(heading)) ?? [heading];
}
