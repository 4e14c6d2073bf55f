// The endpoints that the map's form uses. Nothing here changes the store.
import { Type } from '@sinclair/typebox';
import { pairFields } from '../../mapping/propose/pairing';
import { sourceOutline } from '../../mapping/propose/source-outline';
import { readTargetSample } from '../../mapping/propose/target-sample';
import { readSource } from '../../mapping/source/read-source';
import { about, ANY, OBJECT, orNull, shape, TEXT } from '../../model/api/json-schema';
import { unlessProblem } from '../../model/problems/problem';
import { lookUp } from '../../tables/look-up';
import type { Access } from '../access';
import { endpoint, type Endpoint } from '../endpoint';
import { previewMap } from '../trials/map-preview';
import { recordOf } from '../trials/test-message';

/** An expression can read the environment and cost much time, so only those who may deploy flows may send a map. */
const DESIGNERS: Access = [['flows.write']];
const PAYLOAD = Type.Optional(about('The source record: an object, or JSON, XML or CSV as text', ANY));

export const mappingEndpoints: Endpoint[] = [
  endpoint('POST map/preview', {
    summary: 'Apply a map to a record, and say what is wrong with each field',
    access: DESIGNERS,
    body: shape({
      map: about('A map node’s `fields`, `keep`, `format` and `delimiter`', OBJECT),
      payload: PAYLOAD,
      headers: Type.Optional(orNull(OBJECT)),
      msg: Type.Optional(about('Other message properties', orNull(OBJECT))),
      node: Type.Optional(about('The id of the map, whose deployed environment and context then count', TEXT)),
      flow: Type.Optional(about('The id of its tab, if it is not deployed there yet', TEXT)),
      group: Type.Optional(about('The id of its group on that tab', TEXT)),
    }),
    handle({ body }, { services, language }) {
      const place = { node: body.node ?? '', flow: body.flow, group: body.group };
      const { headers } = recordOf(body, undefined);
      return previewMap(
        {
          settings: services.withEnvironment(place, body.map).value,
          msg: { ...body.msg, payload: body.payload },
          headers,
          compileExpression: services.expressionsAt(place),
          lookUp: async (wanted) => (services.hasStore ? lookUp(services.engine, wanted) : []),
        },
        language,
      );
    },
  }),
  endpoint('POST map/propose', {
    summary: 'Propose a map’s fields from a sample of the target, and pair them with a record’s',
    access: DESIGNERS,
    body: shape({ target: about('JSON, a JSON Schema, XML, or CSV with a header', TEXT), payload: PAYLOAD }),
    handle({ body: { target, payload } }) {
      const sample = readTargetSample(target);
      const outline = unlessProblem(() => sourceOutline(readSource(payload))) ?? [];
      const sourceFields = outline.map(({ field }) => field);
      return { ...sample, fields: pairFields(sample.fields, sample.format, sourceFields) };
    },
  }),
];
