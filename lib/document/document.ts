// Reads a payload in the format that a node is set to, or in the one that its content and content type show.
import { hasRows, type Format } from '../model/config/node-settings';
import { problem, ProblemError } from '../model/problems/problem';
import type { StoredRecord } from '../model/records/record';
import { parseAttachments } from './formats/attachments';
import { readContentType, type Claim, type ContentType } from './formats/content-type';
import { csvSheet } from './formats/csv';
import { decode, encodingOf, undecodable } from './formats/decode';
import { looksLikeForm, parseForm } from './formats/form';
import { parseWithSource } from './formats/json';
import { looksLikeJsonLines, parseJsonLines } from './formats/json-lines';
import { brokenUpload } from './formats/mime';
import type { Sheet } from './formats/table/sheet';
import { recordsOf, type TableSettings } from './formats/table/table';
import { isZip, refuseOtherWorkbooks } from './formats/workbook/kinds';
import { chooseSheet, sheetsOf, workbookSheet } from './formats/workbook/workbook';
import { parseXml } from './formats/xml';
import { writeXml, type XmlElement } from './formats/xml-tree';

export type Document =
  /** Also the fields of a form, and the list that CSV or JSON Lines make. `source` is the value's text as it was read. */
  | { kind: 'json'; value: unknown; source?: string }
  /** `text` is the source. It is left out once a transform has changed the tree. */
  | { kind: 'xml'; root: XmlElement; text?: string }
  /** Plain text, a binary Buffer, or nothing. */
  | { kind: 'other'; value: unknown };

/** A node's settings for files. Where they are given, a refusal names the one that helps. */
export interface Reading extends TableSettings {
  /** The size limit, from which follows how far a workbook may unpack. */
  limit?: number;
}

/** How much of a text's beginning is looked at to tell its format. */
const HEAD = 1024;
// More than a first bracket is asked for, so that "[INFO] started", "{name}" and "<3" remain ordinary text.
const JSON_START =
  /^[[\s]*(?:$|\{\s*(?:["'“„}]|\/[/*]|\w+\s*:|$))|^\[[[\s]*(?:["']|\]\s*[\],]|(?:-?[\d.]+|true|false|null)\s*(?:,|$))/;
const XML_START = /^<(?:[?!]|[\p{L}_][\p{L}\p{N}_.:-]*(?:\s|\/?>|$))/u;
const HTML_START = /^<(?:!doctype\s+)?html[\s>]/i;
const DECLARED_ENCODING = /^(<\?xml\s[^>]*?encoding\s*=\s*["'])(?!utf-8["'])[^"']*/i;

const json = (value: unknown): Document => ({ kind: 'json', value });
const startOf = (text: string): number => text.length - text.trimStart().length;
const isStructured = (claim: Claim | undefined): boolean =>
  claim === 'json' || claim === 'xml' || claim === 'json-lines';

/** Whether a text that cannot be parsed was meant as JSON or XML. */
function looksStructured(text: string, claim: Claim | undefined): boolean {
  const head = text.trimStart().slice(0, HEAD);
  return head !== '' && (JSON_START.test(head) || (XML_START.test(head) && claim !== 'html' && !HTML_START.test(head)));
}

function readXml(text: string): Document {
  const start = startOf(text);
  return { kind: 'xml', root: parseXml(text, start), text: text.slice(start) };
}

function readJson(text: string, claim: Claim | undefined): Document {
  try {
    const { value, source } = parseWithSource(text, startOf(text));
    // A single line is a list of one. A value that takes several lines is not JSON Lines, whatever it is called.
    if (claim === 'json-lines' && !text.trim().includes('\n')) return json([value]);
    return source === undefined ? json(value) : { kind: 'json', value, source };
  } catch (error) {
    if (claim === 'json-lines' || (claim !== 'json' && looksLikeJsonLines(text))) return json(parseJsonLines(text));
    throw error;
  }
}

/** GitHub and Slack send JSON as a form's only field, `payload`. */
function readForm(text: string, { charset }: ContentType, reading?: Reading): Document {
  const form = parseForm(text.trim(), charset, reading?.charset);
  const { payload, ...others } = form;
  const wrapsJson = typeof payload === 'string' && /^\s*\{/.test(payload) && Object.keys(others).length === 0;
  return wrapsJson ? readJson(payload, 'json') : json(form);
}

const isForm = (text: string, { claim }: ContentType): boolean => claim === 'form' && looksLikeForm(text.trim());

function detect(text: string, type: ContentType, reading?: Reading): Document {
  if (isForm(text, type)) return readForm(text, type, reading);
  const { claim } = type;
  const first = text[startOf(text)];
  const isJson = first === '{' || first === '[';
  if (!isJson && first !== '<' && !isStructured(claim)) return { kind: 'other', value: text };
  try {
    return first === '<' || (claim === 'xml' && !isJson) ? readXml(text) : readJson(text, claim);
  } catch (error) {
    if (isStructured(claim) || looksStructured(text, claim)) throw error;
    return { kind: 'other', value: text };
  }
}

const readRows = (sheet: Sheet, reading?: Reading): Document => json([...recordsOf(sheet, reading)]);

const READERS: Record<Format, (text: string, type: ContentType, reading?: Reading) => Document> = {
  auto: detect,
  json: (text, type, reading) =>
    isForm(text, type) && text.startsWith('payload=') ? readForm(text, type, reading) : readJson(text, type.claim),
  xml: readXml,
  csv: (text, type, reading) => readRows(sheetIn(text, type, 'csv', reading), reading),
  xlsx: (text, type) => readRows(sheetIn(text, type, 'xlsx')),
  text: (text) => ({ kind: 'other', value: text }),
};

const bufferOf = (bytes: Uint8Array): Buffer =>
  Buffer.isBuffer(bytes) ? bytes : Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);

const notText = (bytes: Buffer, encoding: string, reading: Reading | undefined): ProblemError =>
  undecodable(bytes, encoding, ...(reading ? [problem('data', 'set-charset')] : []));

/** The rows of a CSV file or a workbook. Those of a workbook that is not opened yet hold up the thread. */
export function sheetIn(payload: string | Uint8Array, type: ContentType, format: Format, reading?: Reading): Sheet {
  if (typeof payload === 'string') {
    if (format === 'xlsx') throw new ProblemError(problem('data', 'workbook-as-text'));
    return csvSheet(payload, reading);
  }
  const bytes = bufferOf(payload);
  if (format === 'xlsx') return workbookSheet(chooseSheet(sheetsOf(bytes, reading?.limit), reading?.sheet), reading);
  refuseOtherWorkbooks(bytes);
  if (isZip(bytes)) throw new ProblemError(problem('data', 'csv-is-workbook'));
  const encoding = encodingOf(bytes, type.charset, reading?.charset);
  const text = decode(bytes, encoding);
  if (text === undefined) throw notText(bytes, encoding, reading);
  return csvSheet(text, reading);
}

/** The list that `readDocument` makes of a CSV file or a workbook, a record at a time. It throws on reaching a fault. */
export const readRecords = (
  payload: string | Uint8Array,
  contentType: string | undefined,
  format: Format,
  reading?: Reading,
): Generator<Record<string, string>> =>
  recordsOf(sheetIn(payload, readContentType(contentType), format, reading), reading);

function readBytes(bytes: Buffer, type: ContentType, format: Format, reading?: Reading): Document {
  // An upload is taken apart as it arrives, so one that is still whole could not be.
  if (type.claim === 'upload') throw brokenUpload();
  if (hasRows(format)) return readRows(sheetIn(bytes, type, format, reading), reading);
  // A form's content type is many a client's default, and so is no sign of text.
  const isText =
    format !== 'auto' || (type.claim !== undefined && type.claim !== 'form' && type.claim !== 'attachments');
  const encoding = encodingOf(bytes, type.charset, reading?.charset);
  const text = decode(bytes, encoding);
  if (text === undefined) {
    if (isText || looksStructured(bytes.toString('utf8', 0, HEAD), type.claim)) throw notText(bytes, encoding, reading);
    return { kind: 'other', value: bytes };
  }
  const document = READERS[format](text, type, reading);
  return document.kind === 'other' && !isText ? { kind: 'other', value: bytes } : document;
}

/** The text of a payload that `readDocument` would try to read as XML, without the space before it. */
export function xmlTextOf(
  payload: string | Uint8Array,
  contentType: string | undefined,
  format: Format,
  reading?: Reading,
): string | undefined {
  const { claim, charset } = readContentType(contentType);
  if ((format !== 'xml' && format !== 'auto') || claim === 'upload' || claim === 'attachments' || claim === 'form')
    return undefined;
  const bytes = typeof payload === 'string' ? undefined : bufferOf(payload);
  // Spares decoding JSON twice.
  if (bytes && !bytes.subarray(0, 16).includes('<')) return undefined;
  const text = (bytes ? decode(bytes, encodingOf(bytes, charset, reading?.charset)) : (payload as string))?.trimStart();
  return text?.startsWith('<') ? text : undefined;
}

/** Whether a format has anything to say about this payload. */
export const isTextOrBytes = (payload: unknown): boolean =>
  typeof payload === 'string' || payload instanceof Uint8Array;

/** Objects are taken as they are, without a copy, whatever the format. */
export function readDocument(
  payload: unknown,
  contentType?: string,
  format: Format = 'auto',
  reading?: Reading,
): Document {
  if (typeof payload === 'string') return READERS[format](payload, readContentType(contentType), reading);
  if (payload instanceof Uint8Array) {
    const bytes = bufferOf(payload);
    const type = readContentType(contentType);
    // XML with attachments is taken apart as it arrives. If it could not be, this throws the cause again.
    if (contentType && type.claim === 'attachments') parseAttachments(bytes, contentType);
    return readBytes(bytes, type, format, reading);
  }
  return { kind: payload === undefined ? 'other' : 'json', value: payload };
}

/** A stored payload, as the node that stored it saw it. */
export const documentOf = ({
  payload,
  contentType,
  readAs,
}: Pick<StoredRecord, 'payload' | 'contentType' | 'readAs'>): Document =>
  readDocument(payload, contentType, readAs ? 'text' : 'auto');

/** The payload that a route gets. XML is sent on as UTF-8, so its declaration must not name another encoding. */
export function payloadOf(document: Document): unknown {
  if (document.kind !== 'xml') return document.value;
  return document.text?.replace(DECLARED_ENCODING, '$1UTF-8') ?? writeXml(document.root);
}
