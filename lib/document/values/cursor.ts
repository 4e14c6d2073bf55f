// Where the next incremental run begins. Every choice here errs towards reading a record again: that costs a Skipped
// operation, while reading too little loses a change.
import { HOUR } from '../../model/durations';
import { problem, ProblemError } from '../../model/problems/problem';
import type { Cursor, CursorRules, Marker, MarkerRange } from '../../model/work/runs';
import { areComparable, parseCursor, parseMarker, parseRange, writeMarker, type ParsedMarker } from './change-marker';
import { readIsoDate, timestampOf } from './date';

const YEAR_2000 = Date.UTC(2000, 0);

export function reachBack(cursor: Cursor | null, { field, overlap }: CursorRules): Marker | null {
  const marker = cursor?.field === field ? parseCursor(cursor?.value) : undefined;
  if (!cursor || !marker) return null;
  if (marker.form !== 'number') return writeMarker({ ...marker, order: marker.order - overlap });
  return cursor.settled ?? 0;
}

/** What a clock in the zone shows at that time, counted as if it were UTC. The Swedish format is ISO 8601. */
function wallClock(time: number, timeZone: string): number {
  const shown = readIsoDate(new Date(time).toLocaleString('sv-SE', { timeZone }));
  return shown ? timestampOf(shown) : NaN;
}

/** A marker later than the run's start belongs to a record changed during the run, or to a wrong clock. */
function capped(marker: ParsedMarker, start: number, timezone: string, previous?: ParsedMarker): ParsedMarker {
  if (marker.form === 'instant') return { ...marker, order: Math.min(marker.order, start) };
  if (marker.form !== 'number') {
    // The source's zone is the trigger's or UTC, and its clock may be about to go back an hour.
    const latest = Math.min(start, wallClock(start, timezone), wallClock(start + HOUR, timezone) - HOUR);
    return { ...marker, order: Math.min(marker.order, latest) };
  }
  const unit = [1, 1000].find(
    (each) => previous && previous.order >= YEAR_2000 / each && previous.order <= start / each,
  );
  const latest = unit ? Math.floor(start / unit) : Infinity;
  return marker.order > latest ? { form: 'number', order: latest } : marker;
}

/**
 * Seconds cannot be taken off a number. A number is settled instead: once a run that began `overlap` after it was seen
 * has read everything up to it again, no commit can still appear below it.
 */
function settle(cursor: Cursor, overlap: number, reading: { from: number; to: number }): Cursor {
  const { field, value } = cursor;
  if (overlap === 0) return { field, value, settled: value };
  const ripe = cursor.pending && cursor.pending.at + overlap <= reading.from;
  const settled = ripe ? cursor.pending?.value : cursor.settled;
  const pending = (!ripe && cursor.pending) || (settled === value ? undefined : { value, at: reading.to });
  return { field, value, settled, pending };
}

export function advanceCursor(
  cursor: Cursor | null,
  span: MarkerRange | undefined,
  { field, overlap, timezone }: CursorRules,
  reading: { from: number; to: number },
): Cursor | null {
  if (field === undefined) return cursor;
  const old = cursor?.field === field ? parseCursor(cursor.value) : undefined;
  const [lowest, seen] = span ? parseRange(span, old) : [];
  const kept = old && (!seen || areComparable(old, seen)) ? old : undefined;
  // Numbers that have so far looked like Unix times are capped like times.
  const reached = seen && capped(seen, reading.from, timezone, kept ?? lowest);
  const highest = reached && (!kept || reached.order > kept.order) ? reached : kept;
  if (!highest) return cursor;
  const moved = { ...(kept && cursor), field, value: writeMarker(highest) };
  return highest.form === 'number' ? settle(moved, overlap, reading) : moved;
}

/** Of two cursors, the one from which a run would read more. */
export function earlierCursor(a: Cursor | null, b: Cursor | null): Cursor | null {
  const [first, second] = [a, b].map((cursor) => parseCursor(cursor?.value));
  if (!first || !second || a?.field !== b?.field || !areComparable(first, second)) return null;
  return first.order < second.order ? a : b;
}

/** The cursor that a person asks for. Forwards it would skip records, so it only goes back. */
export function setBack(cursor: Cursor | null, value: unknown): Cursor | null {
  if (value === null) return null;
  const present = parseCursor(cursor?.value);
  if (!cursor || !present) throw new ProblemError(problem('data', 'cursor-not-set'));
  const params = { value: String(value as Marker), cursor: cursor.value };
  const wanted = present.form === 'number' ? parseMarker(value) : parseCursor(params.value);
  if (!wanted || !areComparable(present, wanted)) throw new ProblemError(problem('data', 'cursor-unreadable', params));
  if (wanted.order > present.order) throw new ProblemError(problem('data', 'cursor-forwards', params));
  const marker = writeMarker({ ...present, order: wanted.order } as ParsedMarker);
  if (present.form !== 'number') return { field: cursor.field, value: marker };
  const settled = parseMarker(cursor.settled ?? 0);
  return {
    field: cursor.field,
    value: marker,
    settled: settled && settled.order < wanted.order ? cursor.settled : marker,
  };
}
