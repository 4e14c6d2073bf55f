// Reads titles, types and choices out of a JSON Schema, for the form in which a record is edited.
import { isJsonObject } from '../../model/objects';
import { FIELD_TYPES, type FieldGuide } from '../../model/records/field-guide';
import { keysInPointer } from './keywords';

type Schema = Record<string, unknown>;

/** A schema may refer to itself, so it is followed only so far. */
const MOST_LEVELS = 8;
const MOST_FIELDS = 5000;

const schemasIn = (list: unknown): Schema[] => (Array.isArray(list) ? list.filter(isJsonObject) : []);
const titleOf = ({ title }: Schema): string | undefined => (typeof title === 'string' ? title : undefined);

/** The schema, and those that hold together with it. A choice between one form and null is that form. */
function partsOf(schema: unknown, root: Schema, seen = new Set<unknown>()): Schema[] {
  if (!isJsonObject(schema) || seen.has(schema)) return [];
  seen.add(schema);
  const { $ref, allOf, anyOf, oneOf } = schema;
  const referred =
    typeof $ref === 'string' && /^#(?:\/|$)/.test($ref)
      ? keysInPointer($ref.slice(1)).reduce<unknown>((outer, key) => isJsonObject(outer) && outer[key], root)
      : undefined;
  const forms = schemasIn(anyOf ?? oneOf).filter(({ type }) => type !== 'null');
  const others = [referred, ...schemasIn(allOf), ...(forms.length === 1 ? forms : [])];
  return [schema, ...others.flatMap((other) => partsOf(other, root, seen))];
}

function choicesOf(schema: Schema): FieldGuide['choices'] {
  const listed: Schema[] = Array.isArray(schema.enum)
    ? schema.enum.map((value: unknown) => ({ const: value }))
    : schemasIn(schema.oneOf ?? schema.anyOf ?? [schema]);
  if (listed.some((each) => !('const' in each))) return undefined;
  const choices = listed.flatMap((each) => {
    const value = each.const;
    const isPlain = typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean';
    return isPlain ? { value, title: each === schema ? undefined : titleOf(each) } : [];
  });
  return choices.length > 0 ? choices : undefined;
}

export function guideOf(root: Schema): FieldGuide {
  let left = MOST_FIELDS;
  const read = (schemas: unknown[], level: number): FieldGuide => {
    if (level > MOST_LEVELS || left-- <= 0) return {};
    const parts = schemas.flatMap((schema) => partsOf(schema, root));
    const choices = parts.map(choicesOf).find(Boolean);
    const named = [...parts.flatMap(({ type }) => type), ...(choices ?? []).map(({ value }) => typeof value)];
    const types = FIELD_TYPES.filter((type) => named.includes(type));
    const properties = parts.flatMap((part) => (isJsonObject(part.properties) ? Object.entries(part.properties) : []));
    const fields = [...Map.groupBy(properties, ([name]) => name)].map(([name, entries]) => ({
      name,
      ...read(
        entries.map(([, schema]) => schema),
        level + 1,
      ),
    }));
    const items = parts.flatMap((part) => part.items ?? []);
    return {
      title: parts.map(titleOf).find(Boolean),
      types: types.length > 0 ? types : undefined,
      choices,
      fields: fields.length > 0 || named.includes('object') ? fields : undefined,
      item: items.length > 0 || named.includes('array') ? read(items, level + 1) : undefined,
    };
  };
  return read([root], 0);
}
