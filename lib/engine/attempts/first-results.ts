// For `reply: result`: waits until each target has had its first attempt. The store is asked, not this process, so it
// does not matter on which instance an attempt runs.
import { describe } from '../../model/problems/problem';
import { chunksOf } from '../../model/protocol/chunks';
import { MIB } from '../../model/protocol/memory';
import type { Outcome } from '../../model/work/attempts';
import type { Status } from '../../model/work/operations';
import { decode } from '../../store/encoding';
import type { FirstOutcome } from '../../store/queries/work';
import type { Engine } from '../engine';
import { omittedOutput, RESULT_LIMIT } from './outputs';

const POLL = 100;
const BYTES_PER_READ = 4 * MIB;

export interface FirstResult {
  route: string;
  operation: number;
  status: Status;
  payload: unknown;
  error?: { code: string; message: string };
}

const STATUS_AFTER: Record<Outcome, Status> = {
  completed: 'completed',
  skipped: 'skipped',
  failed: 'failed',
  clarify: 'clarification',
  retry: 'retrying',
  unknown: 'retrying',
};

const isPending = ({ operation, attempt }: FirstOutcome): boolean =>
  !attempt && (operation.status === 'queued' || operation.status === 'running');

function resultOf({ operation, attempt, item }: FirstOutcome): FirstResult {
  const cause = attempt ? attempt.detail?.problem : operation.status === 'clarification' && item?.detail.problem;
  return {
    route: operation.route,
    operation: operation.id,
    status: attempt && operation.attempts > attempt.number ? STATUS_AFTER[attempt.outcome] : operation.status,
    payload: attempt?.output ? decode(attempt.output) : null,
    ...(cause && { error: { code: cause.code, message: describe(cause) } }),
  };
}

/** Reads in pages. A single operation needs no look at the sizes, which keeps the common case at one query. */
async function* outcomesOf(engine: Engine, ids: number[]): AsyncGenerator<FirstOutcome> {
  const sizes = ids.length > 1 ? await engine.read('firstOutputBytes', ids) : undefined;
  for (const page of chunksOf(ids, (id) => sizes?.get(id) ?? 0, BYTES_PER_READ)) {
    yield* await engine.read('firstOutcomes', page);
  }
}

/**
 * Returns the results for each of `operations`, in their order: for a dispatch, those of its target routes. `complete`
 * is false if one was still pending after `limit` milliseconds.
 */
export async function firstResults(
  engine: Engine,
  operations: number[],
  limit: number,
): Promise<{ results: FirstResult[][]; complete: boolean }> {
  const known = new Map<number, FirstOutcome>();
  const isDispatch = (found: FirstOutcome): boolean => engine.routes.get(found.operation.route)?.kind === 'dispatch';
  const pending = new Set(operations);
  let room = RESULT_LIMIT;
  let stale = false;
  let wake = (): void => undefined;
  const onSettled = (id: number): void => {
    stale = true;
    if (pending.has(id)) wake();
  };

  async function refresh(ids: number[]): Promise<void> {
    const children: number[] = [];
    for await (const found of outcomesOf(engine, ids)) {
      const size = found.attempt?.output?.length ?? 0;
      if (found.attempt && size > room) found.attempt.output = omittedOutput(size);
      else room -= size;
      known.set(found.operation.id, found);
      if (isDispatch(found)) children.push(...found.children.filter((id) => !known.has(id)));
    }
    for (const id of ids) {
      const found = known.get(id);
      if (found && isPending(found)) pending.add(id);
      else pending.delete(id);
    }
    if (children.length > 0) await refresh(children);
  }

  const deadline = performance.now() + limit;
  engine.attempts.on('settled', onSettled);
  try {
    for (;;) {
      stale = false;
      await refresh([...pending]);
      if (pending.size === 0 || performance.now() >= deadline) break;
      await new Promise<void>((resolve) => {
        const timer = setTimeout(resolve, stale ? 2 : POLL);
        wake = () => resolve(clearTimeout(timer));
      });
    }
  } finally {
    engine.attempts.off('settled', onSettled);
  }

  function under(id: number): FirstResult[] {
    const found = known.get(id);
    if (!found) return [];
    return isDispatch(found) ? found.children.flatMap(under) : [resultOf(found)];
  }
  return { results: operations.map(under), complete: pending.size === 0 };
}
