import type { RunView } from '../../model/api/views';
import type { State } from '../parts/colours';

/** A run is green only if its target has every record. */
export const stateOfRun = ({ cancelled, status, inStep }: RunView): State =>
  cancelled ? 'cancelled' : status === 'completed' && !inStep ? 'incomplete' : status;
