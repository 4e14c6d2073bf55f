import type { RecordView } from '../../model/api/views';

export function recordBytes({ payload }: RecordView): Uint8Array<ArrayBuffer> {
  return Uint8Array.from(atob(String(payload)), (character) => character.charCodeAt(0));
}

/** The payload as a person reads and edits it. Bytes that are not UTF-8 show as the replacement character. */
export function recordText(record: RecordView): string {
  if (record.format === 'bytes') return new TextDecoder().decode(recordBytes(record));
  return record.format === 'json' ? (JSON.stringify(record.payload, null, 2) ?? '') : String(record.payload);
}
