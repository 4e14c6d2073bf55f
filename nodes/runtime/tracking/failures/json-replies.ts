// Many targets answer 200, and say in the JSON that they have failed.
import { STATUS_CODES } from 'node:http';
import { readContentType } from '../../../../lib/document/formats/content-type';
import { isJsonObject, isObject, tryParseJson } from '../../../../lib/model/objects';
import { encode } from '../../../../lib/store/encoding';
import type { Message } from '../../node-red';
import { headerOf } from './reply';

const VERDICT = /^(?:ok|success)$/i;
const ERRORS = /^errors?$/i;
/** Frameworks call every reply JSON, also one that is just the new record's id. */
const BARE_ID = /^(?!.*(?:err|fail))[\w-]+$/i;

const textOf = (payload: unknown): string | undefined =>
  typeof payload === 'string' || Buffer.isBuffer(payload) ? payload.toString().trim() : undefined;

/** A payload as JSON, whether or not its node has parsed it. */
export function valueIn(payload: unknown): unknown {
  const text = textOf(payload);
  return text === undefined ? payload : tryParseJson(text);
}

/** Only an object can say at its top that it has failed, so no other text is parsed. */
function objectIn(payload: unknown): unknown {
  const text = textOf(payload);
  return text === undefined ? payload : text.startsWith('{') ? tryParseJson(text) : undefined;
}

/** Servers send the words of a status, such as "Created", where they have nothing to say. */
export const saysNothing = (text: string, status: unknown): boolean =>
  text === '' || text.toLowerCase() === STATUS_CODES[Number(status)]?.toLowerCase();

/** `isBroken`: the node or the content type promises JSON, and it is none. */
export function readJsonReply(msg: Message, unparsed: boolean): { value?: unknown; isBroken?: boolean } {
  const { payload, statusCode } = msg;
  const isPromised =
    readContentType(headerOf(msg, 'content-type')).claim === 'json' && !headerOf(msg, 'content-encoding');
  const text = unparsed || isPromised ? textOf(payload) : undefined;
  if (text === undefined) return { value: objectIn(payload) };
  const value = tryParseJson(text);
  const isExcused = saysNothing(text, statusCode) || (!unparsed && BARE_ID.test(text));
  return { value, isBroken: value === undefined && !isExcused };
}

const isFalse = (value: unknown): boolean => value === false || (typeof value === 'string' && /^false$/i.test(value));

function isError(value: unknown): boolean {
  if (typeof value === 'string') return !/^\s*0?\s*$/.test(value) && !isFalse(value);
  if (Array.isArray(value)) return value.length > 0;
  // Some targets always send the object, as `{code: 0, message: ""}`.
  return isObject(value) ? Object.values(value).some(Boolean) : value === true;
}

export interface Refusal {
  said: unknown;
  /** It has results beside its errors, as GraphQL and bulk APIs do. */
  isPartial: boolean;
}

/** A field that the request had too, with the same value, is the record's own. */
export function refusalIn(reply: unknown, request?: unknown): Refusal | undefined {
  if (!isJsonObject(reply)) return undefined;
  const signs = Object.keys(reply).filter((name) =>
    VERDICT.test(name) ? isFalse(reply[name]) : ERRORS.test(name) && isError(reply[name]),
  );
  if (signs.length === 0) return undefined;
  const sent = objectIn(request);
  const isEcho = (name: string): boolean =>
    isObject(sent) && name in sent && encode(sent[name]) === encode(reply[name]);
  if (signs.every(isEcho)) return undefined;
  return {
    said: reply,
    isPartial: reply.errors === true || (isObject(reply.data) && !signs.some((name) => VERDICT.test(name))),
  };
}
