import type { NearMiss } from '../../model/rules';
import type { BulkView } from '../../model/views';

/** A bulk action that waits for the person's confirmation. */
export interface BulkRequest {
  action: BulkView['action'];
  count: number;
  cases: { ids: number[] } | { filter: { route: string; cause: string } };
  cause?: string;
  nearMiss?: NearMiss;
  /** For a group of cases: the newest, whose predicted outcome the dialog shows. */
  newest?: number;
}
