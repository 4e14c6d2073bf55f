import type { CaseView } from '../../../model/api/views';
import { MOST_COUNTED_BEHIND } from '../../../model/cases/cases';
import type { Words } from '../../words/words';

export const waitingBehindText = ({ waitingBehind: count }: CaseView, t: Words['t']): string =>
  t(count < MOST_COUNTED_BEHIND ? 'behind.count' : 'behind.atLeast', { count });
