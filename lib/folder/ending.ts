// Tells from a file's bytes whether its writer may only have paused. The answer decides nothing but how long it waits.
import { isZip } from '../document/formats/workbook/kinds';
import { DELIMITERS } from '../model/config/file-settings';

/** `open` is a last line that lacks only its line end, as many a whole file's does. */
export type Ending = 'whole' | 'open' | 'cut';

/** How many bytes of each end are looked at. A ZIP file's last record lies within these. */
const SAMPLE = 66_000;
const ZIP_END = 'PK\x05\x06';
const BYTE_ORDER_MARK = /^(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)/;
const XML_ROOT = /<([^\s<>?!/]+)[^<>]*>/;
const [QUOTE, BACKSLASH, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = Buffer.from('"\\[]{}');

/** Only marks of ASCII matter, and those are the same in UTF-16 once its zeros are gone. */
const marksIn = (bytes: Buffer): string => bytes.toString('latin1').replace(BYTE_ORDER_MARK, '').replaceAll('\0', '');

function closesItsBrackets(bytes: Buffer): boolean {
  let [depth, isQuoted] = [0, false];
  for (let at = 0; at < bytes.length; at++) {
    const byte = bytes[at];
    if (byte === QUOTE) isQuoted = !isQuoted;
    else if (isQuoted) at += byte === BACKSLASH ? 1 : 0;
    else if (byte === OPEN_LIST || byte === OPEN_OBJECT) depth++;
    else if (byte === CLOSE_LIST || byte === CLOSE_OBJECT) depth--;
  }
  return depth <= 0;
}

function closesItsRoot(head: string, tail: string): boolean {
  const [tag, name] = XML_ROOT.exec(head.replace(/<!--[^]*?(?:-->|$)/g, '')) ?? [];
  return tag !== undefined && (tag.endsWith('/>') || tail.includes(`</${name}>`));
}

function endingOfLines(tail: string): Ending {
  // DOS ends a file with Ctrl-Z.
  if (['\n', '\r', '\x1a'].includes(tail.at(-1) ?? '')) return 'whole';
  const lines = tail.split(/[\r\n]+/).slice(-3);
  const [last = '', ...above] = lines.map((line) => line.replace(/"[^"]*"/g, '')).reverse();
  const isShort = (mark: string): boolean =>
    above.length > 0 && above.every((line) => line.split(mark).length > last.split(mark).length);
  return /(?:^|[,;\t|])"/.test(last) || DELIMITERS.some(isShort) ? 'cut' : 'open';
}

export function endingOf(bytes: Buffer): Ending {
  const end = bytes.subarray(-SAMPLE);
  if (isZip(bytes)) return end.includes(ZIP_END) ? 'whole' : 'cut';
  const [head, tail] = [marksIn(bytes.subarray(0, SAMPLE)).trimStart(), marksIn(end)];
  if (/^[[{]/.test(head)) return closesItsBrackets(bytes) ? 'whole' : 'cut';
  if (/^<[?!a-z_]/i.test(head)) return closesItsRoot(head, tail) ? 'whole' : 'cut';
  return endingOfLines(tail);
}
