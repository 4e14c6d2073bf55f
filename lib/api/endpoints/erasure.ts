import { Type } from '@sinclair/typebox';
import { erase } from '../../cases/erasure';
import { about, COUNT, FLAG, NAME, shape } from '../../model/json-schema';
import { shownFields } from '../../model/search-values';
import { isFinished } from '../../model/work';
import type { Relative } from '../../store/queries/erasure';
import { full, read } from '../access';
import { actorOf } from '../actor';
import { endpoint } from '../endpoint';
import { PAGING, readPage } from '../paging';
import { NOTE } from '../parameters';
import { timeText, wordingOf } from '../views/wording';

const MOST_NAMED = 100;

/** One for each route, key and set of search fields. If there are many, each route gets its share. */
function distinct(found: Relative[]): Relative[] {
  const listed = found.filter((each) => each.listed && isFinished(each.status));
  const byName = new Map(listed.map((each) => [JSON.stringify([each.route, each.key, shownFields(each)]), each]));
  const routes = [...Map.groupBy(byName.values(), ({ route }) => route).values()];
  return routes.flatMap((own) => own.slice(0, Math.ceil(MOST_NAMED / routes.length)));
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
      note: NOTE,
    }),
    async handle({ body: { search, route: only, dryRun = false, upTo, note } }, context) {
      const { engine } = context.services;
      const result = await erase(engine, { search, route: only, dryRun, upTo, actor: actorOf(context, note) });
      const [open, wording] = await Promise.all([
        engine.read('operationsById', result.unfinished.slice(0, MOST_NAMED)),
        wordingOf(context),
      ]);
      const { operations, cases, others, left } = result;
      const unfinished = open.map(({ id, route, status, caseId }) => ({
        operation: id,
        route,
        routeName: wording.nameOf(route),
        status,
        case: status === 'clarification' ? caseId : null,
      }));
      const records = distinct(dryRun ? result.found : []).map((each) => ({
        route: each.route,
        routeName: wording.nameOf(each.route),
        key: each.key,
        fields: shownFields(each),
      }));
      return { operations, cases, others, records, unfinished, left, upTo: result.upTo };
    },
  }),
  endpoint('GET erasures', {
    summary: 'List who has erased how much, newest first',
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
      return { ...page, items };
    },
  }),
];
