import type { Engine } from '../../engine/engine';
import type { StoredRecord } from '../../model/work';
import { decode } from '../../store/encoding';
import { Censor } from './censor';
import { Masks } from './masks';
import { recordView } from './record';

const RECORDS_AT_ONCE = 10;
const MAX_CACHED = 5000;

/** A censor for each operation's record. They are cached: lists are polled, and a record never changes. */
export class CensorCache {
  private cached = new Map<number, Censor>();

  constructor(private readonly engine: Engine) {}

  /** Loads the censors of these operations, and returns a function that looks one up. */
  async load(operations: number[]): Promise<(operation: number) => Censor> {
    const known = this.cached;
    const missing = operations.filter((id) => !known.has(id));
    // A full cache is replaced, never cleared: requests under way would lose their censors and show secrets.
    if (known.size > MAX_CACHED) this.cached = new Map();
    for (let start = 0; start < missing.length; start += RECORDS_AT_ONCE) {
      const found = await this.engine.read('operationsWithRecords', missing.slice(start, start + RECORDS_AT_ONCE));
      for (const { operation, record } of found) {
        const masks = new Masks();
        recordView(decode<StoredRecord>(record), masks);
        known.set(operation.id, new Censor(masks.secrets));
      }
    }
    return (operation) => known.get(operation) ?? new Censor();
  }
}
