import type { Field } from '../document/field';
import type { PageRequest } from './page-request';

/** A trigger that is deployed on this instance, as the engine sees it. */
export interface LiveTrigger {
  id: string;
  name: string;
  schedule: string | undefined;
  timezone: string;
  runType: 'full' | 'incremental';
  changeFilter: Field | undefined;
  /** In milliseconds. */
  overlap: number;
  /** How many milliseconds the source may take for a page. */
  timeout: number;
  /** The ids of the routes that its wires reach. */
  routes(): string[];
  nextRunAt(): Date | null;
  /** Sends the request for a page to the nodes that read the source. */
  ask(page: PageRequest): void;
}
