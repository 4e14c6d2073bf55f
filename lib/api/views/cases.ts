import { Masks } from '../../masking/masks';
import { recordView } from '../../masking/record';
import type { Bulk } from '../../model/bulk';
import { describe, problem, ProblemError } from '../../model/problem';
import { shownFields } from '../../model/search-values';
import type { BulkView, CaseDetailView, CaseView } from '../../model/views';
import type { Case, StoredRecord } from '../../model/work';
import { decode } from '../../store/encoding';
import type { Context } from '../context';
import { timeText, wordingOf, type Wording } from './wording';

export function caseView(item: Case, wording: Wording): CaseView {
  const { id, operation, route, key, status, previous, next, reprocessedAs, detail } = item;
  return {
    id,
    operation,
    route,
    routeName: wording.nameOf(route),
    key,
    fields: shownFields(item),
    status,
    cause: describe(detail.problem, wording.language),
    group: item.causeGroup,
    error: { code: item.code, class: detail.problem.class },
    reply: detail.reply ?? null,
    node: detail.node ?? null,
    ...(detail.nearMiss && { nearMiss: detail.nearMiss }),
    previous,
    next,
    reprocessedAs,
    createdAt: timeText(item.createdAt),
    updatedAt: timeText(item.updatedAt),
  };
}

/** `asOf` shows the case as it was at an earlier moment. */
export async function caseDetailView(id: number, context: Context, asOf?: Case): Promise<CaseDetailView> {
  const { engine } = context.services;
  const found = await engine.read('caseWithRecord', id);
  if (!found) throw new ProblemError(problem('data', 'case-not-found', { id }));
  const item = asOf ?? found.item;
  const edit = item.detail.trail.findLast(({ action }) => action === 'edited')?.operation;
  const [wording, earlier, [edited]] = await Promise.all([
    wordingOf(context),
    engine.read('earlierCases', item.previous),
    engine.read('operationsWithRecords', edit === undefined ? [] : [edit]),
  ]);
  // Both records get the same mask for the same secret, so a diff of them shows only the secrets that were edited.
  const masks = new Masks();
  const record = recordView(decode<StoredRecord>(found.record), masks);
  return {
    ...caseView(item, wording),
    record,
    edited: edited ? recordView(decode<StoredRecord>(edited.record), masks) : null,
    trail: [...earlier, item].flatMap((each) =>
      each.detail.trail.map((entry) => ({ ...entry, at: timeText(entry.at), case: each.id })),
    ),
  };
}

export async function bulkView(bulk: Bulk, context: Context): Promise<BulkView> {
  const { id, action, status, total, done, passed, returnedIn } = bulk;
  const returned = await context.services.engine.read('earlierCases', returnedIn ?? null);
  const sentences = [
    ...(bulk.problem ? [describe(bulk.problem, context.language)] : []),
    ...returned.slice(-1).map(({ detail }) => describe(detail.problem, context.language)),
  ];
  return { id, action, status, total, done, passed, cause: sentences.join(' ') || null };
}
