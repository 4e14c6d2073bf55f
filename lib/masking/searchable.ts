// The text in which a record is searched. It is made of the masked record, so a hit tells nothing about a secret.
import { windows1252toString } from '@exodus/bytes/single-byte.js';
import { searchTerm } from '../document/values/search-term';
import type { StoredRecord } from '../model/records/record';
import { Masks } from './masks';
import { recordView } from './record';
import { layersOf } from './text/escapes';
import { mayHoldSecret } from './text/text';

/** Numbers that every request has, and nobody looks for. */
const TRANSPORT_HEADERS = new Set(['content-length', 'host']);

const STRUCTURED_PAYLOAD = /^\{"payload":[{[]/;
/** What the searched text has and the record's JSON may lack: the lists of header and property values, and masks. */
const LIST_SYNTAX = /[,[\]]/;
const MASK_SYNTAX = /^\d+|["*#]\d*/;
/** White space is left out, since it does not count in a search. */
const ESCAPE_START = /[\\%&+]/;
/** How a combining mark is normalised depends on the text around it. */
const MARK = /\p{M}/u;

/** Bytes in an unknown character set are most often Windows-1252, or UTF-16, in which the masks have found no name. */
function textOfBytes(base64: string): string {
  const bytes = Buffer.from(base64, 'base64').filter((byte) => byte !== 0);
  return new Masks().hide(windows1252toString(bytes));
}

/** Yields the text as it is written, and with its escapes undone. */
function* spellingsOf(text: string): Generator<string> {
  for (const layer of layersOf(text)) yield layer.text;
  // Only in a form is a plus a space. A full-width one outlasts the layers, and is the same to a search.
  if (text.includes('+')) for (const layer of layersOf(text.replaceAll('+', '\uff0b')).slice(1)) yield layer.text;
}

/** Yields each part of the record in each of its spellings. */
export function* searchableTexts(record: StoredRecord): Generator<string> {
  const { payload, format, headers, properties } = recordView(record);
  const parts = [
    format === 'bytes' ? textOfBytes(payload as string) : payload,
    Object.entries(headers).flatMap(([name, value]) => (TRANSPORT_HEADERS.has(name) ? [] : [value])),
    Object.values(properties),
  ];
  for (const part of parts) yield* spellingsOf(typeof part === 'string' ? part : (JSON.stringify(part) ?? ''));
}

const longest = (texts: string[]): string => texts.reduce((one, other) => (other.length > one.length ? other : one));

/**
 * Returns a quick test of a record's JSON, which must be as `JSON.stringify` writes it. If it fails, none of the
 * record's `searchableTexts` has the term. It sees secrets, so its passing must decide nothing.
 */
export function mayHaveTerm(term: string): (json: string) => boolean {
  const withinValue = longest(term.split(LIST_SYNTAX));
  const betweenMasks = longest(withinValue.split(MASK_SYNTAX));
  return (json) => {
    // Any other payload may be parsed or decoded before it is shown.
    if (!STRUCTURED_PAYLOAD.test(json)) return true;
    const hasEscapes = ESCAPE_START.test(json);
    const hasMasks = mayHoldSecret(json);
    // A mask may cut an escape in two.
    if (hasEscapes && hasMasks) return true;
    const texts = hasEscapes ? [...spellingsOf(json)] : [json];
    return texts.some((text) => MARK.test(text) || searchTerm(text).includes(hasMasks ? betweenMasks : withinValue));
  };
}
