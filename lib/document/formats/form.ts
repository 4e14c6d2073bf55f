// Forms. Names such as `items[0][sku]` nest, as they do in HTTP In's own parser.
import { problem, ProblemError } from '../../model/problems/problem';
import { MAX_DEPTH, tooDeep } from '../limits';
import { decode } from './decode';

export type Form = Record<string, unknown>;

export const MAX_FIELDS = 10_000;
/** As in HTTP In: an index beyond this, and beyond the number of fields, is a name. */
const LEAST_LIST_LIMIT = 100;
const HEX_BYTE = /^[\da-f]{2}$/i;
/** From an escape to the next character that is not ASCII, and so has been decoded with the body. */
const ESCAPED_RUN = /%[ -~]*/g;

export const tooManyFields = (): ProblemError =>
  new ProblemError(problem('data', 'too-many-fields', { limit: MAX_FIELDS }));

/** curl and other clients call any body a form unless they are told otherwise. A real one is one line of named values. */
export const looksLikeForm = (text: string): boolean => /^[^\s=<{[][^\s=]*=/.test(text) && !/[\r\n]/.test(text);

function unescaped(text: string, encoding: string): string {
  // A letter is decoded whole, even if only some of its bytes are escaped.
  const bytes = new Uint8Array(text.length);
  let length = 0;
  for (let at = 0; at < text.length; at++) {
    const hex = text[at] === '%' ? text.slice(at + 1, at + 3) : '';
    const isEscape = HEX_BYTE.test(hex);
    bytes[length++] = isEscape ? parseInt(hex, 16) : text.charCodeAt(at);
    if (isEscape) at += 2;
  }
  const decoded = decode(bytes.subarray(0, length), encoding);
  if (decoded === undefined) throw new ProblemError(problem('data', 'form-undecodable', { encoding }));
  return decoded;
}

function nested(query: string, count: number, decoder?: (text: string) => string): Form {
  // It is slow to load, and the database threads seldom need it.
  const qs = require('qs') as typeof import('qs');
  try {
    return qs.parse(query, {
      allowPrototypes: true,
      arrayLimit: Math.max(LEAST_LIST_LIMIT, count),
      parameterLimit: MAX_FIELDS,
      depth: MAX_DEPTH - 1,
      strictDepth: true,
      decoder,
    });
  } catch (error) {
    throw error instanceof RangeError ? tooDeep() : error;
  }
}

/** Reads `application/x-www-form-urlencoded`, whose escapes stand for bytes in `encoding`. All values are text. */
export function parseForm(text: string, encoding: string): Form {
  const count = text.split('&', MAX_FIELDS + 1).length;
  if (count > MAX_FIELDS) throw tooManyFields();
  return nested(text, count, (part) =>
    part
      .split('+')
      .join(' ')
      .replace(ESCAPED_RUN, (run) => unescaped(run, encoding)),
  );
}

/** The form that these names and values make. */
export const formOf = (fields: [string, string][]): Form =>
  nested(new URLSearchParams(fields).toString(), fields.length);
