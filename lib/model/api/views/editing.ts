// The responses that serve the editing of records.
import { Type, type Static } from '@sinclair/typebox';
import type { Clue } from '../../cases/clues';
import type { FieldGuide } from '../../records/field-guide';
import { about, COUNT, ID, listOf, objectOf, orNull, shape, TEXT } from '../json-schema';
import { BULK, CASE, FIELD_CHANGE } from './cases';

export type FormView = Static<typeof FORM>;
const FORM = shape({
  guide: Type.Optional(about('Titles, types and choices from the route’s schema', objectOf<FieldGuide>())),
  clues: about('The fields, values or words by which the cause points into the record', listOf(objectOf<Clue>())),
});

export type CorrectionPreview = Static<typeof CORRECTION_PREVIEW>;
const CORRECTION_PREVIEW = shape({
  /** The first 20 cases, each with how many of its fields would change, and the first 5 of those. */
  items: listOf(shape({ id: ID, key: orNull(TEXT), count: COUNT, changes: listOf(FIELD_CHANGE) })),
});

export const EDITING_RESPONSES = {
  'GET cases/:id/form': FORM,
  'POST cases/:id/amend': CASE,
  'POST cases/correction': CORRECTION_PREVIEW,
  'POST cases/correct': BULK,
  'POST cases/:id/routes': shape({ items: about('The ids of the routes', listOf(TEXT)) }),
};
