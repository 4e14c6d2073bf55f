// A request's body: unpacked if it is compressed, and taken apart if it is an upload.
import { readContentType } from '../../../lib/document/formats/content-type';
import type { Form } from '../../../lib/document/formats/form';
import { parseUpload, type Upload, type UploadedFile } from '../../../lib/document/formats/upload';
import { unpack } from '../../../lib/intake/compression';
import { problemOrThrow } from '../../../lib/intake/intake';
import { tooLarge } from '../../../lib/intake/limits';
import type { Format } from '../../../lib/model/config/node-settings';
import { isObject } from '../../../lib/model/objects';
import { problem, type Problem } from '../../../lib/model/problems/problem';
import type { Message } from '../node-red';

export interface RequestBody {
  payload: unknown;
  contentType?: string;
  readProblem?: Problem;
  /** The message properties that an upload of files adds. */
  upload?: { files: Partial<UploadedFile>[]; form: Form };
}

interface Request {
  headers?: Record<string, string | undefined>;
  body?: unknown;
  files?: unknown;
}

/** A single file is the payload. Its bytes are left out of `files`, which every record of the file repeats. */
function fromUpload({ files, form }: Upload, format: Format): RequestBody {
  const [only, second] = files;
  if (only && !second) {
    const { buffer, ...file } = only;
    return { payload: buffer, contentType: file.mimetype, upload: { files: [file], form } };
  }
  const readProblem = format === 'auto' ? undefined : problem('data', 'not-one-file', { count: files.length, format });
  return { payload: form, readProblem, upload: only && { files, form } };
}

function fromBytes(bytes: Buffer, headers: Request['headers'] & object, limit: number, format: Format): RequestBody {
  const { 'content-type': contentType, 'content-encoding': encoding } = headers;
  const body = encoding ? { ...unpack(bytes, encoding, limit), contentType } : { payload: bytes, contentType };
  if (!contentType || body.readProblem || !isUpload(contentType)) return body;
  if (bytes.length > limit) throw tooLarge(limit);
  try {
    return fromUpload(parseUpload(body.payload as Buffer, contentType), format);
  } catch (error) {
    return { ...body, readProblem: problemOrThrow(error) };
  }
}

const isUpload = (contentType: string): boolean =>
  /^\s*m/i.test(contentType) && readContentType(contentType).claim === 'upload';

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

/** The request's content type, encoding and files count only while the payload is still the request's body. */
export function bodyOf({ payload, req }: Message, limit: number, format: Format = 'auto'): RequestBody {
  const request = req as Request | undefined;
  if (!request?.headers) return { payload };
  const { body, headers } = request;
  if (Buffer.isBuffer(payload)) {
    const isBody = Buffer.isBuffer(body) && (payload === body || payload.equals(body));
    return isBody ? fromBytes(payload, headers, limit, format) : { payload };
  }
  if (typeof payload === 'string' && payload === body) return { payload, contentType: headers['content-type'] };
  return isObject(payload) && !Buffer.isBuffer(body) ? fromParsed(payload, request, limit, format) : { payload };
}

/** The message as rules and later nodes see it. */
export const withUpload = (msg: Message, { payload, upload }: RequestBody): Message =>
  upload ? { ...msg, ...upload, payload } : msg;
