// The store's main file as SQLite's pages, in which it overwrites what is not in use. It never changes a byte that SQLite
// reads, so a write that is cut off harms nothing. SQLite has no statement for this, short of copying the whole file.
import { fdatasyncSync, readSync, writeSync } from 'node:fs';
import { readBtreePage, type Range } from './btree';

/** The kinds of page in a pointer map. */
const [ROOT, FREE, FIRST_OVERFLOW, LATER_OVERFLOW, BRANCH] = [1, 2, 3, 4, 5];
const MAP_ENTRY = 5;
/** SQLite locks the bytes here, and on Windows nobody else can read them. */
const LOCK_BYTE = 2 ** 30;
/** In a file with fewer pages, only a b-tree page begins with a byte above 1. */
const TOLD_BY_FIRST_BYTE = 2 ** 25;
const ZEROS = Buffer.alloc(65_536);

const isBlank = (page: Buffer, [start, end]: Range): boolean => page.compare(ZEROS, 0, end - start, start, end) === 0;

/** It is valid only while all commits are in the file, and no other can begin. */
export class PageFile {
  /** How many pages it has changed. */
  changed = 0;
  readonly lockPage: number;

  private readonly size: number;
  private readonly usable: number;
  private readonly hasMaps: boolean;
  private readonly firstTrunk: number;
  private readonly maps = new Map<number, Buffer>();
  private freeList: Map<number, number> | undefined;

  constructor(
    private readonly descriptor: number,
    private readonly count: number,
  ) {
    const header = this.bytes(0, 100);
    this.size = header.readUInt16BE(16) === 1 ? 65_536 : header.readUInt16BE(16);
    this.usable = this.size - header.readUInt8(20);
    this.firstTrunk = header.readUInt32BE(32);
    this.hasMaps = header.readUInt32BE(52) !== 0;
    this.lockPage = LOCK_BYTE / this.size + 1;
  }

  /** Pages are numbered from 1. `lockPage` must not be among them. */
  wipe(first: number, length: number): void {
    const pages = this.bytes((first - 1) * this.size, length * this.size);
    for (let number = first, at = 0; at < pages.length; number++, at += this.size) {
      const page = pages.subarray(at, at + this.usable);
      const written = this.unusedIn(number, page).filter((range) => !isBlank(page, range));
      for (const [start, end] of written) {
        const length = writeSync(this.descriptor, ZEROS, 0, end - start, (number - 1) * this.size + start);
        if (length < end - start) throw new Error(`Page ${number} was written only in part`);
      }
      if (written.length > 0) this.changed += 1;
    }
  }

  flush(): void {
    if (this.changed > 0) fdatasyncSync(this.descriptor);
  }

  private bytes(position: number, length: number): Buffer {
    const bytes = Buffer.allocUnsafe(length);
    if (readSync(this.descriptor, bytes, 0, length, position) < length) throw new Error('The file ends too early');
    return bytes;
  }

  private page(number: number): Buffer {
    return this.bytes((number - 1) * this.size, this.usable);
  }

  private isPage(number: number): boolean {
    return number > 1 && number <= this.count && number !== this.lockPage;
  }

  /** What the pointer map says of a page. It says nothing of its own pages. */
  private entryOf(number: number): { kind?: number; parent: number } {
    const span = Math.floor(this.usable / MAP_ENTRY) + 1;
    let mapPage = Math.floor((number - 2) / span) * span + 2;
    if (mapPage === this.lockPage) mapPage += 1;
    if (!this.isPage(number) || number <= mapPage) return { parent: 0 };
    const map = this.maps.get(mapPage) ?? this.page(mapPage);
    this.maps.set(mapPage, map);
    const at = (number - mapPage - 1) * MAP_ENTRY;
    return { kind: map.readUInt8(at), parent: map.readUInt32BE(at + 1) };
  }

  private unusedIn(number: number, page: Buffer): Range[] {
    // The first page has only the schema.
    if (!this.isPage(number)) return [];
    // A file that was restored from SQL text has no pointer map. Its other pages have been clean from the start.
    if (!this.hasMaps) return this.count < TOLD_BY_FIRST_BYTE ? (readBtreePage(page)?.unused ?? []) : [];
    const { kind } = this.entryOf(number);
    if (kind === ROOT || kind === BRANCH) return readBtreePage(page)?.unused ?? [];
    let used: number | undefined;
    if (kind === FREE && !isBlank(page, [0, this.usable])) used = (this.freeList ??= this.readFreeList()).get(number);
    if ((kind === FIRST_OVERFLOW || kind === LATER_OVERFLOW) && page.readUInt32BE(0) === 0) used = this.tailOf(number);
    return used === undefined ? [] : [[used, this.usable]];
  }

  /** For each free page: how many of its bytes are in use, to list the others. */
  private readFreeList(): Map<number, number> {
    const used = new Map<number, number>();
    for (let number = this.firstTrunk; this.entryOf(number).kind === FREE && !used.has(number);) {
      const trunk = this.page(number);
      const end = Math.min(8 + 4 * trunk.readUInt32BE(4), this.usable);
      used.set(number, end);
      for (let at = 8; at < end; at += 4) used.set(trunk.readUInt32BE(at), 0);
      number = trunk.readUInt32BE(0);
    }
    return used;
  }

  /** Where the payload ends on the last of its overflow pages. Only its cell knows that. */
  private tailOf(last: number): number | undefined {
    let [first, before] = [last, 0];
    let { kind, parent } = this.entryOf(first);
    for (; kind === LATER_OVERFLOW && before < this.count; before++)
      ({ kind, parent } = this.entryOf((first = parent)));
    if (kind !== FIRST_OVERFLOW || !this.isPage(parent)) return undefined;
    const cell = readBtreePage(this.page(parent))?.cells.find(({ overflow }) => overflow?.page === first);
    const rest = (cell?.overflow?.bytes ?? 0) - before * (this.usable - 4);
    return rest > 0 && rest <= this.usable - 4 ? 4 + rest : undefined;
  }
}
