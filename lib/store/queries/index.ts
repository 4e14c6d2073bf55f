// Every query on the store. Each is `(sql, input) => result`, and both must survive a structured clone.
import * as alerts from './alerts';
import * as backlog from './backlog';
import * as bulks from './bulks';
import * as byteCounts from './byte-counts';
import * as caseList from './case-list';
import * as caseText from './case-text';
import * as cases from './cases';
import { circumstancesOf } from './circumstances';
import * as erasure from './erasure';
import * as execution from './execution';
import * as history from './history';
import * as snapshots from './snapshots';
import * as story from './story';
import * as timeline from './timeline';
import * as totals from './totals';
import * as work from './work';

export const queries = {
  ...work,
  ...backlog,
  ...snapshots,
  ...history,
  ...story,
  ...timeline,
  circumstancesOf,
  ...totals,
  ...caseList,
  ...caseText,
  ...cases,
  ...bulks,
  ...execution,
  ...byteCounts,
  ...alerts,
  ...erasure,
};
export type Queries = typeof queries;
