import type { Bulk } from '../../model/bulk';
import { describe, problem, ProblemError } from '../../model/problem';
import type { BulkView, CaseDetailView, CaseView } from '../../model/views';
import type { Case, StoredRecord } from '../../model/work';
import { decode } from '../../store/encoding';
import type { Context } from '../context';
import { Censor } from '../masking/censor';
import { Masks } from '../masking/masks';
import { recordView } from '../masking/record';
import { errorView, timeText, wordingOf, type Wording } from './wording';

function caseView(item: Case, wording: Wording, censor: Censor): CaseView {
  const { id, operation, route, key, status, previous, next, reprocessedAs, detail } = item;
  return {
    id,
    operation,
    route,
    routeName: wording.nameOf(route),
    key,
    status,
    cause: errorView(detail.problem, wording.language, censor).message,
    group: item.causeGroup,
    error: { code: item.code, class: detail.problem.class },
    reply: censor.reply(detail.reply),
    node: detail.node ?? null,
    ...(detail.nearMiss && { nearMiss: censor.nearMiss(detail.nearMiss) }),
    previous,
    next,
    reprocessedAs,
    createdAt: timeText(item.createdAt),
    updatedAt: timeText(item.updatedAt),
  };
}

/** Loads what the views of these cases need, and returns a function that builds the view of one. */
export async function caseViewer(items: Case[], context: Context): Promise<(item: Case) => CaseView> {
  const operations = items.map(({ operation }) => operation);
  const [wording, censorOf] = await Promise.all([wordingOf(context), context.services.api.censors.load(operations)]);
  return (item) => caseView(item, wording, censorOf(item.operation));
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
    ...caseView(item, wording, new Censor(masks.secrets)),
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
  const show = await caseViewer(returned.slice(-1), context);
  const sentences = [
    ...(bulk.problem ? [describe(bulk.problem, context.language)] : []),
    ...returned.slice(-1).map((item) => show(item).cause),
  ];
  return { id, action, status, total, done, passed, cause: sentences.join(' ') || null };
}
