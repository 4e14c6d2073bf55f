import { closeCase, reprocessCase } from '../../engine/clarification';
import type { Engine } from '../../engine/engine';
import { checkOpen } from '../../engine/lifecycle/clarify';
import type { CaseView, CauseGroupView, Page } from '../../model/views';
import { CASE_STATUSES, type Case, type StoredRecord } from '../../model/work';
import { decode } from '../../store/encoding';
import { full, read } from '../access';
import { actorOf } from '../actor';
import { call, type Context } from '../call';
import { matchingCases, type CaseFilter } from '../case-search';
import { editedPayload } from '../masking/edit';
import { pageSchema, PAGING, readPage, type Paging } from '../paging';
import { about, ANY, KEY, listOf, NAME, NOTE, oneOf, ROUTE, shape } from '../schema';
import { caseDetailView, caseViewer } from '../views/cases';
import { CASE, CASE_DETAIL, CAUSE_GROUP } from '../views/schemas';
import { timeText } from '../views/wording';

export const CASE_FILTER = {
  route: ROUTE,
  status: listOf(oneOf(CASE_STATUSES)),
  cause: about('A case’s `group`, an error code, or words of the cause', NAME),
  key: KEY,
  q: about('Part of a key, words of the cause, or the id of a case or its operation', NAME),
};

interface Action {
  id: number;
  note?: string | null;
}

const viewOf = async (item: Case, context: Context): Promise<CaseView> => (await caseViewer([item], context))(item);

async function list(input: CaseFilter & Paging, context: Context): Promise<Page<CaseView>> {
  const page = await readPage(input, async (range) => {
    const found: Case[] = [];
    for await (const item of matchingCases(input, context, range)) if (found.push(item) === range.limit) break;
    return found;
  });
  return { ...page, items: page.items.map(await caseViewer(page.items, context)) };
}

async function groups({ route }: CaseFilter, context: Context): Promise<{ items: CauseGroupView[] }> {
  const found = await context.services.engine.read('openCaseGroups', route);
  const show = await caseViewer(
    found.map(({ newest }) => newest),
    context,
  );
  const items = found.map(({ newest, count, firstAt }) => {
    const { group, cause, nearMiss, routeName, createdAt: lastAt } = show(newest);
    const { code } = newest;
    return {
      group,
      newest: newest.id,
      cause,
      nearMiss,
      code,
      route: newest.route,
      routeName,
      count,
      firstAt: timeText(firstAt),
      lastAt,
    };
  });
  return { items };
}

async function readEdit(engine: Engine, id: number, given: unknown): Promise<(() => unknown) | undefined> {
  if (given === undefined || given === null) return undefined;
  const found = await engine.read('caseWithRecord', id);
  checkOpen(found?.item, id);
  const edited = editedPayload(decode<StoredRecord>(found.record), given);
  return edited && ((): unknown => edited.payload);
}

export const clarificationCalls = [
  call({
    method: 'GET',
    path: 'cases',
    summary: 'List cases, newest first',
    access: read('clarification'),
    input: { ...CASE_FILTER, ...PAGING },
    answer: pageSchema(CASE),
    handle: list,
  }),
  call({
    method: 'GET',
    path: 'cases/groups',
    summary: 'Group the open cases by cause, largest group first',
    access: read('clarification'),
    input: { route: ROUTE },
    answer: shape({ items: listOf(CAUSE_GROUP) }),
    handle: groups,
  }),
  call({
    method: 'GET',
    path: 'cases/:id',
    summary: 'Show a case with its record and trail',
    access: read('clarification'),
    answer: CASE_DETAIL,
    handle: ({ id }: { id: number }, context) => caseDetailView(id, context),
  }),
  call({
    method: 'POST',
    path: 'cases/:id/reprocess',
    summary: 'Process an open case’s record again',
    access: full('clarification'),
    input: {
      payload: about('An edited payload, as an object or as text. Masks stand for their secrets.', ANY),
      route: about('Another route to send it to', NAME),
      note: NOTE,
    },
    answer: CASE,
    async handle({ id, payload, route, note }: Action & { payload?: unknown; route?: string }, context) {
      const { engine } = context.services;
      const edit = await readEdit(engine, id, payload);
      return viewOf(await reprocessCase(engine, id, { edit, route, ...actorOf(context, note) }), context);
    },
  }),
  call({
    method: 'POST',
    path: 'cases/:id/close',
    summary: 'Give an open case up',
    access: full('clarification'),
    input: { note: NOTE },
    answer: CASE,
    handle: async ({ id, note }: Action, context) =>
      viewOf(await closeCase(context.services.engine, id, actorOf(context, note)), context),
  }),
];
