// Building blocks for the API's schemas. Each is JSON Schema at run time, and a type through TypeBox's `Static`.
// Ajv does the validating, so `Type.Unsafe` may use keywords that TypeBox has no builder for.
import {
  Type,
  type ObjectOptions,
  type Static,
  type TArray,
  type TObject,
  type TProperties,
  type TSchema,
  type TUnsafe,
} from '@sinclair/typebox';

interface JsonTypes {
  string: string;
  number: number;
  integer: number;
  null: null;
}

export const TEXT = Type.String();
export const NAME = Type.String({ minLength: 1, maxLength: 2000 });
export const COUNT = Type.Integer();
export const ID = Type.Integer({ minimum: 1, maximum: Number.MAX_SAFE_INTEGER });
export const FLAG = Type.Boolean();
export const TIME = Type.String({ format: 'date-time' });
export const ANY = Type.Unknown();

/** An object whose properties the schema leaves open. `Value` is the model's type for it. */
export const objectOf = <Value extends object>(): TUnsafe<Value> => Type.Unsafe<Value>({ type: 'object' });
export const OBJECT = objectOf<Record<string, unknown>>();

/** Text whose values the schema leaves open. `Value` is the model's type for it. */
export const stringOf = <Value extends string>(): TUnsafe<Value> => Type.Unsafe<Value>({ type: 'string' });

export const about = <Schema extends TSchema>(description: string, schema: Schema): Schema => ({
  ...schema,
  description,
});

export const listOf = <Item extends TSchema>(item: Item): TArray<Item> => Type.Array(item);

// The next three prefer `enum` and a list of types to TypeBox's `anyOf`, for which Ajv cannot say what it expected.

export const oneOf = <const Choice extends string>(choices: readonly Choice[]): TUnsafe<Choice> =>
  Type.Unsafe<Choice>({ type: 'string', enum: choices });

export const either = <Name extends keyof JsonTypes>(...type: Name[]): TUnsafe<JsonTypes[Name]> =>
  Type.Unsafe<JsonTypes[Name]>({ type });

export const orNull = <Schema extends TSchema>(schema: Schema): TUnsafe<Static<Schema> | null> =>
  Type.Unsafe<Static<Schema> | null>(
    schema.type && !schema.enum && !schema.title
      ? { ...schema, type: [schema.type, 'null'].flat() }
      : Type.Union([schema, Type.Null()]),
  );

/** An object with these properties and no others. One with a `title` is a named component in openapi.json. */
export const shape = <Properties extends TProperties>(
  properties: Properties,
  options: Pick<ObjectOptions, 'title'> = {},
): TObject<Properties> => Type.Object(properties, { ...options, additionalProperties: false });
