// What the responses about several subjects share.
import { Type, type Static, type TArray, type TObject, type TSchema, type TUnsafe } from '@sinclair/typebox';
import type { Condition, Found } from '../../config/rules';
import { STATUSES, type Status } from '../../work/operations';
import {
  ANY,
  COUNT,
  either,
  FLAG,
  ID,
  listOf,
  OBJECT,
  objectOf,
  oneOf,
  orNull,
  shape,
  stringOf,
  TEXT,
  TIME,
} from '../json-schema';

export const ERROR_CLASS = oneOf(['data', 'routing', 'target', 'flow', 'system']);
export const NODE_NAME = shape({ id: TEXT, type: TEXT, name: Type.Optional(TEXT) });
export const REPLY = shape({ status: either('integer', 'string'), text: TEXT });
export const ON_ROUTE = { route: TEXT, routeName: TEXT };
export const TIMES = { createdAt: TIME, updatedAt: TIME };
export const NEXT = orNull(ID);
export const COUNTS = shape(
  Object.fromEntries(STATUSES.map((status) => [status, COUNT])) as Record<Status, typeof COUNT>,
  {
    title: 'Counts',
  },
);

/** One page of a list. Pass `next` as `before` to get the following page. */
export type Page<Item> = Static<ReturnType<typeof pageOf<TUnsafe<Item>>>>;
export const pageOf = <Item extends TSchema>(item: Item): TObject<{ items: TArray<Item>; next: typeof NEXT }> =>
  shape({ items: listOf(item), next: NEXT });

export type ErrorView = Static<typeof ERROR>;
export const ERROR = shape({ code: TEXT, message: TEXT }, { title: 'Error' });

/** A stored message, with secrets masked. */
export type RecordView = Static<typeof RECORD>;
export const RECORD = shape(
  {
    payload: ANY,
    /** `bytes` is a payload that is not text, given in base64. */
    format: oneOf(['json', 'xml', 'text', 'bytes']),
    headers: objectOf<Record<string, string>>(),
    properties: OBJECT,
    /** It holds data of a team that the caller is not in, so the rest is empty. */
    withheld: Type.Optional(FLAG),
  },
  { title: 'Record' },
);

export const NEAR_MISS = shape(
  {
    rule: TEXT,
    condition: objectOf<Condition>(),
    found: listOf(shape({ type: stringOf<Found['type']>(), value: TEXT })),
    name: Type.Optional(TEXT),
  },
  { title: 'NearMiss' },
);

/** The values of the search fields, by name. Several hits of one field are joined with commas. */
export const FIELDS = Type.Unsafe<Record<string, string>>({ type: 'object', additionalProperties: TEXT });
