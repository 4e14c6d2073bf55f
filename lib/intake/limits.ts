// What one message may cost. Past a limit it is refused, and nothing of it is stored.
import { problem, ProblemError } from '../model/problems/problem';
import { encode, encodeWithSource } from '../store/encoding';

export const MAX_ITEMS = 10_000;
/** Each record of a message repeats its headers and properties. All together may be this many times the size limit. */
const MAX_GROWTH = 8;
/** A file's rows go to the disk a part at a time, so it may have more. */
const MAX_ROWS = 100_000;
export const FILE_GROWTH = 32;

export const tooLarge = (limit: number): ProblemError => new ProblemError(problem('data', 'too-large', { limit }));

export function checkItemCount(count: number): void {
  if (count > MAX_ITEMS) throw new ProblemError(problem('data', 'too-many-items', { count, limit: MAX_ITEMS }));
}

export function checkRowCount(count: number): void {
  if (count > MAX_ROWS) throw new ProblemError(problem('data', 'too-many-rows', { limit: MAX_ROWS }));
}

/** UTF-8 takes at most three bytes for each unit of a string, so most text needs no counting. */
const exceeds = (text: string, limit: number): boolean => text.length * 3 > limit && Buffer.byteLength(text) > limit;

export class Budget {
  private spent = 0;
  private measured = false;

  constructor(
    private readonly limit: number,
    private readonly growth = MAX_GROWTH,
  ) {}

  /** Text and bytes are measured before they are read. An object is measured when it is encoded. */
  checkPayload(payload: unknown): void {
    const isText = typeof payload === 'string';
    this.measured = isText || Buffer.isBuffer(payload);
    if (isText ? exceeds(payload, this.limit) : this.measured && (payload as Buffer).length > this.limit) {
      throw tooLarge(this.limit);
    }
  }

  /** For files, which have been measured as bytes and are larger when encoded. */
  noteMeasured(): void {
    this.measured = true;
  }

  /** `source` is the JSON text that its payload has been read from. */
  encode(record: unknown, source?: string): string {
    const text = source === undefined ? encode(record) : encodeWithSource(record as { payload: unknown }, source);
    this.spent += text.length;
    if (this.spent > this.limit * this.growth || (!this.measured && exceeds(text, this.limit)))
      throw tooLarge(this.limit);
    return text;
  }
}
