// SQLite drops whatever it cannot read of a write-ahead log, and says nothing. So the log is looked at before it does.
// Its layout is part of SQLite's documented file format.
import { closeSync, openSync, readSync, renameSync, statSync } from 'node:fs';
import { problem, ProblemError, type Problem } from '../../../model/problems/problem';
import { keepCutLog } from './copies';

export const HEADER = 32;
export const FRAME_HEADER = 24;
/** Its last bit says whether checksums read words as big-endian. */
const MAGIC = 0x377f0682;

type Checksum = [number, number];
/** `cut-short` can come of one unfinished write. `damaged` cannot: commits lie beyond the fault. */
type Verdict = 'whole' | 'cut-short' | 'damaged';

export const sizeOf = (file: string): number => statSync(file, { throwIfNoEntry: false })?.size ?? 0;

function summed([first, second]: Checksum, bytes: Buffer, littleEndian: boolean): Checksum {
  const words = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  for (let at = 0; at < bytes.length; at += 8) {
    first = (first + words.getUint32(at, littleEndian) + second) >>> 0;
    second = (second + words.getUint32(at + 4, littleEndian) + first) >>> 0;
  }
  return [first, second];
}

const holds = (bytes: Buffer, at: number, [first, second]: Checksum): boolean =>
  bytes.readUInt32BE(at) === first && bytes.readUInt32BE(at + 4) === second;

function judge(descriptor: number): Verdict {
  const header = Buffer.alloc(HEADER);
  if (readSync(descriptor, header) < HEADER) return 'cut-short';
  const littleEndian = header.readUInt32BE(0) === MAGIC;
  let sum = summed([0, 0], header.subarray(0, 24), littleEndian);
  if (header.readUInt32BE(0) >>> 1 !== MAGIC >>> 1 || !holds(header, 24, sum)) {
    // The header is flushed before any frame is written.
    return readSync(descriptor, header) > 0 ? 'damaged' : 'cut-short';
  }

  const frame = Buffer.alloc(FRAME_HEADER + header.readUInt32BE(8));
  let readable = true;
  let unfinished = false;
  let commitsLost = 0;
  for (let length; (length = readSync(descriptor, frame)) > 0;) {
    // The file is reused from its start, and frames of an earlier round have another salt.
    const current: boolean = length < 16 ? readable : frame.subarray(8, 16).equals(header.subarray(16, 24));
    if (readable) sum = summed(summed(sum, frame.subarray(0, 8), littleEndian), frame.subarray(24), littleEndian);
    readable &&= current && length === frame.length && holds(frame, 16, sum);
    if (!current) continue;
    const commits = length >= 8 && frame.readUInt32BE(4) !== 0;
    unfinished = !(readable && commits);
    if (commits && !readable) commitsLost += 1;
  }
  return commitsLost > 1 ? 'damaged' : unfinished ? 'cut-short' : 'whole';
}

/** Refuses a log that has lost acknowledged commits. Of any other that SQLite would cut or delete, a copy is kept. */
export function inspectLog(location: string): Problem | undefined {
  const log = `${location}-wal`;
  if (sizeOf(log) === 0) return undefined;
  if (sizeOf(location) === 0) {
    const kept = `${log}.orphan-${Date.now()}`;
    renameSync(log, kept);
    return problem('system', 'store-log-orphaned', { location, kept });
  }
  const descriptor = openSync(log, 'r');
  let verdict: Verdict;
  try {
    verdict = judge(descriptor);
  } finally {
    closeSync(descriptor);
  }
  if (verdict === 'whole') return undefined;
  if (verdict === 'damaged') throw new ProblemError(problem('system', 'store-log-damaged', { location: log }));
  const kept = keepCutLog(location);
  return kept === undefined
    ? problem('system', 'store-log-cut-short-unkept', { location: log })
    : problem('system', 'store-log-cut-short', { location: log, kept });
}
