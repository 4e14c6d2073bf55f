// What a call was, as far as it decides whether one makes up for another.
import { isJsonObject } from '../../../../lib/model/objects';
import { isCredential } from '../../../../lib/model/records/secrets';
import type { NodeName } from '../../../../lib/model/work/attempts';
import type { Message, SavedNode } from '../../node-red';
import { digestOf } from '../identity/parts';
import type { MessageState } from '../message-state';
import type { CallFacts } from './failure';
import { valueIn } from './json-replies';
import { redirectsBefore, requestBehind } from './redirects';

/** The properties in which nodes name the configuration node of the system that they talk to. */
const CONNECTION = /^(?:broker|server|client|connection|config|\w*(?:db|database|Config|Connection|Server))$/;

export function siteOf({ id }: NodeName, { caller }: MessageState): string {
  let site = id;
  for (let each = caller; each; each = each.outer) site = `${each.node} ${site}`;
  return site;
}

/** Also one in an envelope, such as `{count: 0, items: []}`. */
export function isEmptyList(value: unknown): boolean {
  if (!isJsonObject(value)) return Array.isArray(value) && value.length === 0;
  const filled = Object.values(value).filter((field) => field && field !== true);
  return filled.length > 0 && filled.every(isEmptyList);
}

/** Without a reply, HTTP Request sends the error's text, and the URL after it. */
function httpFacts({ responseUrl, headers, payload, statusCode }: Message): Partial<CallFacts> {
  const hasReply = typeof statusCode === 'number';
  const url = hasReply ? String(responseUrl) : / : (https?:\/\/.*)$/s.exec(String(payload))?.[1];
  const { origin, href } = URL.parse(url ?? '') ?? {};
  const method = hasReply ? (redirectsBefore(headers)[0] ?? requestBehind(headers))?.method : undefined;
  const value = valueIn(payload);
  const isRead = method === 'GET' || method === 'HEAD';
  return {
    system: origin,
    url: href && digestOf(href),
    isRead,
    isDeletion: method === 'DELETE',
    foundNothing: isRead && isEmptyList(value),
    givesCredential: isJsonObject(value) && Object.keys(value).some(isCredential),
  };
}

function systemOf(saved: SavedNode): string {
  if (saved.type === 'exec') return `exec ${String(saved.command).trim().split(/\s/)[0]}`;
  const connection = Object.entries(saved).find(([name, value]) => CONNECTION.test(name) && value)?.[1];
  return JSON.stringify(connection ?? [saved.type, saved.host, saved.port]);
}

export function factsOf(site: string, saved: SavedNode | undefined, request: Message, reply?: Message): CallFacts {
  const isHttp = saved?.type === 'http request';
  return {
    site,
    request: digestOf(request.payload),
    reply: reply && digestOf(reply.payload),
    ...(isHttp ? reply && httpFacts(reply) : saved && { system: systemOf(saved) }),
  };
}
