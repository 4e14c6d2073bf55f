// Keeps a route's source keys, and their counts, in line with the operations that they follow.
import { scopedId } from '../model/ids';
import type { RouteState } from '../model/routes';
import { noKeys, type KeySource, type KeyState, type SourceKey } from '../model/source-keys';
import { ageOf, detailOf, isFinished, type Operation } from '../model/work';
import type { Ledger } from '../store/ledger';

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
  const source = sourceOf(route, row);
  if (source) source.count += change;
}

export function addKey(ledger: Ledger, row: SourceKey): SourceKey {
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

/** For a new operation that no run has just read: a replacement, or a message. */
export async function noteOtherRecord(ledger: Ledger, operation: Operation): Promise<void> {
  const id = rowIdOf(ledger, operation);
  const row = id === null ? undefined : await ledger.sourceKeys.find(id);
  if (!row || row.route !== operation.route || isFinished(operation.status)) return;
  if (operation.origin !== null && operation.origin === row.operation) row.operation = operation.id;
  else if (ageOf(operation) > (row.operation ?? 0)) Object.assign(row, { operation: operation.id, digest: null });
}

function follow(ledger: Ledger, row: SourceKey, operation: Operation): void {
  const state = keyStateOf(operation);
  // Nobody has judged its record, so the next run sends it.
  if (operation.reason === 'cancelled' || (operation.reason === 'closed' && operation.caseId === null)) {
    Object.assign(row, { digest: null, operation: null });
  }
  if (row.source > 0) return changeKey(ledger, row, { state });
  if (state === 'delivered' && detailOf(operation).deletion) return forgetKey(ledger, row);
  const isDeleting = detailOf(operation).deletion && !isFinished(operation.status);
  changeKey(ledger, row, { state: isDeleting ? state : 'vanished' });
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
