// A request's body. Its type follows the Content-Type header or, without one, the value.
import { hash } from 'node:crypto';
import { types } from 'node:util';
import { stringify } from 'qs';
import { readContentType } from '../document/formats/content-type';
import { isObject } from '../model/objects';
import { problem, ProblemError } from '../model/problems/problem';

export interface EncodedBody {
  content: string | Buffer;
  type: string;
}

const toJson = (value: unknown): string =>
  JSON.stringify(value, (_, each: unknown) =>
    typeof each === 'bigint' ? (JSON as unknown as { rawJSON(text: string): unknown }).rawJSON(String(each)) : each,
  );

function jsonOf(value: unknown): string {
  try {
    return JSON.stringify(value);
  } catch {
    // A replacer makes it several times slower, and only a BigInt needs one.
    return toJson(value);
  }
}

function typeOfText(text: string): string {
  const first = /\S/.exec(text)?.[0];
  if (first === '<') return 'application/xml; charset=utf-8';
  return first === '{' || first === '[' ? 'application/json' : 'text/plain; charset=utf-8';
}

/** A file is bytes, or `{value, options: {filename, contentType}}` as for HTTP Request. */
function partOf(name: string, given: unknown): [string | Blob, string?] {
  const isFile = isObject(given) && 'value' in given && isObject(given.options);
  const { value, options = {} } = (isFile ? given : { value: given }) as {
    value: unknown;
    options?: Record<string, string>;
  };
  if (!isFile && !types.isUint8Array(value)) return [typeof value === 'string' ? value : jsonOf(value)];
  return [new Blob([value as string], { type: options.contentType }), options.filename ?? name];
}

async function multipart(fields: Record<string, unknown>): Promise<EncodedBody> {
  const form = new FormData();
  for (const [name, value] of Object.entries(fields)) {
    if (value !== undefined && value !== null) form.append(name, ...(partOf(name, value) as [string]));
  }
  const encoded = new Response(form);
  // With a random boundary, no two requests would be the same.
  const random = encoded.headers.get('content-type')?.split('boundary=')[1] ?? '';
  const pieces = Buffer.from(await encoded.arrayBuffer())
    .toString('latin1')
    .split(random);
  const boundary = hash('sha256', pieces.join('')).slice(0, 32);
  return { content: Buffer.from(pieces.join(boundary), 'latin1'), type: `multipart/form-data; boundary=${boundary}` };
}

/** Throws if the value cannot be sent as that type. */
export function bodyOf(value: unknown, type: string | undefined, node: string): EncodedBody | Promise<EncodedBody> {
  if (types.isUint8Array(value))
    return {
      content: Buffer.from(value.buffer, value.byteOffset, value.length),
      type: type ?? 'application/octet-stream',
    };
  if (typeof value === 'string') return { content: value, type: type ?? typeOfText(value) };
  const claim = type === undefined ? 'json' : readContentType(type).claim;
  if (claim === 'json' || !isObject(value)) return { content: jsonOf(value), type: type ?? 'application/json' };
  if (claim === 'upload') return multipart(value);
  if (claim === 'form' && type) return { content: stringify(value), type };
  if (claim === 'json-lines' && type)
    return {
      content: [value]
        .flat()
        .map((line) => `${jsonOf(line)}\n`)
        .join(''),
      type,
    };
  throw new ProblemError(problem('flow', 'body-of-other-type', { node, type: type ?? '' }));
}
