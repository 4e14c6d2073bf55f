import { Type, type Static } from '@sinclair/typebox';
import type { Bulk } from '../../model/bulk';
import { about, ID, listOf, oneOf, shape } from '../../model/json-schema';
import { problem, ProblemError } from '../../model/problem';
import type { BulkView } from '../../model/views';
import { CASE_STATUSES, type CaseStatus } from '../../model/work';
import { full, read } from '../access';
import { actorOf } from '../actor';
import { CASE_FILTER, matchingCases } from '../case-search';
import type { Context } from '../context';
import { endpoint } from '../endpoint';
import { NOTE } from '../parameters';
import { bulkView } from '../views/cases';

const STATUS = `(?:${CASE_STATUSES.join('|')})`;
/** A list, or text with commas as in a query. */
const STATUS_FILTER = Type.Unsafe<string | CaseStatus[]>({
  type: ['string', 'array'],
  pattern: `^${STATUS}(?:, ?${STATUS})*$`,
  items: oneOf(CASE_STATUSES),
});
const FILTER = shape({ ...CASE_FILTER.properties, status: Type.Optional(STATUS_FILTER) });

type Selection = Static<typeof SELECTION>;
const SELECTION = shape({
  ids: Type.Optional(
    listOf(Type.Unsafe<number | string>({ ...ID, type: ['integer', 'string'], pattern: '^\\d{1,15}$' })),
  ),
  filter: Type.Optional(about('The open cases that `GET cases` finds with it', FILTER)),
  note: NOTE,
});

async function idsOf({ ids, filter }: Selection, context: Context): Promise<number[]> {
  if (ids && !filter) return ids.map(Number);
  if (ids || !filter) throw new ProblemError(problem('data', 'ids-or-filter'));
  const found: number[] = [];
  if (filter.status && !filter.status.includes('open')) return found;
  for await (const { id } of matchingCases({ ...filter, status: ['open'] }, context)) found.push(id);
  return found;
}

async function start(action: Bulk['action'], selection: Selection, context: Context): Promise<BulkView> {
  const ids = await idsOf(selection, context);
  return bulkView(await context.services.api.bulks.start(action, ids, actorOf(context, selection.note)), context);
}

export const bulkEndpoints = [
  endpoint('POST cases/reprocess', {
    summary: 'Reprocess many cases in growing waves, and halt when the same cause returns',
    access: full('clarification'),
    body: SELECTION,
    handle: ({ body }, context) => start('reprocess', body, context),
  }),
  endpoint('POST cases/close', {
    summary: 'Close many cases',
    access: full('clarification'),
    body: SELECTION,
    handle: ({ body }, context) => start('close', body, context),
  }),
  endpoint('GET bulks/:id', {
    summary: 'Show the progress of a bulk action',
    access: read('clarification'),
    handle: async ({ params: { id } }, context) => bulkView(await context.services.api.bulks.find(id), context),
  }),
];
