import type { AttemptView } from '../../model/api/views';
import type { CaseStatus } from '../../model/cases/cases';
import type { Status } from '../../model/work/operations';
import type { RunStatus } from '../../model/work/runs';

export type Colour = 'blue' | 'green' | 'orange' | 'red' | 'grey';
export type State =
  Status | CaseStatus | RunStatus | AttemptView['outcome'] | 'cancelled' | 'rejected' | 'withdrawn' | 'incomplete';

export const COLOURS: Record<State, Colour> = {
  queued: 'blue',
  running: 'blue',
  retrying: 'blue',
  waiting: 'blue',
  completed: 'green',
  clarification: 'orange',
  failed: 'red',
  skipped: 'grey',
  open: 'orange',
  reprocessing: 'blue',
  resolved: 'green',
  closed: 'red',
  superseded: 'grey',
  reading: 'blue',
  processing: 'blue',
  cancelled: 'grey',
  rejected: 'red',
  withdrawn: 'grey',
  incomplete: 'orange',
  retry: 'red',
  clarify: 'orange',
  unknown: 'grey',
};
