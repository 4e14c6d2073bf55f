import { MOST_COUNTED_BEHIND } from '../../model/key-queues';
import type { Words } from '../words/words';
import type { CaseView } from '../../model/views';

export const waitingBehindText = ({ waitingBehind: count }: CaseView, t: Words['t']): string =>
  t(count < MOST_COUNTED_BEHIND ? 'behind.count' : 'behind.atLeast', { count });
