// Every reading of the store. Each is `(sql, input) => answer`, and both must survive a structured clone.
import * as work from './work';

export const queries = { ...work };
export type Queries = typeof queries;
