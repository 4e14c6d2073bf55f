// Erases the finished records that a key or search value finds, wherever they have gone.
import { searchTerm } from '../document/search-term';
import type { Engine } from '../engine/engine';
import type { ErasureGroup, ErasureOutcome, ErasureStep } from '../model/erasure';
import { scopedId } from '../model/ids';
import { problem, ProblemError } from '../model/problem';
import { isFinished, type Actor } from '../model/work';
import type { Relative } from '../store/queries/erasure';

const FOUND_AT_ONCE = 1000;
const GROUPS_AT_ONCE = 200;
const MOST_FOUND = 100_000;

export interface ErasureRequest {
  search: string;
  /** Only this route's records are looked for. They are still erased wherever they have gone. */
  route?: string;
  dryRun: boolean;
  /** Operations with a higher id are not looked for. */
  upTo?: number;
  actor: Actor;
}

export interface ErasureResult extends Omit<ErasureOutcome, 'erasure'> {
  /** The operations that it concerns, on the routes that the caller sees. */
  found: Relative[];
  left: number;
  upTo: number;
}

async function idsFound(engine: Engine, { search, route, upTo }: ErasureRequest): Promise<number[]> {
  const ids: number[] = [];
  for (let before = upTo === undefined ? undefined : upTo + 1; ; before = ids.at(-1)) {
    const page = await engine.read('findOperations', { search, route, before, limit: FOUND_AT_ONCE });
    ids.push(...page.map(({ id }) => id));
    if (ids.length > MOST_FOUND) throw new ProblemError(problem('data', 'erasure-too-large', { limit: MOST_FOUND }));
    if (page.length < FOUND_AT_ONCE) return ids;
  }
}

/** A team erases on its own routes, and at a dispatch that has only handed the record over to those. */
function permitted(relatives: Relative[], routes: readonly string[] | undefined): Relative[] {
  if (!routes) return relatives;
  const isHandOver = ({ listed, status }: Relative): boolean => !listed && status === 'completed';
  const hasOthers = new Set(relatives.filter(({ route }) => !routes.includes(route)).map(({ parent }) => parent));
  return relatives.filter((each) => routes.includes(each.route) || (isHandOver(each) && !hasOthers.has(each.id)));
}

/** Those by which the others are found come last, so that an erasure which is cut off can be repeated. */
function groupsOf(operations: Relative[], found: Set<number>): ErasureGroup[] {
  const groups = [...Map.groupBy(operations, ({ body }) => body)].map(([body, members]) => ({
    body,
    operations: members.map(({ id }) => id),
  }));
  const rank = (group: ErasureGroup): number => Number(group.operations.some((id) => found.has(id)));
  return groups.sort((a, b) => rank(a) - rank(b));
}

export async function erase(engine: Engine, request: ErasureRequest): Promise<ErasureResult> {
  const { search, route: only, dryRun, upTo, actor } = request;
  const term = searchTerm(search);
  if (term === '') throw new ProblemError(problem('data', 'erasure-needs-search'));
  const ids = await idsFound(engine, request);
  const relatives = await engine.whole.read('relativesOf', { ids, term });
  const operations = permitted(relatives, engine.visibleRoutes);
  const remains = {
    term,
    keys: [...new Set(operations.flatMap(({ route, key }) => (key === null ? [] : scopedId(route, key))))],
    routes: (await engine.read('allRoutes'))
      .map(({ id }) => id)
      .filter((id) => only === undefined || id === only || operations.some(({ route }) => route === id)),
    everywhere: engine.visibleRoutes === undefined && only === undefined,
  };

  const total: ErasureOutcome = { operations: 0, cases: 0, others: 0, unfinished: [] };
  async function commit(groups: ErasureGroup[], last?: ErasureStep['remains']): Promise<void> {
    for (let start = 0; start === 0 || start < groups.length; start += GROUPS_AT_ONCE) {
      const isLast = start + GROUPS_AT_ONCE >= groups.length;
      const step = { groups: groups.slice(start, start + GROUPS_AT_ONCE), erasure: total.erasure };
      const outcome = await engine.commit('erase', { ...step, remains: isLast ? last : undefined, dryRun, actor });
      total.erasure = outcome.erasure;
      for (const count of ['operations', 'cases', 'others'] as const) total[count] += outcome[count];
      total.unfinished.push(...outcome.unfinished);
    }
  }

  if (!dryRun) await engine.rewriteFiles('later');
  await commit(groupsOf(operations, new Set(ids)), remains);
  if (!dryRun) {
    // A route may have stored an alert since the search. From now on it refuses them.
    const known = new Set(relatives.map(({ id }) => id));
    const alerts = await engine.whole.read('relativesOfAlerts', { ids: [...known], term });
    const late = alerts.filter(({ id }) => !known.has(id));
    relatives.push(...late);
    if (late.length > 0) await commit(groupsOf(permitted(late, engine.visibleRoutes), new Set()));
    await engine.rewriteFiles('now').catch((error: unknown) => {
      throw new ProblemError(problem('system', 'erased-not-rewritten', {}, [ProblemError.from(error).problem]));
    });
  }
  const open = relatives.filter(({ status }) => !isFinished(status)).map(({ id }) => id);
  const unfinished = [...new Set([...open, ...total.unfinished])];
  const found = operations.filter(({ route }) => engine.visibleRoutes?.includes(route) ?? true);
  return { ...total, found, unfinished, left: relatives.length - total.operations, upTo: upTo ?? ids[0] ?? 0 };
}
