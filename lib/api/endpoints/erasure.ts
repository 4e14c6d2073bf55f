import { Type } from '@sinclair/typebox';
import type { Engine } from '../../engine/engine';
import { about, COUNT, FLAG, NAME, shape } from '../../model/api/json-schema';
import type { ErasedFilesView } from '../../model/api/views';
import { shownFields } from '../../model/records/search-values';
import { full, read } from '../access';
import { actorOf } from '../actor';
import { endpoint } from '../endpoint';
import { PAGING, readPage } from '../filters/paging';
import { NOTE } from '../filters/parameters';
import { timeText, wordingOf } from '../views/wording';

const MOST_NAMED = 100;

async function filesOf(engine: Engine): Promise<ErasedFilesView> {
  if (engine.settings.shared) return { scrubbing: null, copies: [] };
  return { scrubbing: await engine.read('isScrubbing'), copies: await engine.keptCopies() };
}

export const erasureEndpoints = [
  endpoint('POST erase', {
    summary: 'Erase the finished records that a key or search value finds, wherever they have gone',
    access: full('history'),
    body: shape({
      search: about('A whole key, search field value or delivery id, or an operation’s number as `#437`', NAME),
      route: Type.Optional(about('Look only on this dispatch or route, if the value means others elsewhere', NAME)),
      dryRun: Type.Optional(about('Only say what would be erased', FLAG)),
      upTo: Type.Optional(about('From the preview. Whatever came later is left alone.', COUNT)),
      keepKeys: Type.Optional(about('With false, no key is kept, and so the target gets no deletion for it', FLAG)),
      note: NOTE,
    }),
    async handle({ body: { search, route, dryRun = false, upTo, keepKeys = true, note } }, context) {
      const { engine, runs, api } = context.services;
      const { visibleRoutes } = engine;
      const asked = { search, route, upTo, visibleRoutes, deleters: keepKeys ? runs.deleters() : undefined };
      const result = await (dryRun ? api.eraser.preview(asked) : api.eraser.erase(asked, actorOf(context, note)));
      const [open, wording, files] = await Promise.all([
        engine.read('operationsById', result.unfinished.slice(0, MOST_NAMED)),
        wordingOf(context),
        filesOf(engine),
      ]);
      const on = (each: { route: string }): { route: string; routeName: string } => ({
        route: each.route,
        routeName: wording.nameOf(each.route),
      });
      const { operations, cases, others, left, unsure } = result;
      return {
        operations,
        cases,
        others,
        records: result.records.map((each) => ({
          ...on(each),
          key: each.key,
          fields: shownFields(each),
          unread: each.unread ? each.id : null,
        })),
        unfinished: open.map((each) => ({
          operation: each.id,
          ...on(each),
          status: each.status,
          case: each.status === 'clarification' ? each.caseId : null,
        })),
        sharedKeys: result.sharedKeys.map((each) => ({ ...each, ...on(each) })),
        doubtful: result.doubtful.map((each) => ({ operation: each.id, ...on(each) })),
        left,
        unsure,
        keptKeys: result.keptKeys.map((each) => ({ ...each, ...on(each) })),
        upTo: result.upTo,
        files,
      };
    },
  }),
  endpoint('GET erasures', {
    summary: 'List who has erased how much, newest first, and say whether the store’s files are clean of it',
    access: read('history'),
    query: PAGING,
    async handle({ query }, { services }) {
      const page = await readPage(query, (range) => services.engine.read('findErasures', range));
      const items = page.items.map(({ id, at, user = null, note = null, operations, cases }) => ({
        id,
        at: timeText(at),
        user,
        note,
        operations,
        cases,
      }));
      return { ...page, items, files: await filesOf(services.engine) };
    },
  }),
];
