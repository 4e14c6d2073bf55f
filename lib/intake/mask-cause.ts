import type { Arrival } from '../model/arrivals';
import type { StoredRecord } from '../model/work';

/** Every arrival passes here on its way to the store. */
export const withMaskedCause = (arrival: Arrival, _record: StoredRecord): Arrival => arrival;
