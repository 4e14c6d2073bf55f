// Undoes the escapes of XML, JSON and URLs, all at once, since a reply does not say which it has used.
import type { Span } from './spans';

/** JSON in a JSON string in XML has three layers. */
const MOST_LAYERS = 4;
const ESCAPE =
  /&(?:#x[\da-f]{1,5}|#\d{1,6}|amp|lt|gt|quot|apos);|\\(?:u[\da-f]{4}|x[\da-f]{2}|["'\\/bfnrt])|%[cd][\da-f]%[\da-f]{2}|%e[\da-f](?:%[\da-f]{2}){2}|%f[0-4](?:%[\da-f]{2}){3}|%[\da-f]{2}|\s{2,}|[^\S ]|\+/gi;
const ENTITIES: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'" };
const CONTROLS: Record<string, string> = { b: '\b', f: '\f', n: '\n', r: '\r', t: '\t' };

function percentDecoded(escape: string): string {
  try {
    return decodeURIComponent(escape);
  } catch {
    return Buffer.from(escape.replaceAll('%', ''), 'hex').toString('latin1');
  }
}

function meaningOf(escape: string): string {
  if (escape.startsWith('%')) return percentDecoded(escape);
  if (/^&#x/i.test(escape)) return String.fromCodePoint(parseInt(escape.slice(3), 16));
  if (escape.startsWith('&#')) return String.fromCodePoint(parseInt(escape.slice(2), 10));
  if (escape.startsWith('&')) return ENTITIES[escape.slice(1, -1).toLowerCase()] ?? escape;
  // A form writes a space as a plus, and a cause has a reply's white space collapsed.
  if (!escape.startsWith('\\')) return ' ';
  if (escape.length > 2) return String.fromCharCode(parseInt(escape.slice(2), 16));
  return CONTROLS[escape.slice(1)] ?? escape.slice(1);
}

/** A text with some layers of escapes undone. */
export interface Layer {
  text: string;
  /** Where a part of it stands in the text as it was written. */
  written(span: Span): Span;
}

function beneath(outer: Layer): Layer | undefined {
  /** For each escape: where its meaning ends in the new text, and by how much that text is shorter from there on. */
  const shifts: { from: number; by: number }[] = [];
  let by = 0;
  const text = outer.text.replace(ESCAPE, (escape: string, at: number) => {
    const meaning = meaningOf(escape);
    by += escape.length - meaning.length;
    shifts.push({ from: at + escape.length - by, by });
    return meaning;
  });
  if (text === outer.text) return undefined;
  function inOuter(offset: number): number {
    let low = 0;
    for (let high = shifts.length; low < high;) {
      const middle = (low + high) >>> 1;
      if ((shifts[middle]?.from ?? 0) <= offset) low = middle + 1;
      else high = middle;
    }
    return offset + (shifts[low - 1]?.by ?? 0);
  }
  return { text, written: ([start, end]) => outer.written([inOuter(start), inOuter(end)]) };
}

/** The text as it was written, and then with one more layer of escapes undone each time, while it has any. */
export function layersOf(text: string): Layer[] {
  const layers: Layer[] = [];
  let layer: Layer | undefined = { text, written: (span) => span };
  while (layer && layers.push(layer) <= MOST_LAYERS) layer = beneath(layer);
  return layers;
}
