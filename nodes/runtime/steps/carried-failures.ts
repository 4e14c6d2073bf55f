// A failure that a branch has let go on passes a step with its message, since the call that makes up for it may follow.
import { problem } from '../../../lib/model/problems/problem';
import type { StoredRecord } from '../../../lib/model/records/record';
import type { Message } from '../node-red';
import { carry } from '../tracking/failures/carried';
import { explained, type Failure } from '../tracking/failures/failure';
import type { CarriedFailure, MessageState } from '../tracking/message-state';
import type { AttemptTrace } from '../tracking/traces/attempt-trace';

/** What a step keeps of a message's state. */
interface AtStep {
  failures: (Pick<CarriedFailure, 'branchedAt' | 'successReturns' | 'successCalls' | 'fromLastCall'> & {
    failure: Failure;
  })[];
  accepted?: string;
  /** The names of the writes that it has made, which no later request may take for its own. */
  written?: string[];
}

/** Takes the failures over from the attempt that ends here. */
export function keepAtStep(
  trace: AttemptTrace,
  { failures, accepted }: MessageState,
  step: string,
): StoredRecord['tracking'] {
  const kept = failures.flatMap(({ failure, branchedAt, successReturns, successCalls, fromLastCall }) => {
    if (!branchedAt) return [];
    trace.handle(failure);
    const { id, type, name } = branchedAt;
    // No retry from the step would make the failed call again.
    const isNew = !failure.result.problem?.because?.some(({ code }) => code === 'failed-before-step');
    const result = explained(
      { ...failure.result, outcome: 'clarify' },
      isNew ? problem('flow', 'failed-before-step', { step }) : undefined,
    );
    return {
      failure: { ...failure, onReplaced: undefined, result: trace.attempt.masked(result) },
      branchedAt: { id, type, name },
      successReturns,
      successCalls,
      fromLastCall,
    };
  });
  const written = [...trace.attempt.writes.taken];
  return kept.length + written.length > 0 || accepted
    ? ({ failures: kept, accepted, written } satisfies AtStep)
    : undefined;
}

export function resumedState(trace: AttemptTrace, { tracking }: StoredRecord, msg: Message): Partial<MessageState> {
  const { failures = [], accepted, written = [] } = (tracking ?? {}) as Partial<AtStep>;
  for (const name of written) trace.attempt.writes.taken.add(name);
  return {
    accepted,
    visits: failures.flatMap(({ failure: { call } }) => (call ? { site: call.site, successes: 0 } : [])),
    failures: failures.map((kept) => {
      trace.fail(kept.failure);
      if (kept.branchedAt) trace.branch(kept.failure, kept.branchedAt);
      return { ...carry(kept.failure, msg), ...kept, canBeHandled: kept.fromLastCall, blocks: false, examined: true };
    }),
  };
}
