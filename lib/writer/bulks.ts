import type { Bulk } from '../model/bulk';
import * as mappings from '../store/mappings';
import type { Command } from './transaction';

const LEASE = 15_000;
/** What a bulk action did stays in the trails of its cases, so only the latest ones are kept. */
const KEPT = 1000;

/** Stores a bulk action's progress, and renews its lease. Without an id it is a new one. */
export const saveBulk: Command<'saveBulk'> = {
  async apply({ ledger }, bulk) {
    const bulks = ledger.table<Bulk>(mappings.bulks);
    const id = bulk.id ?? ledger.nextId('bulks');
    const old = bulk.id === undefined && (await bulks.find(id - KEPT));
    if (old) bulks.remove(old);
    return bulks.put({ ...bulk, id, aliveUntil: ledger.now + LEASE });
  },
};
