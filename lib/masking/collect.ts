// Collects the secrets of a record or a message. Every reply waits for this, so it makes no masked copy.
import { types } from 'node:util';
import { readDocument } from '../document/document';
import { MAX_DEPTH } from '../document/limits';
import { isPlainObject, tryParseJson } from '../model/objects';
import type { StoredRecord } from '../model/records/record';
import { isAboutSecret, isSecretName, isSecretParameter, mayHoldSecretName } from '../model/records/secrets';
import { isSecretIn, namesInside, type NameTest } from './fields';
import { mayHoldSecret, secretsInText } from './text/text';

/** A message may contain itself. Noting every object would be slow, and a cycle goes deeper than this. */
const NOTED_FROM_DEPTH = 4;
/** `pwd=` and the shortest secret worth looking for. */
const SHORTEST_TEXT = 8;
/**
 * In JSON: what may hold a secret although none of its names shows. Bytes are stored in Base64. Each pattern comes with
 * a piece of itself, which is far quicker to look for.
 */
const WITHOUT_NAME: [piece: string, pattern: RegExp][] = [
  ['"', /"query":\{"/],
  ['$', /"\$dispatch":/],
  ['@', /:\/\/[^\s/:@"<]*:[^\s/@"<]+@/],
  ['?', /\?[\w%.[\]-]+=/],
];

class Collector {
  readonly secrets = new Set<string>();
  private readonly seen = { open: new Set<object>(), secret: new Set<object>() };

  add(value: unknown, isSecret: NameTest, secret: boolean, depth: number): void {
    if (typeof value === 'object') {
      if (value !== null && depth <= 2 * MAX_DEPTH) this.addObject(value, isSecret, secret, depth + 1);
    } else if (secret && (typeof value === 'string' || typeof value === 'number' || typeof value === 'bigint')) {
      this.addSecret(String(value));
    } else if (typeof value === 'string' && value.length >= SHORTEST_TEXT && mayHoldSecret(value))
      this.addText(value, depth);
  }

  private addObject(value: object, isSecret: NameTest, secret: boolean, depth: number): void {
    if (depth > NOTED_FROM_DEPTH) {
      const seen = secret ? this.seen.secret : this.seen.open;
      if (seen.has(value)) return;
      seen.add(value);
    }
    if (Array.isArray(value)) {
      for (const item of value) this.add(item, isSecretName, secret, depth);
    } else if (isPlainObject(value) || !this.addSpecial(value, secret, depth)) {
      for (const name of Object.keys(value)) {
        const field = (value as Record<string, unknown>)[name];
        const isOwn = isSecretIn(value, name, isSecret);
        // A language model's reply counts its `tokens`.
        const isHarmless =
          (secret || isOwn) &&
          typeof field !== 'object' &&
          (isAboutSecret(name) || (typeof field === 'number' && /tokens$/i.test(name)));
        this.add(field, namesInside(name), (secret || isOwn) && !isHarmless, depth);
      }
    }
  }

  /** Returns false for an object that has nothing but its fields. */
  private addSpecial(value: object, secret: boolean, depth: number): boolean {
    if (types.isUint8Array(value)) this.add(contentOf(value), isSecretName, secret, depth);
    else if (types.isMap(value)) this.add(Object.fromEntries(value), isSecretName, secret, depth);
    else if (types.isSet(value)) this.add([...value], isSecretName, secret, depth);
    else return ArrayBuffer.isView(value);
    return true;
  }

  private addText(text: string, depth: number): void {
    for (const secret of secretsInText(text)) this.addSecret(secret);
    // Only parsing shows a pair of a name and a value.
    if (/^\s*[[{]/.test(text)) this.add(tryParseJson(text), isSecretName, false, depth);
  }

  private addSecret(secret: string): void {
    this.secrets.add(secret);
    for (const part of partsOf(secret)) this.secrets.add(part);
  }
}

/** Nothing is guessed, since a wrong guess would miss a secret. Without its zeros, UTF-16 shows its names too. */
const readingsOf = (bytes: Buffer): string[] => [
  ...new Set((['utf8', 'latin1'] as const).map((charset) => bytes.toString(charset).replaceAll('\0', ''))),
];

/** Bytes as JSON or text, in their own character set where they have one, or else in each likely one. */
function contentOf(bytes: Uint8Array, contentType?: string): unknown {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  try {
    const document = readDocument(buffer, contentType);
    if (document.kind === 'xml') return document.text;
    if (!Buffer.isBuffer(document.value)) return document.value;
  } catch {
    // A broken body is searched as text.
  }
  return readingsOf(buffer);
}

/** A target may repeat a token without its scheme, the password inside a Basic one, or one of several cookies or parameters. */
function partsOf(secret: string): string[] {
  const [, scheme = '', token = ''] = /^(\w+) +(\S+)$/.exec(secret) ?? [];
  if (/^basic$/i.test(scheme)) {
    const login = Buffer.from(token, 'base64').toString();
    const colon = login.indexOf(':');
    // Some services take their key as the user's name, with no password.
    return [token, login.slice(colon + 1) || login.slice(0, colon)];
  }
  if (token.length >= SHORTEST_TEXT && /^(?:bearer|token|\w*key|oauth|ssws)$/i.test(scheme)) return [token];
  if (!/^(?:\w+ +)?[\w.-]+=[^=]/.test(secret)) return [];
  return Array.from(secret.matchAll(/=\s*"?([^\s;,"]{8,})/g), ([, value = '']) => value);
}

/** The secrets in any value. `isSecret` tests the names at its top level. */
export function secretsIn(value: unknown, isSecret: NameTest = isSecretName): string[] {
  const collector = new Collector();
  try {
    collector.add(value, isSecret, false, 0);
  } catch {
    // A message is no stored record: it may hold a live object whose getters throw.
  }
  return [...collector.secrets];
}

export function secretsOfRecord(record: StoredRecord): string[] {
  const { payload, contentType, headers, properties, request, signal, secrets = [] } = record;
  return [
    ...secrets,
    ...secretsIn(signal),
    ...secretsIn(types.isUint8Array(payload) ? contentOf(payload, contentType) : payload),
    ...secretsIn({ headers }),
    ...secretsIn(properties),
    ...secretsIn(request?.query, isSecretParameter),
    ...secretsIn(request?.params),
  ];
}

/** Whether an encoded record is worth decoding for its secrets. */
export const mayHoldSecrets = (encoded: string): boolean =>
  mayHoldSecretName(encoded) ||
  WITHOUT_NAME.some(([piece, pattern]) => encoded.includes(piece) && pattern.test(encoded));
