import type { OperationView } from '../../model/api/views';
import type { Words } from '../words/words';

/** The API leaves out the time of a retry or of a wait's end, which only the browser can put in the reader's zone. */
export function explanationOf(
  { explanation, nextAttemptAt, waitsUntil }: Pick<OperationView, 'explanation' | 'nextAttemptAt' | 'waitsUntil'>,
  { t, shortMoment }: Pick<Words, 't' | 'shortMoment'>,
): string {
  if (explanation && waitsUntil) {
    const ending = explanation.code === 'waits-for-signal' ? 'operation.waitLimit' : 'operation.waitEnds';
    return `${explanation.message} ${t(ending, { time: shortMoment(waitsUntil) })}`;
  }
  if (explanation?.code !== 'waits-for-retry' || !nextAttemptAt) return explanation?.message ?? '';
  return `${t('operation.nextAttempt', { time: shortMoment(nextAttemptAt) })} · ${explanation.message}`;
}
