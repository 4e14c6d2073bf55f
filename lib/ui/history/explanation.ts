import type { OperationView } from '../../model/views';
import type { Words } from '../words/words';

/** The API leaves out the time of a retry, which only the browser can put in the reader's zone. */
export function explanationOf(
  { explanation, nextAttemptAt }: Pick<OperationView, 'explanation' | 'nextAttemptAt'>,
  { t, shortMoment }: Pick<Words, 't' | 'shortMoment'>,
): string {
  if (explanation?.code !== 'waits-for-retry' || !nextAttemptAt) return explanation?.message ?? '';
  return `${t('operation.nextAttempt', { time: shortMoment(nextAttemptAt) })} · ${explanation.message}`;
}
