import { copyOfDetail, detailOf, type Operation, type OperationDetail } from '../../model/work/operations';

export function encodeDetail(detail: OperationDetail): string | null {
  const text = JSON.stringify(detail);
  return text === '{}' ? null : text;
}

/** The counters go by the step of a `waiting` operation, so that must not change while it has this status. */
export function changeDetail(operation: Operation, change: (detail: OperationDetail) => void): void {
  const detail = copyOfDetail(operation);
  change(detail);
  operation.detail = encodeDetail(detail);
}

/** Whether the operation is part of the way through its flow, and not held up by a failure. */
export function isPastAStep(operation: Operation): boolean {
  const { checkpoint } = detailOf(operation);
  return checkpoint !== undefined && (operation.status !== 'clarification' || checkpoint.wait !== undefined);
}
