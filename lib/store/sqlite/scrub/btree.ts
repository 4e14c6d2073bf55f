// Which bytes of a b-tree page are in use. Its layout is part of SQLite's documented file format.

/** From its first byte to the one after its last. */
export type Range = [start: number, end: number];

interface Cell {
  range: Range;
  /** The part of its payload that is on further pages, and the first of those. */
  overflow?: { page: number; bytes: number };
}

export interface BtreePage {
  cells: Cell[];
  unused: Range[];
}

const INDEX_INTERIOR = 2;
const TABLE_INTERIOR = 5;
const INDEX_LEAF = 10;
const TABLE_LEAF = 13;
const SMALLEST_CELL = 4;
/** A freeblock begins with the place of the next one, and its own size. */
const FREEBLOCK_HEADER = 4;

function readVarint(page: Buffer, start: number): [value: number, end: number] {
  let value = 0;
  for (let at = start; at < start + 8; at++) {
    const byte = page.readUInt8(at);
    value = value * 128 + (byte & 0x7f);
    if (byte < 0x80) return [value, at + 1];
  }
  return [value * 256 + page.readUInt8(start + 8), start + 9];
}

function localBytes(type: number, payload: number, usable: number): number {
  const most = type === TABLE_LEAF ? usable - 35 : Math.floor(((usable - 12) * 64) / 255) - 23;
  if (payload <= most) return payload;
  const least = Math.floor(((usable - 12) * 32) / 255) - 23;
  const rest = least + ((payload - least) % (usable - 4));
  return rest <= most ? rest : least;
}

function readCell(page: Buffer, type: number, start: number): Cell {
  const [payload, afterSize] = readVarint(page, type < INDEX_LEAF ? start + 4 : start);
  // What it has read there is a row's id.
  if (type === TABLE_INTERIOR) return { range: [start, afterSize] };
  const local = localBytes(type, payload, page.length);
  const end = (type === TABLE_LEAF ? readVarint(page, afterSize)[1] : afterSize) + local;
  if (local === payload) return { range: [start, Math.max(end, start + SMALLEST_CELL)] };
  return { range: [start, end + 4], overflow: { page: page.readUInt32BE(end), bytes: payload - local } };
}

function parse(page: Buffer): BtreePage | undefined {
  const type = page.readUInt8(0);
  if (![INDEX_INTERIOR, TABLE_INTERIOR, INDEX_LEAF, TABLE_LEAF].includes(type)) return undefined;
  const pointers = type < INDEX_LEAF ? 12 : 8;
  const gap: Range = [pointers + 2 * page.readUInt16BE(3), page.readUInt16BE(5) || 65_536];
  const cells: Cell[] = [];
  for (let at = pointers; at < gap[0]; at += 2) cells.push(readCell(page, type, page.readUInt16BE(at)));

  const taken = cells.map(({ range }) => range);
  const unused = [gap];
  for (let last = 0, at = page.readUInt16BE(1); at !== 0; last = at, at = page.readUInt16BE(at)) {
    const size = page.readUInt16BE(at + 2);
    if (at <= last || size < FREEBLOCK_HEADER) return undefined;
    taken.push([at, at + size]);
    unused.push([at + FREEBLOCK_HEADER, at + size]);
  }

  let fragments = 0;
  let position = gap[1];
  for (const [start, end] of [...taken.sort(([a], [b]) => a - b), [page.length, page.length] satisfies Range]) {
    if (start < position) return undefined;
    if (start > position) unused.push([position, start]);
    fragments += start - position;
    position = end;
  }
  return gap[0] <= gap[1] && fragments === page.readUInt8(7) ? { cells, unused } : undefined;
}

/**
 * `page` is the usable part of any page but the first. Returns nothing unless every byte of it is accounted for exactly
 * once, so that nothing is taken for unused in a damaged page, or in one of another kind.
 */
export function readBtreePage(page: Buffer): BtreePage | undefined {
  try {
    return parse(page);
  } catch (error) {
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}
