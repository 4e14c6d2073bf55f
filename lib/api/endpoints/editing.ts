// What a form needs to edit a case's record.
import { cluesOf } from '../../model/cases/clues';
import { problem, ProblemError } from '../../model/problems/problem';
import { read } from '../access';
import { endpoint } from '../endpoint';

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
];
