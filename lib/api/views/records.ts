import type { Masks } from '../../masking/masks';
import { ownPartOf } from '../../masking/own-part';
import { recordView } from '../../masking/record';
import type { RecordView } from '../../model/api/views';
import { problem, ProblemError } from '../../model/problems/problem';
import type { StoredRecord } from '../../model/records/record';
import { isForeign } from '../../model/records/teams';
import { decode } from '../../store/encoding';
import type { Context } from '../context';

/** A stored record as the caller may see it. A signal is among its properties. */
export function shownRecord(stored: string | StoredRecord, { services }: Context, masks?: Masks): RecordView {
  const whole = typeof stored === 'string' ? decode<StoredRecord>(stored) : stored;
  const { signal, withheld, ...record } = ownPartOf(whole, services.engine.visibleTeams);
  if (signal !== undefined) record.properties = { ...record.properties, signal };
  return { ...recordView(record, masks), ...(withheld && { withheld }) };
}

/** For calls that work with a record's content. */
export function readableRecord(stored: string, { services }: Context): StoredRecord {
  const record = decode<StoredRecord>(stored);
  if (isForeign(record.teams, services.engine.visibleTeams)) throw new ProblemError(problem('data', 'record-withheld'));
  return ownPartOf(record, services.engine.visibleTeams);
}
