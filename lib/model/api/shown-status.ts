import type { Status } from '../work/operations';
import type { Explanation } from './views';

/** A status in people's words: what was rejected or reprocessed has not failed, nor was a cancelled record skipped. */
export function shownStatus(state: {
  status: Status;
  explanation: Explanation | null;
}): Status | 'rejected' | 'withdrawn' | 'superseded' {
  const code = state.explanation?.code ?? '';
  if (code === 'continued' && state.status === 'failed') return 'superseded';
  if (code.startsWith('rejected-by-')) return 'rejected';
  return code.startsWith('cancelled-by-') ? 'withdrawn' : state.status;
}
