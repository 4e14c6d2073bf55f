// Every query on the store. Each is `(sql, input) => result`, and both must survive a structured clone.
import * as alerts from './alerts';
import * as byteCounts from './byte-counts';
import * as backlog from './cases/backlog';
import * as bulks from './cases/bulks';
import * as cases from './cases/cases';
import { circumstancesOf } from './cases/circumstances';
import { findCases } from './cases/list';
import * as caseText from './cases/text';
import * as erasure from './erasure';
import * as execution from './execution';
import { fileSummary } from './history/files';
import * as families from './history/families';
import * as history from './history/history';
import * as story from './history/story';
import * as timeline from './history/timeline';
import { report } from './report';
import * as snapshots from './snapshots';
import * as entries from './tables/entries';
import { planImport } from './tables/import-plan';
import * as targets from './targets';
import * as totals from './totals';
import * as work from './work';
import * as writes from './writes';

export const queries = {
  ...work,
  ...backlog,
  ...snapshots,
  ...families,
  ...history,
  fileSummary,
  ...story,
  ...timeline,
  circumstancesOf,
  ...totals,
  report,
  findCases,
  ...caseText,
  ...cases,
  ...bulks,
  ...execution,
  ...byteCounts,
  ...alerts,
  ...erasure,
  ...writes,
  ...targets,
  ...entries,
  planImport,
};
export type Queries = typeof queries;
