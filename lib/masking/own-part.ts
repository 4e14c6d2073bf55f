import type { StoredRecord } from '../model/records/record';
import { isForeign } from '../model/records/teams';
import { secretsToHide } from './inheritance';

/** What those in the `own` teams may see of a record. Without `own`, they see all routes. */
export function ownPartOf(
  record: StoredRecord,
  own: readonly string[] | undefined,
): StoredRecord & { withheld?: true } {
  if (isForeign(record.teams, own)) return { payload: undefined, headers: {}, properties: {}, withheld: true };
  if (own === undefined || !record.shared) return record;
  const { signal: _shared, ...properties } = record.properties;
  const shown = record.shared === 'signal' ? { properties } : { request: undefined, headers: {}, properties: {} };
  // What is left out may have had the name by which a secret in the rest is known.
  return { ...record, ...shown, signal: undefined, secrets: secretsToHide(record) };
}
