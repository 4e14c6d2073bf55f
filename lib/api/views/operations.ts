import { recordView } from '../../masking/record';
import type { AttemptView, OperationDetailView, OperationView } from '../../model/views';
import type { Attempt, Operation, StoredRecord } from '../../model/work';
import { decode } from '../../store/encoding';
import type { OperationStory } from '../../store/queries/story';
import { errorView, timeText, type Wording } from './wording';

export function operationView(operation: Operation, wording: Wording): OperationView {
  const { id, route, status, reason, key, run, parent, rule, ruleName, attempts, dueAt } = operation;
  return {
    id,
    route,
    routeName: wording.nameOf(route),
    status,
    reason,
    key,
    run,
    parent,
    rule,
    ruleName,
    attempts,
    case: operation.caseId,
    nextAttemptAt: status === 'retrying' && dueAt !== null ? timeText(dueAt) : null,
    createdAt: timeText(operation.createdAt),
    updatedAt: timeText(operation.updatedAt),
  };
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

export function operationDetailView(story: OperationStory, wording: Wording): OperationDetailView {
  const { operation, attempts } = story;
  const record = recordView(decode<StoredRecord>(story.record));
  const running = operation.status === 'running' && !attempts.some(({ number }) => number === operation.attempts);
  const ended = attempts.map((attempt) => attemptView(attempt, wording));
  return {
    ...operationView(operation, wording),
    record,
    attemptLog: running ? [...ended, runningView(operation)] : ended,
    children: story.children.map((child) => operationView(child, wording)),
    origin: operation.origin,
    output: operation.output,
    idempotencyKey: operation.idempotencyKey,
    waitsFor: story.waitsFor,
  };
}
