// Parameters that several endpoints take.
import { Type } from '@sinclair/typebox';
import { about, NAME, orNull } from '../../model/api/json-schema';

export const ROUTE_ID = about('The id of a dispatch or route node', NAME);
export const KEY = about('A whole business key', NAME);
export const SEARCH = about(
  'A whole business key, search field value or delivery id in any letter case, or a number as `#437`',
  NAME,
);
export const NOTE = Type.Optional(about('Kept in the trail', orNull(Type.String({ maxLength: 10_000 }))));
