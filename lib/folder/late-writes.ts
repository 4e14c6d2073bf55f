// A writer that has only paused goes on writing to its file, which is in `done` by then. So each file there has a note
// of what was taken of it, which outlasts a restart and which every instance can read.
import { lstat, mkdir, open, readdir, readFile, rename, unlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { isZip } from '../document/formats/workbook/kinds';
import { DAY } from '../model/durations';
import { problem, type Problem } from '../model/problems/problem';
import { contentsOf, type Taken } from './contents';
import { moveToRefused, pathIn, unlessGone } from './paths';

/** In milliseconds. A file is looked at less often as it gets older, and once more before its note goes. */
const WATCHED_FOR = DAY;
const LONGEST_PAUSE = 300_000;
/** No file of a hidden name is taken, so no note has this one. */
const UNFINISHED_NOTE = '.note';
const LINE_FEED = 10;
const HEADER_LINES = 100;

interface Note extends Taken {
  /** The file's size and time of change while it had that content. */
  stamp: string;
  lines: number;
  endsInLine: boolean;
  at: number;
}

export interface LateWrite {
  /** As it is called in `done`. */
  name: string;
  cause: Problem;
}

export const stampOf = ({ size, mtimeNs }: { size: bigint; mtimeNs: bigint }): string => `${size} ${mtimeNs}`;

function linesIn(bytes: Buffer): Pick<Note, 'lines' | 'endsInLine'> {
  let lines = 0;
  for (let at = bytes.indexOf(LINE_FEED); at !== -1; at = bytes.indexOf(LINE_FEED, at + 1)) lines++;
  return { lines, endsInLine: bytes.subarray(bytes.lastIndexOf(LINE_FEED) + 1).some((byte) => byte !== 0) };
}

function causeOf({ lines, endsInLine, size }: Note): Problem {
  const cut = endsInLine ? [problem('data', 'file-line-cut', { line: lines + 1 })] : [];
  const params = { line: lines + cut.length, size };
  return problem('data', 'file-written-late', params, [...cut, problem('data', 'file-drop-rest')]);
}

export class LateWrites {
  private readonly done: string;
  private readonly notes: string;
  private looks = new Map<string, { since: number; next: number }>();

  /** `own` names the hidden folder of the notes. */
  constructor(
    private readonly folder: string,
    own: string,
    private readonly limit: number,
  ) {
    this.done = join(folder, 'done');
    this.notes = join(this.done, own);
  }

  /** Call it before the file gets this name in `done`. `bytes` are those that were taken. */
  async watch(name: string, taken: Taken, bytes: Buffer, stamp: string): Promise<void> {
    const note: Note = { ...taken, ...linesIn(bytes), stamp, at: Date.now() };
    await mkdir(this.notes, { recursive: true });
    await writeFile(join(this.notes, UNFINISHED_NOTE), JSON.stringify(note), { flush: true });
    await rename(join(this.notes, UNFINISHED_NOTE), pathIn(this.notes, name));
    this.looks.delete(name);
  }

  /** The files that are no longer what was taken. Each is found again until it has been refused. */
  async find(): Promise<LateWrite[]> {
    const now = performance.now();
    // A `done` that cannot be used is reported when a file is to go there.
    const names = (await readdir(this.notes, 'latin1').catch(() => [])).filter((name) => name !== UNFINISHED_NOTE);
    this.looks = new Map(names.map((name) => [name, this.looks.get(name) ?? { since: now, next: now }]));
    const found: LateWrite[] = [];
    for (const [name, look] of this.looks) {
      if (look.next > now) continue;
      // A file or note that cannot be read now is tried again, and keeps no other file from being taken.
      const cause = await this.check(name).catch(() => undefined);
      if (cause) found.push({ name, cause });
      else look.next = now + Math.min((now - look.since) / 10, LONGEST_PAUSE);
    }
    return found;
  }

  /** `announce` gives the reason, once the alert is stored. Another instance may have been quicker. */
  async refuse({ name }: LateWrite, announce: () => Promise<string | undefined>): Promise<void> {
    const from = pathIn(this.done, name);
    const reason = (await unlessGone(lstat(from))) && (await announce());
    if (!reason) return;
    await moveToRefused(this.folder, from, name, reason);
    await unlessGone(unlink(pathIn(this.notes, name)));
  }

  /**
   * For a file that has yielded no record. A writer that appends by name has made a new file of its last rows, and the
   * first of them has passed for a header. A true header is a line of the earlier file too.
   */
  async isRestOfEarlier(name: string, bytes: Buffer): Promise<boolean> {
    if (!(await unlessGone(lstat(pathIn(this.notes, name))))) return false;
    const file = await unlessGone(open(pathIn(this.done, name)));
    const earlier = file && (await contentsOf(file, this.limit).finally(() => file.close())).bytes;
    const lines = bytes
      .toString('latin1')
      .split(/[\r\n]+/, HEADER_LINES)
      .filter((line) => line.trim());
    if (!earlier || isZip(bytes) || !lines[0] || /^[^\w[{<]*[[{<]/.test(lines[0])) return false;
    const known = new Set(earlier.toString('latin1').split(/[\r\n]+/, HEADER_LINES));
    return !lines.some((line) => known.has(line));
  }

  private async check(name: string): Promise<Problem | undefined> {
    const note = JSON.parse(await readFile(pathIn(this.notes, name), 'utf8')) as Note;
    if (await unlessGone(this.hasChanged(name, note))) return causeOf(note);
    if (Date.now() - note.at > WATCHED_FOR) await unlink(pathIn(this.notes, name));
    return undefined;
  }

  private async hasChanged(name: string, { stamp, digest }: Note): Promise<boolean> {
    const file = await open(pathIn(this.done, name));
    try {
      if (stampOf(await file.stat({ bigint: true })) === stamp) return false;
      return (await contentsOf(file, this.limit)).digest !== digest;
    } finally {
      await file.close();
    }
  }
}
