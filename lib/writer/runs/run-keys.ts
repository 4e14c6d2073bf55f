// Indexes the keys that runs list, so that an erasure need not read every run.
import { searchTerm } from '../../document/values/search-term';
import { keysListedBy } from '../../model/work/runs';
import { runKeys, storedTerm } from '../../store/statements/search-terms';
import type { UnitOfWork } from '../../store/unit-of-work/unit-of-work';

/** Must come after all changes to runs in a transaction. Their lists grow only at the end. */
export function indexRunKeys(db: UnitOfWork): void {
  for (const run of db.runs.all()) {
    const { id, keys, vanished, indexedKeys = 0 } = run;
    const count = (keys?.length ?? 0) + (vanished?.keys.length ?? 0);
    if (count === indexedKeys) continue;
    for (const key of keysListedBy(run).slice(indexedKeys)) {
      db.table(runKeys).put({ term: storedTerm(searchTerm(key)), run: id });
    }
    run.indexedKeys = count;
  }
}
