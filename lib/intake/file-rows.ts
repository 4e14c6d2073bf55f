// Reads and plans a file a slice at a time, so that neither Node-RED's thread nor its memory is taken up by it.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { isTextOrBytes, readRecords, xmlTextOf, type Document } from '../document/document';
import { isZip } from '../document/formats/workbook/kinds';
import { openWorkbook } from '../document/formats/workbook/workbook';
import { parseXmlInPieces } from '../document/formats/xml';
import { secretsIn, secretsOfRecord } from '../masking/collect';
import { Inheritance } from '../masking/inheritance';
import { hasRows, type Format } from '../model/config/node-settings';
import { MIB } from '../model/protocol/memory';
import type { Arrival } from '../model/protocol/arrivals';
import type { StoredRecord } from '../model/records/record';
import { problemOrThrow, type Division, type Intake, type Planner } from './intake';
import type { Incoming } from './incoming';
import { Budget, checkRowCount, FILE_GROWTH } from './limits';

/** One commit takes so many arrivals of a file, children included, or so many bytes. */
export const PART = 200;
const PART_BYTES = MIB / 2;
/** For how many milliseconds the thread is kept. */
const SLICE = 4;

/** Up to this length, a file is read at once and takes one commit, like any message. */
const SMALL = 4096;
/** Up to this length, CSV takes no longer to read than a slice or two. */
const QUICKLY_READ = 64 * 1024;

/** So much XML is parsed in about a millisecond. */
const XML_PIECE = 32 * 1024;

const lengthOf = (payload: unknown): number => (isTextOrBytes(payload) ? (payload as string | Uint8Array).length : 0);

/** Whether it is for `readInSlices`. A short workbook may hold many rows. */
export const isSlowToRead = (payload: unknown, format: Format): boolean =>
  format === 'xlsx' ? Buffer.isBuffer(payload) && isZip(payload) : format === 'csv' && lengthOf(payload) > QUICKLY_READ;

/** Whether it is a file whose records may be too many for one commit. */
export function mayBeLarge({ file, isMeasured, record }: Incoming, { each, format }: Intake): boolean {
  const { payload, properties, splitBy } = record;
  const isUpload = isMeasured === true || Array.isArray(properties.files);
  const isFile = file !== undefined || isUpload || typeof properties.filename === 'string';
  if (!each || !(isFile || hasRows(format))) return false;
  if (isTextOrBytes(payload)) return lengthOf(payload) > SMALL || isSlowToRead(payload, format);
  if (Array.isArray(payload)) return payload.length > PART;
  // A parsed file has its list somewhere inside. A part of one is taken to be small.
  return isFile && !splitBy && !properties.parts;
}

/** Calls `visit` for each item, and lets other work go between. */
export async function inSlices<Item>(items: Iterable<Item>, visit: (item: Item) => void): Promise<void> {
  let until = performance.now() + SLICE;
  for (const item of items) {
    visit(item);
    if (performance.now() < until) continue;
    await nextTurn();
    until = performance.now() + SLICE;
  }
}

/** The list that `readDocument` makes of a CSV file or a workbook. */
export async function readInSlices(
  { payload, contentType }: Pick<StoredRecord, 'payload' | 'contentType'>,
  { format, reading }: Pick<Intake, 'format' | 'reading'>,
  checkCount?: (count: number) => void,
): Promise<unknown[]> {
  if (format === 'xlsx') await openWorkbook(payload, reading.limit);
  const rows: unknown[] = [];
  await inSlices(readRecords(payload as string | Uint8Array, contentType, format, reading), (row) => {
    rows.push(row);
    checkCount?.(rows.length);
  });
  return rows;
}

/** Nothing if it is no XML, or broken. The ordinary reading then says what it is. */
async function xmlInSlices(
  { payload, contentType }: StoredRecord,
  { format, reading }: Intake,
): Promise<Document | undefined> {
  let document: Document | undefined;
  try {
    const text = xmlTextOf(payload as string | Uint8Array, contentType, format, reading);
    if (text)
      await inSlices(parseXmlInPieces(text, 0, XML_PIECE), (root) => (document = root && { kind: 'xml', root, text }));
  } catch (error) {
    problemOrThrow(error);
  }
  return document;
}

/** The message with its rows or its XML read, or else with the reason why its rows cannot be. */
export async function withRows(intake: Intake, given: Incoming, limit: number): Promise<Incoming & { budget: Budget }> {
  const budget = new Budget(limit, FILE_GROWTH);
  const incoming = { ...given, budget };
  const { payload, readAs } = incoming.record;
  if (!isTextOrBytes(payload) || incoming.readProblem) return incoming;
  if (!hasRows(intake.format) && (readAs || incoming.document)) return incoming;
  budget.checkPayload(payload);
  if (!hasRows(intake.format)) return { ...incoming, read: await xmlInSlices(incoming.record, intake) };
  try {
    const value = await readInSlices(incoming.record, intake, intake.each && checkRowCount);
    return { ...incoming, read: { kind: 'json', value } };
  } catch (error) {
    return { ...incoming, readProblem: problemOrThrow(error) };
  }
}

export async function inheritanceOfFile(record: StoredRecord): Promise<Inheritance> {
  const rows: unknown[] | undefined = Array.isArray(record.payload) ? record.payload : undefined;
  const secrets = secretsOfRecord(rows ? { ...record, payload: undefined } : record);
  await inSlices(rows ?? [], (row) => secrets.push(...secretsIn([row])));
  return new Inheritance(record.secrets ?? [], secrets);
}

function weightOf({ record = '', children = [] }: Arrival): number {
  const own = Math.max(1 / PART, record.length / PART_BYTES);
  return children.reduce((sum, child) => sum + weightOf(child), own);
}

/** Throws on reaching a row that passes a limit. */
export function* partsOf(
  planner: Planner,
  division: Division,
  inheritance: Inheritance,
): Generator<Arrival[], undefined> {
  let [part, weight]: [Arrival[], number] = [[], 0];
  for (const index of division.documents.keys()) {
    const arrival = planner.planRecord(planner.intake.recordAt(division, index, inheritance));
    part.push(arrival);
    if ((weight += weightOf(arrival)) < 1) continue;
    yield part;
    [part, weight] = [[], 0];
  }
  if (part.length > 0) yield part;
}

/** For a stored record. Of a large file, `arrivals` is the first part, and the others are planned when asked for. */
export async function planInParts(
  planner: Planner,
  given: Incoming,
  limit: number,
): Promise<{ arrivals: Arrival[]; rest?: { rows: number; parts: IteratorObject<Arrival[]> } }> {
  const { intake } = planner;
  const { payload, splitBy, deleted } = given.record;
  const isWhole = splitBy !== intake.route && deleted === undefined;
  if (!isWhole || !(mayBeLarge(given, intake) || isSlowToRead(payload, intake.format)))
    return { arrivals: planner.plan(given) };
  const incoming = await withRows(intake, given, limit);
  const division = intake.divideFile(incoming);
  if (!division || division.documents.length <= PART) return { arrivals: planner.plan(incoming) };
  const parts = partsOf(planner, division, await inheritanceOfFile(division.whole.record));
  const arrivals: Arrival[] = parts.next().value ?? [];
  return { arrivals, rest: { rows: division.documents.length - arrivals.length, parts } };
}
