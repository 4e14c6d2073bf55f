import type { Status } from '../work/operations';
import type { Explanation } from './views';

/** A status in people's words: what they have rejected has not failed, and what was cancelled was not skipped. */
export function shownStatus(state: {
  status: Status;
  explanation: Explanation | null;
}): Status | 'rejected' | 'withdrawn' {
  const code = state.explanation?.code ?? '';
  if (code.startsWith('rejected-by-')) return 'rejected';
  return code.startsWith('cancelled-by-') ? 'withdrawn' : state.status;
}
