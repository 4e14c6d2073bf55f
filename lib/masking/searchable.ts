// The text in which a record is searched. It is made of the masked record, so a hit tells nothing about a secret.
import type { StoredRecord } from '../model/work';
import { layersOf } from './escapes';
import { Masks } from './masks';
import { recordView } from './record';

/** Numbers that every request has, and nobody looks for. */
const TRANSPORT_HEADERS = new Set(['content-length', 'host']);

/** Bytes in an unknown character set are most often Windows-1252, or UTF-16, in which the masks have found no name. */
function textOfBytes(base64: string): string {
  const bytes = Buffer.from(base64, 'base64').filter((byte) => byte !== 0);
  return new Masks().hide(new TextDecoder('windows-1252').decode(bytes));
}

/** Yields each part of the record as it is written, and with its escapes undone. */
export function* searchableTexts(record: StoredRecord): Generator<string> {
  const { payload, format, headers, properties } = recordView(record);
  const parts = [
    format === 'bytes' ? textOfBytes(payload as string) : payload,
    Object.entries(headers).flatMap(([name, value]) => (TRANSPORT_HEADERS.has(name) ? [] : [value])),
    Object.values(properties),
  ];
  for (const part of parts) {
    const text = typeof part === 'string' ? part : (JSON.stringify(part) ?? '');
    for (const layer of layersOf(text)) yield layer.text;
    // Only in a form is a plus a space. A full-width one outlasts the layers, and is the same to a search.
    if (text.includes('+')) for (const layer of layersOf(text.replaceAll('+', '\uff0b')).slice(1)) yield layer.text;
  }
}
