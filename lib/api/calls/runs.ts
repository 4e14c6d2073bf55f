import { isRounded } from '../../document/json';
import type { StartRequest } from '../../engine/runs/runs';
import { problem, ProblemError } from '../../model/problem';
import type { RunView } from '../../model/views';
import { full, read } from '../access';
import { call, type Context } from '../call';
import { pageSchema, PAGING, readPage, type Paging } from '../paging';
import { about, FLAG, ROUTE } from '../schema';
import { runView } from '../views/execution';
import { RUN, RUN_TYPE } from '../views/schemas';
import { wordingOf } from '../views/wording';

async function show({ id }: { id: number }, context: Context): Promise<RunView> {
  const run = await context.services.engine.read('runById', id);
  if (!run) throw new ProblemError(problem('data', 'run-not-found', { id }));
  return runView(run, await wordingOf(context));
}

async function start(
  { id: route, ...request }: { id: string } & Pick<StartRequest, 'type' | 'keys' | 'force'>,
  context: Context,
): Promise<RunView | null> {
  const { type = 'keys', keys = [] } = request;
  const rounded = [keys].flat().find(isRounded);
  if (rounded) throw new ProblemError(problem('data', 'send-as-text', { value: String(rounded) }));
  // Whoever names a few keys does not mean the whole source.
  if (type !== 'keys' && keys.length > 0) throw new ProblemError(problem('data', 'keys-unwanted', { type }));
  const user = context.caller.user ?? undefined;
  const run = await context.services.runs.start({ ...request, route, startedBy: 'person', user });
  return run && runView(run, await wordingOf(context));
}

export const runCalls = [
  call({
    method: 'GET',
    path: 'runs',
    summary: 'List runs, newest first',
    access: read('execution'),
    input: { route: ROUTE, ...PAGING },
    answer: pageSchema(RUN),
    async handle({ route, ...paging }: Paging & { route?: string }, context) {
      const page = await readPage(paging, (range) => context.services.engine.read('findRuns', { route, ...range }));
      const wording = await wordingOf(context);
      return { ...page, items: page.items.map((run) => runView(run, wording)) };
    },
  }),
  call({
    method: 'GET',
    path: 'runs/:id',
    summary: 'Show a run',
    access: read('execution'),
    answer: RUN,
    handle: show,
  }),
  call({
    method: 'POST',
    path: 'routes/:id/runs',
    summary: 'Start a run',
    access: full('execution'),
    input: {
      type: about('Without it, `keys` if there are any, or else the trigger’s own', RUN_TYPE),
      keys: about('A list, or pasted text', { type: ['array', 'string'], items: { type: ['string', 'number'] } }),
      force: about('Also send unchanged records', FLAG),
    },
    answer: RUN,
    handle: start,
  }),
  call({
    method: 'POST',
    path: 'runs/:id/cancel',
    summary: 'Stop a run, and withdraw its waiting operations',
    access: full('execution'),
    answer: RUN,
    async handle(input: { id: number }, context) {
      await context.services.runs.cancel(input.id);
      return show(input, context);
    },
  }),
];
