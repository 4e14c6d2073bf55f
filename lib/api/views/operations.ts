import type { AttemptView, OperationDetailView, OperationView } from '../../model/views';
import type { Attempt, Operation, StoredRecord } from '../../model/work';
import { decode } from '../../store/encoding';
import type { OperationStory } from '../../store/queries/history';
import { Censor } from '../masking/censor';
import { Masks } from '../masking/masks';
import { recordView } from '../masking/record';
import { errorView, timeText, type Wording } from './wording';

export function operationView(operation: Operation, wording: Wording, censor: Censor): OperationView {
  const { id, route, status, reason, key, run, parent, rule, ruleName, attempts, dueAt } = operation;
  return {
    id,
    route,
    routeName: wording.nameOf(route),
    status,
    reason: reason && censor.text(reason),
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

function attemptView(attempt: Attempt, { language }: Wording, censor: Censor): AttemptView {
  const { problem, node, reply, late, calls = [], omittedCalls = 0, path = [] } = attempt.detail ?? {};
  return {
    attempt: attempt.number,
    startedAt: timeText(attempt.startedAt),
    endedAt: timeText(attempt.endedAt),
    outcome: attempt.outcome,
    error: problem ? { ...errorView(problem, language, censor), class: problem.class } : null,
    node: node ?? null,
    reply: censor.reply(reply),
    calls: calls.map((call) => ({ ...call, reply: call.reply && censor.text(call.reply) })),
    omittedCalls,
    path,
    snapshot: attempt.snapshot,
    late: late
      ? {
          at: timeText(late.at),
          outcome: late.outcome,
          error: late.problem ? errorView(late.problem, language, censor) : null,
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
  const masks = new Masks();
  const record = recordView(decode<StoredRecord>(story.record), masks);
  const censor = new Censor(masks.secrets);
  const running = operation.status === 'running' && !attempts.some(({ number }) => number === operation.attempts);
  const ended = attempts.map((attempt) => attemptView(attempt, wording, censor));
  return {
    ...operationView(operation, wording, censor),
    record,
    attemptLog: running ? [...ended, runningView(operation)] : ended,
    children: story.children.map((child) => operationView(child, wording, censor)),
    origin: operation.origin,
    output: operation.output,
    idempotencyKey: operation.idempotencyKey,
    waitsFor: story.waitsFor,
  };
}
