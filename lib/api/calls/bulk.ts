import { findBulk, startBulk } from '../../engine/bulk';
import type { Bulk } from '../../model/bulk';
import { problem, ProblemError } from '../../model/problem';
import { CASE_STATUSES, type CaseStatus } from '../../model/work';
import { full, read } from '../access';
import { actorOf } from '../actor';
import { call, type Call, type Context } from '../call';
import { matchingCases, type CaseFilter } from '../case-search';
import { about, ID, listOf, NOTE, oneOf, shape } from '../schema';
import { bulkView } from '../views/cases';
import { BULK } from '../views/schemas';
import { CASE_FILTER } from './clarification';

interface Selection {
  ids?: (number | string)[];
  filter?: Omit<CaseFilter, 'status'> & { status?: string | CaseStatus[] };
  note?: string | null;
}

const STATUS = `(?:${CASE_STATUSES.join('|')})`;
const status = { type: ['string', 'array'], pattern: `^${STATUS}(?:, ?${STATUS})*$`, items: oneOf(CASE_STATUSES) };
const SELECTION = {
  ids: listOf({ ...ID, type: ['integer', 'string'], pattern: '^\\d{1,15}$' }),
  filter: about('The open cases that `GET cases` finds with it', shape({}, { ...CASE_FILTER, status })),
  note: NOTE,
};

async function idsOf({ ids, filter }: Selection, context: Context): Promise<number[]> {
  if (ids && !filter) return ids.map(Number);
  if (ids || !filter) throw new ProblemError(problem('data', 'ids-or-filter'));
  const found: number[] = [];
  if (filter.status && !filter.status.includes('open')) return found;
  for await (const { id } of matchingCases({ ...filter, status: ['open'] }, context)) found.push(id);
  return found;
}

const starting = (action: Bulk['action'], summary: string): Call =>
  call({
    method: 'POST',
    path: `cases/${action}`,
    summary,
    access: full('clarification'),
    input: SELECTION,
    answer: BULK,
    async handle(selection: Selection, context) {
      const ids = await idsOf(selection, context);
      return bulkView(await startBulk(context.services.engine, action, ids, actorOf(context, selection.note)), context);
    },
  });

export const bulkCalls = [
  starting('reprocess', 'Reprocess many cases in growing waves, and halt when the same cause returns'),
  starting('close', 'Close many cases'),
  call({
    method: 'GET',
    path: 'bulks/:id',
    summary: 'Show the progress of a bulk action',
    access: read('clarification'),
    answer: BULK,
    handle: async ({ id }: { id: number }, context) => bulkView(await findBulk(context.services.engine, id), context),
  }),
];
