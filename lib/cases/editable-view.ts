import { editableRecord } from '../document/editing/editable';
import type { EditableRecord } from '../document/editing/parts';
import type { Masks } from '../masking/masks';
import { recordView } from '../masking/record';
import type { StoredRecord } from '../model/records/record';

/** A record's fields as a person sees them, with its secrets masked. Undefined if it has none. */
export function editableView(record: StoredRecord, masks?: Masks): EditableRecord | undefined {
  const { payload, format } = recordView(record, masks);
  return editableRecord(format === 'json' ? JSON.stringify(payload) : String(payload), format);
}
