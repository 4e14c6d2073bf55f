// Which pages SQLite has written since they were last scrubbed. Each write passes through the log, so its frames are
// read before a checkpoint lets SQLite reuse them. Where that cannot be known, as at a start, every page counts.
import { closeSync, openSync, readSync } from 'node:fs';
import { FRAME_HEADER, HEADER } from './wal';

/** SQLite makes a checkpoint after a commit that leaves so many frames in the log. */
export const FRAMES_PER_CHECKPOINT = 3000;

export class WrittenPages {
  /** 1 at the number of each such page. */
  private marks = new Uint8Array(0);
  private hasLostTrack = true;
  private readonly log: number;
  private readonly header = Buffer.alloc(HEADER);
  private readonly frame = Buffer.alloc(FRAME_HEADER);
  /** Tells the frames of one round through the log from those of the others. */
  private salt: bigint | undefined;
  private framesRead = 0;
  private hasReadAll = true;
  private next = 0;

  constructor(location: string) {
    this.log = openSync(`${location}-wal`, 'r');
  }

  /** Call it after each write transaction, also one that has failed. */
  afterWrite(hasFailed = false): void {
    this.readSalt();
    // The next commit takes the place of a failed one's frames.
    if (hasFailed) this.framesRead = 0;
    this.hasReadAll &&= !this.readFrame(this.framesRead);
    if (this.readFrame(FRAMES_PER_CHECKPOINT - 1)) this.readLog();
  }

  /** Call it before each checkpoint. Returns how many pages it has added. */
  readLog(): number {
    this.readSalt();
    let added = 0;
    for (let index = this.framesRead; this.readFrame(index); index++) {
      const page = this.frame.readUInt32BE(0);
      this.makeRoomFor(page);
      if (this.marks[page] === 0) added += 1;
      this.marks[page] = 1;
      if (this.frame.readUInt32BE(4) !== 0) this.framesRead = index + 1;
    }
    this.hasReadAll = true;
    return added;
  }

  /** Some that follow one another, in a file of `count` pages, leaving out `skipped`. Nothing once there are none. */
  peek(count: number, most: number, skipped: number): { first: number; length: number } | undefined {
    this.makeRoomFor(count);
    const marks = this.marks.subarray(0, count + 1);
    if (this.hasLostTrack) marks.fill(1, 1);
    this.hasLostTrack = false;
    if (skipped <= count) marks[skipped] = 0;
    // Going round leaves the pages that every commit writes for the end.
    const ahead = marks.indexOf(1, this.next);
    const first = ahead > 0 ? ahead : marks.indexOf(1, 1);
    if (first < 0) return undefined;
    let length = 1;
    while (length < most && marks[first + length] === 1) length++;
    return { first, length };
  }

  remove(first: number, length: number): void {
    this.marks.fill(0, first, (this.next = first + length));
  }

  close(): void {
    closeSync(this.log);
  }

  private makeRoomFor(page: number): void {
    if (page < this.marks.length) return;
    const larger = new Uint8Array(2 * page);
    larger.set(this.marks);
    this.marks = larger;
  }

  private readSalt(): void {
    const salt = this.read(this.header, 0) ? this.header.readBigUInt64BE(16) : undefined;
    if (salt === this.salt) return;
    // Another program has made the checkpoint.
    if (!this.hasReadAll) this.hasLostTrack = true;
    [this.salt, this.framesRead] = [salt, 0];
  }

  /** Returns whether the present round has such a frame. */
  private readFrame(index: number): boolean {
    const position = HEADER + index * (FRAME_HEADER + this.header.readUInt32BE(8));
    return this.salt !== undefined && this.read(this.frame, position) && this.frame.readBigUInt64BE(8) === this.salt;
  }

  /** It must not throw, or a commit that has succeeded would be reported as failed. */
  private read(bytes: Buffer, position: number): boolean {
    try {
      return readSync(this.log, bytes, 0, bytes.length, position) === bytes.length;
    } catch {
      this.hasLostTrack = true;
      return false;
    }
  }
}
