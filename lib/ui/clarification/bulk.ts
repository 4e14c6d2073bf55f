import type { NearMiss } from '../../model/rules';
import type { BulkView } from '../../model/views';

/** A bulk action that waits for the person's confirmation. */
export interface BulkWish {
  action: BulkView['action'];
  count: number;
  cases: { ids: number[] } | { filter: { route: string; cause: string } };
  cause?: string;
  nearMiss?: NearMiss;
  /** The case that stands for a group. */
  newest?: number;
}
