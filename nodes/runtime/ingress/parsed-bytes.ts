// Keeps the bytes of a form or text while HTTP In parses it. Its parsers drop the ids in `qty[7]`, and ignore what a
// part or a text says of its character set and encoding. JSON is kept only where HTTP In is told not to parse it.
import { subscribe } from 'node:diagnostics_channel';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { readContentType, type Claim } from '../../../lib/document/formats/content-type';
import type { Wiring } from '../wiring/wiring';
import { explainFailedUpload } from './failed-upload';

interface ParsedRequest {
  body?: unknown;
  files?: unknown;
  route?: { path?: unknown };
}

const BYTES = Symbol('parsed bytes');
const KEPT_CLAIMS = new Set<Claim | undefined>(['form', 'upload', 'text', 'xml']);

interface Kept {
  [BYTES]?: { chunks: Buffer[]; parsed: string | undefined };
}

function outlineOf(form: unknown, files: unknown): string | undefined {
  try {
    const listed = Array.isArray(files) ? (files as Record<string, unknown>[]) : [];
    return JSON.stringify([form, listed.map(({ buffer: _bytes, ...file }) => file)]);
  } catch {
    return undefined;
  }
}

function keep(
  request: IncomingMessage & ParsedRequest & Kept,
  response: ServerResponse,
  limit: number,
  isJson: boolean,
): Buffer[] {
  const chunks: Buffer[] = [];
  let size = 0;
  // A listener would start the stream before its parser is there.
  const emit = request.emit.bind(request) as (event: string, ...given: unknown[]) => boolean;
  const noting = (event: string, ...given: unknown[]): boolean => {
    const [chunk] = given;
    if (event === 'data') {
      size += Buffer.isBuffer(chunk) ? chunk.length : Infinity;
      if (size <= limit) chunks.push(chunk as Buffer);
      else chunks.length = 0;
    }
    return emit(event, ...given);
  };
  Object.defineProperty(request, 'emit', { value: noting, configurable: true, writable: true });
  // HTTP In sets this just before it sends its message, so no node has changed the form yet.
  Object.defineProperty(response, '_msgid', {
    configurable: true,
    set(value: unknown) {
      Object.defineProperty(response, '_msgid', { value, configurable: true, enumerable: true, writable: true });
      const { body } = request;
      const isIntact = Buffer.isBuffer(body) || (typeof body === 'string' && !body.includes('\ufffd'));
      if (isIntact || chunks.length === 0 || (isJson && !isMeantRaw(request))) chunks.length = 0;
      else request[BYTES] = { chunks, parsed: outlineOf(body, request.files) };
    },
  });
  return chunks;
}

interface Deployed {
  readonly maxMessageBytes: number;
  readonly wiring: Wiring;
}

let current: Deployed | undefined;

const pathOf = (url: unknown): string => String(url).replace(/^\/?/, '/');

const rawPaths = new WeakMap<Wiring, Set<unknown>>();

/** The paths with a parameter on which “Do not parse request body” is switched on. Node-RED parses there all the same. */
function rawPathsOf({ wiring }: Deployed): Set<unknown> {
  let paths = rawPaths.get(wiring);
  if (paths) return paths;
  const entries = [...wiring.graph.values()].filter(({ saved }) => saved.type === 'http in' && saved.skipBodyParsing);
  paths = new Set(entries.map(({ saved }) => pathOf(saved.url)).filter((path) => /[:*]/.test(path)));
  rawPaths.set(wiring, paths);
  return paths;
}

export const isMeantRaw = ({ route }: ParsedRequest): boolean =>
  current !== undefined && rawPathsOf(current).has(route?.path);

function leadsToIntake({ wiring }: Deployed, path: unknown): boolean {
  const intakes = wiring.ofType('dispatch', 'dispatch-route', 'dispatch-signal');
  return [...wiring.graph.values()]
    .filter(({ saved }) => saved.type === 'http in' && pathOf(saved.url) === path)
    .some((entry) => intakes.some(({ id }) => wiring.leadsFromPortTo(entry.id, 0, id)));
}

function onRequest(message: unknown): void {
  const { request, response } = message as { request: IncomingMessage; response: ServerResponse };
  const { claim } = readContentType(request.headers['content-type']);
  const deployed = current;
  if (!deployed || !(KEPT_CLAIMS.has(claim) || (claim === 'json' && rawPathsOf(deployed).size > 0))) return;
  const chunks = keep(request, response, deployed.maxMessageBytes, claim === 'json');
  if (claim === 'upload') explainFailedUpload(request, response, chunks, (path) => leadsToIntake(deployed, path));
}

/** From now on, for each such body within the size limit, and for as long as its request lives. */
export function keepParsedBytes(deployed: Deployed): void {
  if (!current) subscribe('http.server.request.start', onRequest);
  current = deployed;
}

/** The bytes that HTTP In has made this payload of, unless a node has changed it or the files since. */
export function parsedBytesOf(request: ParsedRequest, payload: unknown): Buffer | undefined {
  const kept = (request as Kept)[BYTES];
  const isAsParsed = kept?.parsed !== undefined && kept.parsed === outlineOf(payload, request.files);
  return isAsParsed ? Buffer.concat(kept.chunks) : undefined;
}
