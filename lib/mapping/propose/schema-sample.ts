// The fields that a JSON Schema describes.
import { follow } from '../../document/fields/accessor';
import { pathTo } from '../../document/fields/path-syntax';
import type { MapField } from '../../model/config/map-fields';
import { isJsonObject } from '../../model/objects';

type Schema = Record<string, unknown>;

const TYPES: Record<string, MapField> = {
  string: { as: 'text' },
  number: { as: 'number' },
  integer: { as: 'number' },
  boolean: { as: 'boolean' },
  date: { as: 'date', pattern: 'YYYY-MM-DD' },
  'date-time': { as: 'date', pattern: 'YYYY-MM-DDTHH:mm:ssZ' },
};

const schemasIn = (list: unknown): Schema[] => [list].flat().filter(isJsonObject);

export function isSchema(value: unknown): value is Schema {
  if (!isJsonObject(value)) return false;
  const { $schema, type, properties, items, allOf, $ref } = value;
  const describesObject = isJsonObject(properties) && Object.values(properties).every(isJsonObject);
  if (typeof $schema === 'string' && $schema.includes('json-schema.org')) return true;
  if (type === 'array') return isJsonObject(items);
  return (
    (type === 'object' || type === undefined) && (describesObject || Array.isArray(allOf) || typeof $ref === 'string')
  );
}

/** The schema and all that it takes in. Of alternatives, the first that is not null counts. */
function partsOf(schema: Schema, root: Schema, around: Schema[]): Schema[] {
  if (around.includes(schema)) return [];
  const { $ref, allOf, anyOf, oneOf } = schema;
  const keys = typeof $ref === 'string' && $ref.startsWith('#') ? $ref.split('/').slice(1) : undefined;
  const referred =
    keys &&
    follow(
      root,
      keys.map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~')),
    );
  const alternative = schemasIn(anyOf ?? oneOf).find(({ type }) => type !== 'null');
  const others = [...schemasIn(referred), ...schemasIn(allOf), ...schemasIn(alternative)];
  return [schema, ...others.flatMap((other) => partsOf(other, root, [...around, schema]))];
}

/** What contains itself is followed once. */
export function* schemaFields(
  schema: Schema,
  root = schema,
  to = '$',
  optional = false,
  around: Schema[] = [],
): Generator<MapField> {
  const parts = partsOf(schema, root, around);
  const merged = Object.assign({}, ...parts.toReversed()) as Schema;
  const inside = [...around, ...parts];
  const properties = parts.flatMap((part) => (isJsonObject(part.properties) ? Object.entries(part.properties) : []));
  const required = parts.flatMap((part) => part.required);
  if (merged.readOnly === true) return;
  if (isJsonObject(merged.items)) return yield* schemaFields(merged.items, root, `${to}[*]`, optional, inside);
  for (const [key, child] of properties) {
    if (isJsonObject(child))
      yield* schemaFields(child, root, pathTo(to, key), optional || !required.includes(key), inside);
  }
  if (properties.length > 0 || to === '$' || (merged.$ref !== undefined && parts.length === 1)) return;
  const only = Array.isArray(merged.enum) && merged.enum.length === 1 ? (merged.enum[0] as unknown) : merged.const;
  const kinds = [merged.format, merged.type].flat();
  const typed = kinds
    .map((kind) => (Object.hasOwn(TYPES, String(kind)) ? TYPES[String(kind)] : undefined))
    .find(Boolean);
  yield { to, ...typed, ...(only === undefined ? optional && { optional } : { value: only }) };
}
