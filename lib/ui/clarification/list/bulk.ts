import type { CaseView } from '../../../model/api/views';
import type { NearMiss } from '../../../model/config/rules';

/** A bulk action that waits for the person's confirmation. */
export interface BulkRequest {
  action: 'reprocess' | 'close';
  count: number;
  cases: { ids: number[] } | { filter: { route: string; cause: string } };
  /** The highest id among the cases that were counted. */
  upTo: number;
  cause?: string;
  said?: CaseView['said'];
  nearMiss?: NearMiss;
  /** For a group of cases: the newest, whose predicted outcome the dialog shows. */
  newest?: number;
}
