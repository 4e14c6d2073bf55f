// The responses that serve the editing of records.
import { Type, type Static } from '@sinclair/typebox';
import type { Clue } from '../../cases/clues';
import type { FieldGuide } from '../../records/field-guide';
import { about, listOf, objectOf, shape } from '../json-schema';

export type FormView = Static<typeof FORM>;
const FORM = shape({
  guide: Type.Optional(about('Titles, types and choices from the route’s schema', objectOf<FieldGuide>())),
  clues: about('The fields, values or words by which the cause points into the record', listOf(objectOf<Clue>())),
});

export const EDITING_RESPONSES = {
  'GET cases/:id/form': FORM,
};
