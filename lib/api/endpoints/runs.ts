import { Type, type Static } from '@sinclair/typebox';
import { isRounded } from '../../document/values/decimal';
import { about, COUNT, either, FLAG, shape, TEXT } from '../../model/api/json-schema';
import { RUN_TYPE, type RunView } from '../../model/api/views';
import { problem, ProblemError } from '../../model/problems/problem';
import { full, read } from '../access';
import type { Context } from '../context';
import { endpoint } from '../endpoint';
import { PAGING, readPage } from '../filters/paging';
import { ROUTE_ID } from '../filters/parameters';
import { runViewer } from '../views/runs';

const KEYS_ON_A_PAGE = 10_000;
const KEYS = Type.Unsafe<string | (string | number)[]>({
  type: ['array', 'string'],
  items: either('string', 'number'),
});
const START_BODY = shape({
  type: Type.Optional(about('Without it, `keys` if there are any, or else the trigger’s own', RUN_TYPE)),
  keys: Type.Optional(about('A list, or pasted text', KEYS)),
  trigger: Type.Optional(about('The id of the trigger, where the route has several', TEXT)),
  force: Type.Optional(about('Also send unchanged records', FLAG)),
  lastRun: Type.Optional(
    about('The latest run that was seen, or 0. The same start since then is not repeated.', COUNT),
  ),
});

async function show(id: number, context: Context): Promise<RunView> {
  const run = await context.services.engine.read('runById', id);
  if (!run) throw new ProblemError(problem('data', 'run-not-found', { id }));
  return (await runViewer([run], context))(run);
}

async function start(route: string, request: Static<typeof START_BODY>, context: Context): Promise<RunView> {
  const { type = 'keys', keys = [] } = request;
  const rounded = [keys].flat().find(isRounded);
  if (rounded) throw new ProblemError(problem('data', 'send-as-text', { value: String(rounded) }));
  // Whoever names a few keys does not mean the whole source.
  if (type !== 'keys' && keys.length > 0) throw new ProblemError(problem('data', 'keys-unwanted', { type }));
  const user = context.caller.user ?? undefined;
  const { runs, engine } = context.services;
  const trigger = runs.triggersOf(route).find(({ id }) => id === request.trigger);
  if (request.trigger !== undefined && !trigger) throw new ProblemError(problem('flow', 'no-trigger'));
  const run = await runs.start({
    ...request,
    trigger,
    route,
    startedBy: 'person',
    user,
    decidesFor: engine.visibleRoutes,
  });
  if (!run) throw new Error('Only a scheduled run can be passed over');
  return (await runViewer([run], context))(run);
}

export const runEndpoints = [
  endpoint('GET runs', {
    summary: 'List runs, newest first',
    access: read('execution'),
    query: shape({ route: Type.Optional(ROUTE_ID), ...PAGING.properties }),
    async handle({ query: { route, ...paging } }, context) {
      const page = await readPage(paging, (range) => context.services.engine.read('findRuns', { route, ...range }));
      return { ...page, items: page.items.map(await runViewer(page.items, context)) };
    },
  }),
  endpoint('GET runs/:id', {
    summary: 'Show a run',
    access: read('execution'),
    handle: ({ params }, context) => show(params.id, context),
  }),
  endpoint('GET routes/:id/vanished', {
    summary: 'List the keys that a route’s source has stopped returning, and that have not been deleted',
    access: read('execution'),
    query: shape({ after: Type.Optional(about('The `next` of the page before', TEXT)) }),
    async handle({ params: { id: route }, query: { after } }, { services }) {
      const items = await services.engine.read('vanishedKeys', { route, after, limit: KEYS_ON_A_PAGE });
      return { items, next: items[KEYS_ON_A_PAGE - 1] ?? null };
    },
  }),
  endpoint('POST routes/:id/runs', {
    summary: 'Start a run',
    access: full('execution'),
    body: START_BODY,
    handle: ({ params, body }, context) => start(params.id, body, context),
  }),
  endpoint('POST runs/:id/cancel', {
    summary: 'Stop a run, and withdraw its waiting operations',
    access: full('execution'),
    async handle({ params: { id } }, context) {
      await context.services.runs.cancel(id, context.services.engine.visibleRoutes);
      return show(id, context);
    },
  }),
];
