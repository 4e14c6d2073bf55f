// Which operations a bulk resend covers, and in which order.
import type { Engine } from '../../engine/engine';
import { isResendable, routeAndKeyOf } from '../../model/cases/resend';
import { sequenceOf, type Operation } from '../../model/work/operations';
import type { Context } from '../context';
import { matchingOperations, type OperationFilter } from './operation-search';

const READ_AT_ONCE = 1000;

/** The highest id, and the latest end, among the operations that a person has been told of. */
interface Confirmed {
  upTo?: number;
  endedBy?: number;
}

export interface ResendSelection extends Required<Confirmed> {
  /** Oldest record first. */
  ids: number[];
}

async function* pagesOf(filter: OperationFilter, context: Context, upTo?: number): AsyncGenerator<Operation[]> {
  for (let before = upTo === undefined ? undefined : upTo + 1; ;) {
    const page = await matchingOperations({ ...filter, view: 'records' }, context, { before, limit: READ_AT_ONCE });
    yield page;
    if (page.length < READ_AT_ONCE) return;
    before = page.at(-1)?.id;
  }
}

/** Notes the parents of these operations, and theirs in turn. */
async function noteAncestors(engine: Engine, operations: Operation[], parents: Map<number, number>): Promise<void> {
  for (let generation = operations; generation.length > 0;) {
    for (const { id, parent } of generation) if (parent !== null) parents.set(id, parent);
    const unknown = generation.flatMap(({ parent }) => (parent === null || parents.has(parent) ? [] : parent));
    generation = await engine.read('operationsById', [...new Set(unknown)]);
  }
}

function* ancestorsOf(id: number, parents: Map<number, number>): Generator<number> {
  for (let next = parents.get(id); next !== undefined; next = parents.get(next)) yield next;
}

interface Standing {
  sequence: number;
  routeAndKey: string | undefined;
}

const standingOf = (operation: Operation): Standing => ({
  sequence: sequenceOf(operation),
  routeAndKey: routeAndKeyOf(operation),
});

/** A key's later records follow its oldest at once, so that an action that halts never leaves it at an old one. */
function oldestFirst(standings: Map<number, Standing>): number[] {
  const sorted = [...standings].sort(([a, ofA], [b, ofB]) => ofA.sequence - ofB.sequence || a - b);
  return [...Map.groupBy(sorted, ([id, { routeAndKey }]) => routeAndKey ?? id).values()].flat().map(([id]) => id);
}

/**
 * The matching records that can be resent, each once. So it leaves out a child whose parent will make it anew, and a
 * repeated delivery of a record that is covered itself.
 */
export async function resendableByFilter(
  filter: OperationFilter,
  { upTo, endedBy = Infinity }: Confirmed,
  context: Context,
): Promise<ResendSelection> {
  const { engine } = context.services;
  const hasRoute = ({ route }: Operation): boolean =>
    engine.routes.has(route) || engine.whyAbsent(route).code !== 'route-gone';
  const standings = new Map<number, Standing>();
  const [parents, originals] = [new Map<number, number>(), new Map<number, number>()];
  const seen = { upTo: 0, endedBy: 0 };
  for await (const page of pagesOf(filter, context, upTo)) {
    const chosen = page.filter((each) => isResendable(each) && each.updatedAt <= endedBy && hasRoute(each));
    for (const operation of chosen) {
      const { id, reason, origin, updatedAt } = operation;
      standings.set(id, standingOf(operation));
      if (reason === 'duplicate' && origin !== null) originals.set(id, origin);
      seen.upTo = Math.max(seen.upTo, id);
      seen.endedBy = Math.max(seen.endedBy, updatedAt);
    }
    await noteAncestors(engine, chosen, parents);
  }
  const covered = new Set([...standings.keys(), ...parents.values()]);
  const ids = oldestFirst(standings).filter((id) => {
    const original = originals.get(id);
    if (original !== undefined && covered.has(original)) return false;
    if (original !== undefined) covered.add(original);
    return ![...ancestorsOf(id, parents)].some((ancestor) => standings.has(ancestor));
  });
  return { ...seen, ids };
}

/** Oldest record first. A reprocessed record is older than its id. */
export async function inSequence(ids: number[], engine: Engine): Promise<number[]> {
  const standings = new Map(ids.map((id): [number, Standing] => [id, { sequence: id, routeAndKey: undefined }]));
  for (let start = 0; start < ids.length; start += READ_AT_ONCE) {
    const operations = await engine.read('operationsById', ids.slice(start, start + READ_AT_ONCE));
    for (const operation of operations) standings.set(operation.id, standingOf(operation));
  }
  return oldestFirst(standings);
}
