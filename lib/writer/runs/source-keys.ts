// Keeps a route's source keys, and their counts, in line with the operations that they follow.
import { scopedId } from '../../model/work/ids';
import { ageOf, detailOf, isFinished, type Operation } from '../../model/work/operations';
import type { RouteState } from '../../model/work/routes';
import { noKeys, type KeySource, type KeyState, type SourceKey } from '../../model/work/source-keys';
import type { Ledger } from '../../store/ledger/ledger';
import * as mappings from '../../store/ledger/mappings';
import { termOfKey } from '../../store/statements/search-terms';
import { keyIn } from './comparison';

/** In place of a request: the key is in the source, but its record has not got past the dispatch. */
export const HELD_AT_DISPATCH = -1;

export function sourceFor(route: RouteState, trigger: string, key: string | null): KeySource {
  const sources = (route.sources ??= []);
  const known = sources.find((each) => each.trigger === trigger && each.key === key);
  if (known) return known;
  const source = { id: (sources.at(-1)?.id ?? 0) + 1, trigger, key, count: 0 };
  sources.push(source);
  return source;
}

export const sourceOf = ({ sources }: RouteState, row: SourceKey): KeySource | undefined =>
  sources?.find(({ id }) => id === row.source);

function count(ledger: Ledger, row: SourceKey, change: 1 | -1): void {
  const route = ledger.routes.get(row.route);
  (route.keys ??= noKeys())[row.state] += change;
  // Rows from before format 12 were not counted.
  if (row.request === HELD_AT_DISPATCH && row.state === 'delivered')
    route.keysHeld = Math.max(0, (route.keysHeld ?? 0) + change);
  const source = sourceOf(route, row);
  if (source) source.count += change;
}

export function addKey(ledger: Ledger, given: Omit<SourceKey, 'term' | 'erased'>): SourceKey {
  const key = keyIn(given);
  // No key begins with a line break, as the id of a content does.
  const row = { ...given, term: key.startsWith('\n') ? null : termOfKey(key), erased: null };
  count(ledger, row, 1);
  return ledger.sourceKeys.put(row);
}

export function changeKey(ledger: Ledger, row: SourceKey, changes: Partial<SourceKey>): void {
  count(ledger, row, -1);
  count(ledger, Object.assign(row, changes), 1);
}

export function forgetKey(ledger: Ledger, row: SourceKey): void {
  count(ledger, row, -1);
  ledger.sourceKeys.remove(row);
  if (!row.erased) return;
  ledger.table(mappings.erasedKeys).put({ id: row.id, route: row.route });
  ledger.totals.hasErasedKeys = true;
}

export function keyStateOf({ status, reason }: Operation): Exclude<KeyState, 'vanished'> {
  if (status === 'completed') return 'delivered';
  if (status === 'failed' || reason === 'cancelled') return 'closed';
  return status === 'clarification' || status === 'skipped' ? status : 'waiting';
}

function rowIdOf(ledger: Ledger, operation: Operation): string | null {
  const { route, key } = operation;
  const { sources, kind } = ledger.routes.get(route);
  if (!sources) return null;
  return detailOf(operation).sourceKey ?? (key === null || kind === 'dispatch' ? null : scopedId(route, key));
}

/** A run's record that is resent after its deletion is at the target again, and the next full run must miss it. */
function keyBroughtBack(ledger: Ledger, id: string, operation: Operation): SourceKey | undefined {
  const run = ledger.runs.peek(ledger.operations.peek(operation.origin)?.run ?? null);
  const { resend, deletion, sourceKey } = detailOf(operation);
  if (!run || !resend || deletion || sourceKey || isFinished(operation.status)) return undefined;
  const route = ledger.routes.get(operation.route);
  const source = sourceFor(route, run.trigger, route.policy.key ?? '[]').id;
  const seen = { since: run.id, seenIn: run.id, request: 0 };
  return addKey(ledger, {
    id,
    route: route.id,
    spelling: operation.spelling,
    source,
    alsoIn: null,
    ...seen,
    digest: null,
    operation: operation.origin,
    state: 'waiting',
  });
}

/** For a new operation that no run has just read: a replacement, or a message. */
export async function noteOtherRecord(ledger: Ledger, operation: Operation): Promise<void> {
  const id = rowIdOf(ledger, operation);
  const row = id === null ? undefined : ((await ledger.sourceKeys.find(id)) ?? keyBroughtBack(ledger, id, operation));
  if (!row || row.route !== operation.route || isFinished(operation.status)) return;
  if (row.request === HELD_AT_DISPATCH) changeKey(ledger, row, { request: 0 });
  if (operation.origin !== null && operation.origin === row.operation) row.operation = operation.id;
  else if (ageOf(operation) > (row.operation ?? 0)) Object.assign(row, { operation: operation.id, digest: null });
}

/** Whether it is a run's deletion of a key that the source has, so that it would remove a record in use. */
export async function isNeedlessDeletion(ledger: Ledger, operation: Operation): Promise<boolean> {
  const { deletion, checkpoint } = detailOf(operation);
  const id = deletion && !checkpoint && operation.origin === null ? rowIdOf(ledger, operation) : null;
  return id !== null && ((await ledger.sourceKeys.find(id))?.source ?? 0) > 0;
}

function follow(ledger: Ledger, row: SourceKey, operation: Operation): void {
  const state = keyStateOf(operation);
  // Nobody has judged its record, so the next run sends it.
  if (operation.reason === 'cancelled' || (operation.reason === 'closed' && operation.caseId === null)) {
    Object.assign(row, { digest: null, operation: null });
  }
  if (row.source > 0) return changeKey(ledger, row, { state });
  if (!detailOf(operation).deletion || row.operation === null) return changeKey(ledger, row, { state: 'vanished' });
  // To close the case about a key that has moved says that the target is to keep it.
  const isKept = state === 'closed' && ledger.cases.peek(operation.caseId)?.code === 'key-moved';
  if (state === 'delivered' || state === 'skipped' || isKept) forgetKey(ledger, row);
  else changeKey(ledger, row, { state });
}

/** Must come after all changes of status in a transaction. */
export async function followOperations(ledger: Ledger): Promise<void> {
  if (!ledger.routes.all().some(({ sources }) => sources)) return;
  const changed = ledger.operations
    .all()
    .filter(({ updatedAt, status, caseId }) => updatedAt === ledger.now && (status !== 'running' || caseId !== null))
    .filter(({ route }) => ledger.routes.peek(route));
  const ids = changed.map((operation) => rowIdOf(ledger, operation));
  await ledger.sourceKeys.load(ids);
  for (const [index, operation] of changed.entries()) {
    const row = ledger.sourceKeys.peek(ids[index] ?? null);
    if (row?.operation === operation.id) follow(ledger, row, operation);
    if (operation.status !== 'completed' || operation.key === null || !ids[index]) continue;
    // The target has got another record of the key after the source's.
    const own = await ledger.sourceKeys.find(scopedId(operation.route, operation.key));
    if (own?.state === 'delivered' && own.operation !== operation.id) own.digest = null;
  }
}
