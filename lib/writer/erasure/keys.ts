// Takes a person's business keys out of what routes remember, and out of the runs and shrink cases that list them.
import { searchTerm } from '../../document/values/search-term';
import { GONE } from '../../masking/quotes';
import type { Case } from '../../model/cases/cases';
import type { ItemOf } from '../../model/cases/erasure';
import { excerpt } from '../../model/problems/problem';
import { searchValuesOf } from '../../model/records/search-values';
import { keysListedBy, type Run } from '../../model/work/runs';
import { patternOf } from '../../store/erasure/unread';
import { saveSearchValues, unindexRunKeys } from '../../store/statements/key-history';
import { storedTerm } from '../../store/statements/search-terms';
import * as mappings from '../../store/unit-of-work/mappings';
import type { UnitOfWork } from '../../store/unit-of-work/unit-of-work';
import { forgetKey } from '../runs/source-keys';
import { noteRemovedText } from '../text-index/stale';

/** Returns how many it has forgotten or kept. One that work has come to need since the plan was made stays as it is. */
export async function eraseKeys(db: UnitOfWork, items: ItemOf<'key'>[]): Promise<number> {
  const ids = items.map(({ id }) => id);
  await db.keyQueues.load(ids);
  await db.routes.load((await db.sourceKeys.load(ids)).map(({ route }) => route));
  let count = 0;
  for (const { id, isKept } of items) {
    const [keyQueue, sourceKey] = [db.keyQueues.peek(id), db.sourceKeys.peek(id)];
    const isBusy = (keyQueue?.head ?? null) !== null;
    const hasVanished = sourceKey !== undefined && sourceKey.source < 0;
    if (!(keyQueue ?? sourceKey) || (isBusy && !(isKept && hasVanished))) continue;
    count += 1;
    if (keyQueue && !isBusy) db.keyQueues.remove(keyQueue);
    if (!sourceKey) continue;
    sourceKey.erased = isKept ? 1 : null;
    if (!isKept) forgetKey(db, sourceKey);
    else if (!hasVanished) Object.assign(sourceKey, { digest: null, operation: null });
  }
  return count;
}

function without(keys: string[], terms: string[]): string[] {
  const gone = new Set(terms);
  return keys.filter((key) => !gone.has(searchTerm(key)));
}

function unlist(run: Run, terms: string[]): void {
  run.keys &&= without(run.keys, terms);
  run.missingKeys &&= without(run.missingKeys, terms);
  const { vanished } = run;
  if (vanished) {
    const kept = new Set(without(vanished.keys, terms));
    vanished.routes &&= vanished.routes.filter((_, index) => kept.has(vanished.keys[index] ?? ''));
    vanished.keys = vanished.keys.filter((key) => kept.has(key));
  }
  run.indexedKeys = keysListedBy(run).length;
}

/** Returns how many of the runs are still there. */
export async function cleanRuns(db: UnitOfWork, items: ItemOf<'run'>[]): Promise<number> {
  let count = 0;
  for (const { id, terms } of items) {
    const run = await db.runs.find(id);
    if (!run) continue;
    count += 1;
    unlist(run, terms);
    await unindexRunKeys(db.tx, id, terms.map(storedTerm));
  }
  return count;
}

export async function cleanRunAlerts(db: UnitOfWork, items: ItemOf<'alert'>[]): Promise<void> {
  for (const { id, terms } of items) {
    const event = (await db.table(mappings.alerts).find(id))?.event;
    if (event?.kind === 'run') unlist(event.run, terms);
  }
}

function unname(item: Case, keys: string[], searchValues: string, terms: string[]): void {
  const { problem, trail } = item.detail;
  const value = keys.map((key) => excerpt(key, 40)).join(', ');
  item.searchValues = searchValues;
  problem.because = problem.because?.flatMap((cause) =>
    cause.code !== 'source-shrunk-keys' ? cause : value ? { ...cause, params: { value } } : [],
  );
  for (const entry of trail) for (const term of terms) entry.note &&= entry.note.replace(patternOf(term), GONE);
}

/** Such a case is about a whole run, and says who accepted its loss. Returns how many are still there. */
export async function cleanShrinkCases(db: UnitOfWork, items: ItemOf<'shrinkCase'>[]): Promise<number> {
  const alerts = db.table(mappings.alerts);
  let count = 0;
  for (const { id, terms } of items) {
    const operation = await db.findOperation(id);
    if (!operation) continue;
    count += 1;
    const keys = without(searchValuesOf(operation).others, terms);
    const searchValues = (operation.searchValues = JSON.stringify({ fields: [], others: keys }));
    await saveSearchValues(db.tx, operation, terms.map(storedTerm));
    await db.cases.loadBy('operation', [id]);
    const cases = db.cases.all().flatMap((item) => (item.operation === id ? item.id : []));
    await noteRemovedText(db, { cases, operations: [id] });
    await alerts.loadBy('operation', [id]);
    const announced = alerts.all().flatMap(({ event }) => (event.kind === 'case' ? event.item : []));
    for (const item of [...db.cases.all(), ...announced]) {
      if (item.operation === id) unname(item, keys, searchValues, terms);
    }
  }
  return count;
}
