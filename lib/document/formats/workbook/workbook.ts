// A workbook (`.xlsx`) as a sheet of rows, like CSV.
import type { FileSettings } from '../../../model/config/file-settings';
import { excerpt, problem, ProblemError } from '../../../model/problems/problem';
import { MAX_MESSAGE_BYTES } from '../../limits';
import { headerIn, SAMPLE, without, type Row, type Sheet } from '../table/sheet';
import { isZip, refuseOtherWorkbooks } from './kinds';
import { readBlocking, readOnThread, type Answer, type NumberedCells, type WorkbookSheet } from './thread';

/** A workbook's XML is several times as long as the same rows in CSV, so it may unpack to this many size limits. */
const GROWTH = 4;
const MOST_NAMED = 20;

const opened = new WeakMap<Uint8Array, Answer>();

/** Reads it on another thread. `sheetsOf` and `readDocument` then have nothing to wait for, for these very bytes. */
export async function openWorkbook(payload: unknown, limit = MAX_MESSAGE_BYTES): Promise<void> {
  if (!Buffer.isBuffer(payload) || !isZip(payload) || payload.length > limit) return;
  const answer = await readOnThread(payload, limit * GROWTH);
  opened.set(payload, answer);
}

/** Unless the workbook has been opened, this holds up the thread while it is read. */
export function sheetsOf(bytes: Buffer, limit = MAX_MESSAGE_BYTES): WorkbookSheet[] {
  refuseOtherWorkbooks(bytes);
  if (!isZip(bytes)) throw new ProblemError(problem('data', 'not-a-workbook'));
  const answer = opened.get(bytes) ?? readBlocking(bytes, limit * GROWTH);
  if (!Array.isArray(answer)) throw new ProblemError(answer);
  return answer;
}

export const hasData = ({ pieces }: WorkbookSheet): boolean => pieces.length > 0;

/** By its name in any letter case, or else its number from 1. None needs to be named if only one holds data. */
export function chooseSheet(sheets: WorkbookSheet[], wanted: string | undefined): WorkbookSheet {
  const listed = (some: WorkbookSheet[]): string =>
    some
      .slice(0, MOST_NAMED)
      .map(({ name }) => JSON.stringify(excerpt(name, 40)))
      .join(', ');
  const folded = (name: string): string => name.trim().toLowerCase().normalize();
  if (wanted) {
    const found = sheets.find(({ name }) => folded(name) === folded(wanted)) ?? sheets[Number(wanted) - 1];
    if (found) return found;
    throw new ProblemError(
      problem('data', 'workbook-lacks-sheet', { sheet: excerpt(wanted, 40), sheets: listed(sheets) }),
    );
  }
  const [only = { name: '', pieces: [] }, ...others] = sheets.filter(hasData);
  if (others.length === 0) return only;
  throw new ProblemError(problem('data', 'workbook-has-sheets', { sheets: listed([only, ...others]) }));
}

function* rowsIn({ pieces }: WorkbookSheet): Generator<Row> {
  for (const piece of pieces)
    for (const [number, cells] of JSON.parse(piece) as NumberedCells[]) yield { line: number, number, cells };
}

export function workbookSheet(chosen: WorkbookSheet, { skipRows }: FileSettings = {}): Sheet {
  const rows: Sheet['rows'] = (onSkip) => without(skipRows, rowsIn(chosen), onSkip);
  const sample = [...rows().take(SAMPLE)];
  return { rows, headerLine: sample[headerIn(sample)]?.line ?? 0 };
}
