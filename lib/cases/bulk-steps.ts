// Reads and judges the records of a bulk action's next cases or operations.
import type { Engine } from '../engine/engine';
import type { Bulk, BulkStep } from '../model/bulk';
import { chunksOf } from '../model/chunks';
import { MIB } from '../model/memory';
import { isResendable } from '../model/resend';
import type { StoredRecord } from '../model/work';
import { decode } from '../store/encoding';
import type { OperationWithRecord } from '../store/queries/work';
import { liveRoute, planAgain } from './actions';

/** How many bytes of records are read, judged and committed at a time. */
const BYTES_AT_ONCE = 2 * MIB;

export async function withinBytes(engine: Engine, action: Bulk['action'], ids: number[]): Promise<number[][]> {
  // Closing reads no record.
  if (action === 'close') return [ids];
  const sizes = await engine.read(action === 'resend' ? 'recordBytesOfOperations' : 'recordBytesOfCases', ids);
  return [...chunksOf(ids, (id) => sizes.get(id) ?? 0, BYTES_AT_ONCE)];
}

/** Returns nothing for one that the action passes over. */
export async function recordToSend(
  engine: Engine,
  action: Bulk['action'],
  id: number,
): Promise<OperationWithRecord | undefined> {
  if (action === 'close') return undefined;
  if (action === 'resend') {
    const [found] = await engine.read('operationsWithRecords', [id]);
    return found && isResendable(found.operation) ? found : undefined;
  }
  const found = await engine.read('caseWithRecord', id);
  return found?.item.status === 'open' ? found : undefined;
}

export function planStep(engine: Engine, id: number, found: OperationWithRecord | undefined): BulkStep {
  if (!found) return { id };
  const { operation, record } = found;
  return { id, arrivals: planAgain(liveRoute(engine, operation.route), operation, decode<StoredRecord>(record)) };
}
