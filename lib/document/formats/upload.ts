// Uploads: `multipart/form-data` as files and the form's fields.
import busboy from 'busboy';
import type { Readable } from 'node:stream';
import { problem, ProblemError } from '../../model/problems/problem';
import { formOf, MAX_FIELDS, tooManyFields, type Form } from './form';

/** With the names that HTTP In gives a file in `req.files`. */
export interface UploadedFile {
  fieldname: string;
  originalname: string;
  mimetype: string;
  size: number;
  buffer: Buffer;
}

export interface Upload {
  files: UploadedFile[];
  form: Form;
}

export const brokenUpload = (): ProblemError => new ProblemError(problem('data', 'broken-upload'));

/** How many parts lie before the closing boundary. Throws if there is none, as in a body that was cut short. */
function countParts(body: Buffer, contentType: string): number {
  const [, quoted, bare] = /;\s*boundary=(?:"([^"]+)"|([^\s;]+))/i.exec(contentType) ?? [];
  const delimiter = `\r\n--${quoted ?? bare}`;
  let count = body.toString('latin1', 0, delimiter.length - 2) === delimiter.slice(2) ? 1 : 0;
  for (let at = 0; (at = body.indexOf(delimiter, at)) >= 0; count++) {
    if (count > MAX_FIELDS) throw tooManyFields();
    at += delimiter.length;
    if (body.toString('latin1', at, at + 2) === '--') return count;
  }
  throw brokenUpload();
}

export function parseUpload(body: Buffer, contentType: string): Upload {
  const parts = countParts(body, contentType);
  const fields: [string, string][] = [];
  const streams: [string, Readable, busboy.FileInfo][] = [];
  try {
    // Busboy parses what it is given within the call, so a body that is whole needs no waiting.
    busboy({ headers: { 'content-type': contentType }, defParamCharset: 'utf8', limits: { fieldSize: Infinity } })
      .on('field', (name, value) => fields.push([name, value]))
      .on('file', (name, stream, info) => streams.push([name, stream, info]))
      .write(body);
  } catch {
    throw brokenUpload();
  }
  // It passes over a part that it cannot read, and has no value for a field in a character set that it does not know.
  const named = fields.filter((field) => field.every((text) => typeof text === 'string'));
  if (named.length + streams.length !== parts) throw brokenUpload();
  const files = streams.map(([fieldname, stream, { filename = '', mimeType }]) => {
    const buffer = Buffer.concat([...chunksIn(stream)]);
    return { fieldname, originalname: filename, mimetype: mimeType, size: buffer.length, buffer };
  });
  // A browser sends a file input that was left empty as a file without name or content.
  return { files: files.filter(({ originalname, size }) => originalname || size > 0), form: formOf(fields) };
}

function* chunksIn(stream: Readable): Generator<Buffer> {
  for (let chunk; (chunk = stream.read() as Buffer | null);) yield chunk;
}
