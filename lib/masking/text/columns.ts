// Finds the values under secret headings in CSV that is still text, because it is broken or was not read as CSV.
import { DELIMITERS } from '../../model/config/file-settings';
import { isSecretName, mayHoldSecretName } from '../../model/records/secrets';
import type { Span } from './spans';

/** As in Excel. The rest of a longer row counts as one cell, which bounds the memory. */
const MOST_CELLS = 16_384;
/** The header is among the first lines, below any title. */
const HEAD = /^(?:[^\r\n]*[\r\n]*){1,50}/;
/** A few words, unlike a sentence or a name with its value. */
const SECRET_HEADING = /^[^\s=:<>{}"]+(?: [^\s=:<>{}"]+){0,3}$/;

/** Each row's cells, without their quotation marks. A quotation mark that is never closed counts as a letter. */
function* rowsIn(text: string, from: number, delimiter: string): Generator<Span[]> {
  const ends = `[${delimiter}\\r\\n]`;
  const cell = new RegExp(`(?: *"((?:[^"]|""){0,4096})" *|([^${delimiter}\\r\\n]*))(${ends}|$)`, 'dy');
  cell.lastIndex = from;
  let row: Span[] = [];
  for (let match; (match = cell.exec(text));) {
    const { 3: end, indices } = match;
    row.push(indices?.[1] ?? indices?.[2] ?? [0, 0]);
    if (end === delimiter && row.length < MOST_CELLS) continue;
    if (end === delimiter) {
      const rest = cell.lastIndex;
      cell.lastIndex += text.slice(rest).search(/[\r\n]|$/);
      row.push([rest, cell.lastIndex]);
    }
    yield row;
    if (!end) return;
    row = [];
  }
}

function* underHeader(text: string, from: number, delimiter: string): Generator<Span> {
  const rows = rowsIn(text, from, delimiter);
  const headings = ((rows.next().value ?? []) as Span[]).map((span) => text.slice(...span).trim());
  const secret = headings.flatMap((name, at) => (SECRET_HEADING.test(name) && isSecretName(name) ? [at] : []));
  if (secret.length === 0 || headings.filter(Boolean).length < 2) return;
  const [columns, first, last] = [new Set(secret), secret[0] ?? 0, secret.at(-1) ?? 0];
  for (const row of rows) {
    if (row.length === 1) continue;
    // In a row with too many or too few cells, a secret may have moved by as many.
    const surplus = row.length - headings.length;
    const mayBeSecret = (at: number): boolean =>
      surplus === 0 ? columns.has(at) : at >= first + Math.min(0, surplus) && at <= last + Math.max(0, surplus);
    yield* row.filter(([start, end], at) => end > start && mayBeSecret(at));
  }
}

export function* inColumns(text: string): Generator<Span> {
  if (!/[\r\n]/.test(text) || /^\s*(?:[{<]|\[\s*[{["])/.test(text)) return;
  for (const { 0: line, index } of (HEAD.exec(text)?.[0] ?? '').matchAll(/[^\r\n]+/g)) {
    if (!mayHoldSecretName(line)) continue;
    for (const delimiter of DELIMITERS) {
      const spans = line.includes(delimiter) ? [...underHeader(text, index, delimiter)] : [];
      if (spans.length > 0) return yield* spans;
    }
  }
}
