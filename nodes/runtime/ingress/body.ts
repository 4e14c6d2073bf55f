// A request's body: unpacked if it is compressed, and taken apart if it is an upload.
import { parseAttachments } from '../../../lib/document/formats/attachments';
import { readContentType } from '../../../lib/document/formats/content-type';
import { decode, encodingOf } from '../../../lib/document/formats/decode';
import { looksLikeForm, parseForm } from '../../../lib/document/formats/form';
import type { Form } from '../../../lib/document/formats/form-names';
import { parseUpload, type Upload, type UploadedFile } from '../../../lib/document/formats/upload';
import { unpack } from '../../../lib/intake/compression';
import { problemOrThrow } from '../../../lib/intake/intake';
import { tooLarge } from '../../../lib/intake/limits';
import type { Format } from '../../../lib/model/config/node-settings';
import { isObject } from '../../../lib/model/objects';
import { problem, ProblemError, type Problem } from '../../../lib/model/problems/problem';
import type { Message } from '../node-red';
import { isMeantRaw, parsedBytesOf } from './parsed-bytes';

export interface RequestBody {
  payload: unknown;
  contentType?: string;
  readProblem?: Problem;
  /** The message properties that an upload of files adds, or the attachments of XML. */
  upload?: { files: Partial<UploadedFile>[]; form?: Form };
}

/** A node's settings. Its `charset` is for bytes that declare none. */
export interface BodySettings {
  format?: Format;
  charset?: string;
}

type Headers = Record<string, string | undefined>;

interface Request {
  headers?: Headers;
  body?: unknown;
  files?: unknown;
  readableDidRead?: boolean;
}

/** A single file is the payload. Its bytes are left out of `files`, which every record of the file repeats. */
function fromUpload({ files, form }: Upload, format: Format): RequestBody {
  const [only, second] = files;
  if (only && !second) {
    const { buffer, ...file } = only;
    const contentType = file.charset ? `${file.mimetype}; charset=${file.charset}` : file.mimetype;
    return { payload: buffer, contentType, upload: { files: [file], form } };
  }
  const readProblem = format === 'auto' ? undefined : problem('data', 'not-one-file', { count: files.length, format });
  return { payload: form, readProblem, upload: only && { files, form } };
}

function fromBytes(
  bytes: Buffer,
  headers: Headers,
  limit: number,
  { format = 'auto', charset }: BodySettings,
): RequestBody {
  const { 'content-type': contentType, 'content-encoding': encoding } = headers;
  const body = encoding ? { ...unpack(bytes, encoding, limit), contentType } : { payload: bytes, contentType };
  const claim = contentType && /^\s*m/i.test(contentType) && readContentType(contentType).claim;
  if (!contentType || body.readProblem || (claim !== 'upload' && claim !== 'attachments')) return body;
  if (bytes.length > limit) throw tooLarge(limit);
  try {
    if (claim === 'upload') return fromUpload(parseUpload(body.payload as Buffer, contentType, charset), format);
    const xml = parseAttachments(body.payload as Buffer, contentType);
    return xml ? { payload: xml.text, ...(xml.files.length > 0 && { upload: { files: xml.files } }) } : body;
  } catch (error) {
    return { ...body, readProblem: problemOrThrow(error) };
  }
}

/** Reads the body from the bytes that HTTP In has parsed, so that it gives what a raw body does. */
function readAgain(payload: Form, request: Request, limit: number, settings: BodySettings): RequestBody | undefined {
  const { format = 'auto' } = settings;
  const bytes = parsedBytesOf(request, payload);
  if (!bytes) return undefined;
  const { headers = {} } = request;
  const { claim, charset } = readContentType(headers['content-type']);
  const body = fromBytes(bytes, headers, limit, settings);
  if (claim === 'upload' || body.readProblem || isMeantRaw(request)) return body;
  const text = String(body.payload).trim();
  if ((format !== 'auto' && format !== 'json') || !looksLikeForm(text)) return undefined;
  try {
    return { payload: parseForm(text, charset, settings.charset) };
  } catch (error) {
    return { ...body, readProblem: problemOrThrow(error) };
  }
}

/** HTTP In reads a file's name as Latin-1, although browsers send UTF-8. Higher characters were no bytes, and stay. */
function fileOf({ fieldname, originalname, mimetype, size, buffer }: UploadedFile): UploadedFile {
  const name = originalname.replace(/[\x80-\xff]+/g, (bytes) => Buffer.from(bytes, 'latin1').toString());
  return { fieldname, originalname: name, mimetype, size, buffer };
}

/** Node-RED copies the payload for a second wire, but not the request. */
function isSame(payload: object, body: unknown): boolean {
  try {
    return payload === body || JSON.stringify(payload) === JSON.stringify(body);
  } catch {
    return false;
  }
}

/** What HTTP In has parsed: JSON, a form, or an upload, whose files it leaves in the request. */
function fromParsed(payload: Form, { body, files }: Request, limit: number, format: Format): RequestBody {
  const isUploaded = Array.isArray(files) && files.every((file: UploadedFile) => Buffer.isBuffer(file?.buffer));
  if ((!isUploaded && (format === 'auto' || format === 'json')) || !isSame(payload, body)) return { payload };
  if (!isUploaded) return { payload, readProblem: problem('data', 'parsed-as-other-format', { format }) };
  const uploaded = (files as UploadedFile[]).map(fileOf);
  if (uploaded.reduce((sum, { size }) => sum + size, 0) > limit) throw tooLarge(limit);
  return fromUpload({ files: uploaded, form: payload }, format);
}

/** HTTP In decodes any text as UTF-8. Where that has lost letters, this reads it in the character set that it declares. */
function decodedAgain(payload: string, request: Request, assumed: string | undefined): string | undefined {
  const bytes = parsedBytesOf(request, payload);
  return bytes && decode(bytes, encodingOf(bytes, readContentType(request.headers?.['content-type']).charset, assumed));
}

/** With uploads switched on, HTTP In reads no body but JSON, a form or an upload, and sends an empty object. */
const isUnread = ({ headers = {}, readableDidRead, body }: Request): boolean =>
  readableDidRead === false &&
  isObject(body) &&
  (Number(headers['content-length']) > 0 || headers['transfer-encoding'] !== undefined);

/** The request's content type, encoding and files count only while the payload is still the request's body. */
export function bodyOf({ payload, req }: Message, limit: number, settings: BodySettings = {}): RequestBody {
  const request = req as Request | undefined;
  if (!request?.headers) return { payload };
  const { body, headers } = request;
  if (Buffer.isBuffer(payload)) {
    const isBody = Buffer.isBuffer(body) && (payload === body || payload.equals(body));
    return isBody ? fromBytes(payload, headers, limit, settings) : { payload };
  }
  if (typeof payload === 'string' && payload === body)
    return {
      payload: decodedAgain(payload, request, settings.charset) ?? payload,
      contentType: headers['content-type'],
    };
  if (!isObject(payload) || Buffer.isBuffer(body)) return { payload };
  if (isUnread(request) && Object.keys(payload).length === 0) throw new ProblemError(problem('data', 'body-unread'));
  return readAgain(payload, request, limit, settings) ?? fromParsed(payload, request, limit, settings.format ?? 'auto');
}

/** The message as rules and later nodes see it. */
export const withUpload = (msg: Message, { payload, upload }: RequestBody): Message =>
  upload ? { ...msg, ...upload, payload } : msg;
