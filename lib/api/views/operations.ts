import { recordView } from '../../masking/record';
import { shownFields } from '../../model/search-values';
import type { AttemptView, OperationDetailView, OperationView } from '../../model/views';
import type { Attempt, Operation, StoredRecord } from '../../model/work';
import { decode } from '../../store/encoding';
import type { OperationStory } from '../../store/queries/story';
import type { Context } from '../context';
import { explainerFor, type Explainer } from './explanation';
import { errorView, timeText, wordingOf, type Wording } from './wording';

export const nextAttemptOf = ({ status, dueAt }: Operation): string | null =>
  status === 'retrying' && dueAt !== null ? timeText(dueAt) : null;

/** Without an `explainer` it has no explanation. */
export function operationView(operation: Operation, wording: Wording, explainer?: Explainer): OperationView {
  const { id, route, status, reason, key, run, parent, rule, ruleName, attempts } = operation;
  return {
    id,
    route,
    routeName: wording.nameOf(route),
    status,
    reason,
    explanation: explainer?.row(operation) ?? null,
    listed: operation.listed === 1,
    key,
    fields: shownFields(operation),
    run,
    parent,
    rule,
    ruleName,
    attempts,
    case: operation.caseId,
    nextAttemptAt: nextAttemptOf(operation),
    createdAt: timeText(operation.createdAt),
    updatedAt: timeText(operation.updatedAt),
  };
}

export async function operationViews(operations: Operation[], context: Context): Promise<OperationView[]> {
  const [wording, explainer] = await Promise.all([wordingOf(context), explainerFor(operations, context)]);
  return operations.map((operation) => operationView(operation, wording, explainer));
}

function attemptView(attempt: Attempt, { language }: Wording): AttemptView {
  const { problem, node, reply, late, calls = [], omittedCalls = 0, path = [] } = attempt.detail ?? {};
  return {
    attempt: attempt.number,
    startedAt: timeText(attempt.startedAt),
    endedAt: timeText(attempt.endedAt),
    outcome: attempt.outcome,
    error: problem ? { ...errorView(problem, language), class: problem.class } : null,
    node: node ?? null,
    reply: reply ?? null,
    calls,
    omittedCalls,
    path,
    snapshot: attempt.snapshot,
    late: late
      ? {
          at: timeText(late.at),
          outcome: late.outcome,
          error: late.problem ? errorView(late.problem, language) : null,
        }
      : null,
  };
}

/** An attempt is stored only once it has ended, so a running one is derived from its operation. */
const runningView = ({ attempts, updatedAt, snapshot }: Operation): AttemptView => ({
  attempt: attempts,
  startedAt: timeText(updatedAt),
  endedAt: null,
  outcome: 'running',
  error: null,
  node: null,
  reply: null,
  calls: [],
  omittedCalls: 0,
  path: [],
  snapshot,
  late: null,
});

export function attemptViews(operation: Operation, attempts: Attempt[], wording: Wording): AttemptView[] {
  const running = operation.status === 'running' && !attempts.some(({ number }) => number === operation.attempts);
  const ended = attempts.map((attempt) => attemptView(attempt, wording));
  return running ? [...ended, runningView(operation)] : ended;
}

export async function operationDetailView(story: OperationStory, context: Context): Promise<OperationDetailView> {
  const { operation, attempts, children } = story;
  const [wording, explainer] = await Promise.all([wordingOf(context), explainerFor([operation, ...children], context)]);
  return {
    ...operationView(operation, wording, explainer),
    record: recordView(decode<StoredRecord>(story.record)),
    attemptLog: attemptViews(operation, attempts, wording),
    children: children.map((child) => operationView(child, wording, explainer)),
    origin: operation.origin,
    output: operation.output,
    idempotencyKey: operation.idempotencyKey,
    waitsFor: story.waitsFor,
  };
}
