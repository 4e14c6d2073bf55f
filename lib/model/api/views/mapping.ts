// The responses for the map's form.
import { Type, type Static } from '@sinclair/typebox';
import { MAP_CHOICES, type MapField } from '../../config/map-fields';
import { about, COUNT, listOf, objectOf, oneOf, orNull, shape, TEXT } from '../json-schema';
import { FIELD } from './rules';

export type MapPreviewView = Static<typeof MAP_PREVIEW>;
const MAP_PREVIEW = shape({
  result: about('As it would be sent, with JSON indented. It lacks the fields that have findings.', orNull(TEXT)),
  findings: listOf(
    shape({
      field: about('Its index in `fields`', COUNT),
      kind: about(
        'A mistake is in the field, a lack in the record, and an entry is missing in a table.',
        oneOf(['mistake', 'lack', 'entry']),
      ),
      message: TEXT,
    }),
  ),
  error: Type.Optional(about('Why there is no result', TEXT)),
  sourceFields: listOf(FIELD),
});

export const MAPPING_RESPONSES = {
  'POST map/preview': MAP_PREVIEW,
  'POST map/propose': shape({
    format: oneOf(MAP_CHOICES.format),
    delimiter: Type.Optional(TEXT),
    fields: listOf(objectOf<MapField>()),
  }),
};
