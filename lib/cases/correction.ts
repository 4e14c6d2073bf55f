// Works out what a correction makes of one case's record.
import { changesFor } from '../document/editing/correction';
import type { Engine } from '../engine/engine';
import { editedPayload } from '../masking/edit';
import { ownPartOf } from '../masking/own-part';
import type { Correction } from '../model/cases/correction';
import type { FieldChange } from '../model/records/field-change';
import type { StoredRecord } from '../model/records/record';
import { decode } from '../store/encoding';
import type { OperationWithRecord } from '../store/queries/work';
import { editableView } from './editable-view';

/** It works on the masked record, as a person does, so `only` cannot be used to guess a secret. */
export function correct(
  engine: Engine,
  { operation, record }: OperationWithRecord,
  correction: Correction,
): { changes: FieldChange[]; payload: unknown } | undefined {
  const own = ownPartOf(decode<StoredRecord>(record), correction.teams);
  const editable = editableView(own);
  if (!editable) return undefined;
  const changes = changesFor(editable, correction, engine.routes.get(operation.route)?.planner.intake.guide);
  const edits = changes.map(({ path, after }) => ({ path, value: after }));
  const edited = edits.length > 0 ? editedPayload(own, editable.textWith(edits)) : undefined;
  return edited && { changes, payload: edited.payload };
}
