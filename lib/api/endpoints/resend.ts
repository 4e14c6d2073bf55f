import { Type, type Static } from '@sinclair/typebox';
import { resendOperation } from '../../cases/actions';
import { about, COUNT, shape } from '../../model/api/json-schema';
import { STATUSES } from '../../model/work/operations';
import { full, read } from '../access';
import { actorOf } from '../actor';
import type { Context } from '../context';
import { endpoint } from '../endpoint';
import { listedIds, SELECTION, startBulk, statusFilter } from '../filters/bulk-selection';
import { OPERATION_FILTER } from '../filters/operation-search';
import { NOTE } from '../filters/parameters';
import { inSequence, resendableByFilter } from '../filters/resend-selection';
import { operationView } from '../views/operations';
import { wordingOf } from '../views/wording';

const FILTER = shape({ ...OPERATION_FILTER.properties, status: Type.Optional(statusFilter(STATUSES)) });
const OPERATIONS = shape({
  ...SELECTION,
  filter: Type.Optional(about('The finished records that `GET operations` finds with it', FILTER)),
  endedBy: Type.Optional(about('From `GET operations/resendable`. Whatever ended later is left alone.', COUNT)),
});

async function idsOf(selection: Static<typeof OPERATIONS>, context: Context): Promise<number[]> {
  const { ids, filter } = selection;
  if (ids || !filter) return inSequence(listedIds(selection), context.services.engine);
  const wanted = typeof filter.status === 'string' ? filter.status.split(/, ?/) : filter.status;
  const status = wanted && STATUSES.filter((each) => wanted.includes(each));
  return (await resendableByFilter({ ...filter, status }, selection, context)).ids;
}

export const resendEndpoints = [
  endpoint('POST operations/:id/resend', {
    summary: 'Send a finished record again, as a new operation',
    access: full('history'),
    body: shape({ note: NOTE }),
    async handle({ params: { id }, body: { note } }, context) {
      const operation = await resendOperation(context.services.engine, id, actorOf(context, note));
      return operationView(operation, await wordingOf(context));
    },
  }),
  endpoint('GET operations/resendable', {
    summary: 'Count the records that a resend with this filter would cover',
    access: read('history'),
    query: OPERATION_FILTER,
    async handle({ query }, context) {
      const { ids, upTo, endedBy } = await resendableByFilter(query, {}, context);
      return { count: ids.length, upTo, endedBy };
    },
  }),
  endpoint('POST operations/resend', {
    summary: 'Resend many records in growing waves, oldest first, and halt when one fails',
    access: full('history'),
    body: OPERATIONS,
    async handle({ body }, context) {
      return startBulk('resend', await idsOf(body, context), body.note, context);
    },
  }),
];
