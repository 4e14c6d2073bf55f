// What a person needs to know to edit a case's record, or to send it elsewhere.
import { Type } from '@sinclair/typebox';
import { fittingRoutes } from '../../cases/fitting-routes';
import { about, ANY, shape } from '../../model/api/json-schema';
import { cluesOf } from '../../model/cases/clues';
import { problem, ProblemError } from '../../model/problems/problem';
import { full, read } from '../access';
import { endpoint } from '../endpoint';
import { readEdit } from './clarification';

export const editingEndpoints = [
  endpoint('GET cases/:id/form', {
    summary: 'Say what the schema and the cause know about the fields of a case’s record',
    access: read('clarification'),
    async handle({ params: { id } }, { services: { engine } }) {
      const item = await engine.read('caseById', id);
      if (!item) throw new ProblemError(problem('data', 'case-not-found', { id }));
      return { guide: engine.routes.get(item.route)?.planner.intake.guide, clues: cluesOf(item) };
    },
  }),
  endpoint('POST cases/:id/routes', {
    summary: 'List the other routes that would take an open case’s record. Nothing is changed.',
    access: full('clarification'),
    body: shape({ payload: Type.Optional(about('An edited payload, as for Reprocess', ANY)) }),
    handle: async ({ params: { id }, body: { payload } }, context) => ({
      items: await fittingRoutes(context.services.engine, id, await readEdit(id, payload, context)),
    }),
  }),
];
