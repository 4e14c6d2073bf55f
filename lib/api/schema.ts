// Short ways to write the JSON Schemas of calls.

export type Schema = Record<string, unknown>;

export const TEXT: Schema = { type: 'string' };
export const NAME: Schema = { type: 'string', minLength: 1, maxLength: 2000 };
export const COUNT: Schema = { type: 'integer' };
export const ID: Schema = { type: 'integer', minimum: 1, maximum: Number.MAX_SAFE_INTEGER };
export const FLAG: Schema = { type: 'boolean' };
export const TIME: Schema = { type: 'string', format: 'date-time' };
export const OBJECT: Schema = { type: 'object' };
export const ANY: Schema = {};

export const about = (description: string, schema: Schema): Schema => ({ ...schema, description });
export const oneOf = (choices: readonly string[]): Schema => ({ type: 'string', enum: choices });
export const listOf = (items: Schema): Schema => ({ type: 'array', items });

export const orNull = (schema: Schema): Schema =>
  schema.type && !schema.enum && !schema.title
    ? { ...schema, type: [schema.type, 'null'].flat() }
    : { anyOf: [schema, { type: 'null' }] };

/** An object with these properties and no others. */
export const shape = (required: Record<string, Schema>, optional: Record<string, Schema> = {}): Schema => ({
  type: 'object',
  properties: { ...required, ...optional },
  required: Object.keys(required),
  additionalProperties: false,
});

export const ROUTE = about('The id of a dispatch or route node', NAME);
export const KEY = about('A whole business key', NAME);
export const NOTE = about('Kept in the trail', orNull({ type: 'string', maxLength: 10_000 }));
