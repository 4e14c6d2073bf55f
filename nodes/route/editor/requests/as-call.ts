// The settings of the call and the connection that send what an HTTP Request sends.
import { CHOICES, isOneOf } from '../../../../lib/model/config/node-settings';
import { urlProblem } from '../../../connection/editor/validation';
import type { Header } from '../../../editor/sections/headers';
import { isFromEnvironment } from '../../../editor/validation/validators';
import { methodOf, text, type RequestCredentials, type RequestHeader, type RequestNode } from './request';

/** What HTTP Request waits by default, in seconds. */
const TIMEOUT = 120;
const MUSTACHE = /\{\{\{\s*([\w.]+)\s*\}\}\}|\{\{\s*([\w.]+)\s*\}\}/g;

export interface Translation {
  call: { method: string; path: string; headers: Header[] };
  connection: { url: string; auth: string; tls: string; proxy: string; timeout: number };
  credentials: { user?: string; secret?: string };
}

/** What changes with the conversion, in words. An obstacle keeps it from being offered. */
export interface Differences {
  obstacles: string[];
  caveats: string[];
}

export const wordsFor = (kind: 'obstacle' | 'caveat', applies: Record<string, boolean>): string[] =>
  Object.keys(applies).flatMap((name) => (applies[name] ? text(`${kind}.${name}`) : []));

function placeholderFor(property: string): string {
  const path = property.replace(/\.(\d+)(?=\.|$)/g, '[$1]');
  return `{{${path.startsWith('payload.') ? `$${path.slice('payload'.length)}` : `msg:${path}`}}}`.replace(
    '{{$.',
    '{{',
  );
}

function splitUrl({ url = '', tls }: RequestNode): { base: string; rest: string } {
  if (isFromEnvironment(url)) return { base: url, rest: '' };
  const whole = /^\w+:\/\//.test(url.trim()) ? url.trim() : `${tls ? 'https' : 'http'}://${url.trim()}`;
  const [, base = '', rest = ''] = /^(\w+:\/\/[^/?#]*)([^#]*)/.exec(whole) ?? [];
  return { base, rest };
}

function headerOf({ keyType = '', keyValue = '', valueType = '', valueValue = '' }: RequestHeader): Header {
  const value = valueType === 'msg' ? placeholderFor(valueValue) : valueType === 'other' ? valueValue : valueType;
  return { name: keyType === 'other' ? keyValue : keyType, value };
}

/** Credentials without a choice of authentication are sent as Basic. */
const authOf = ({ authType }: RequestNode, { user, password, has_password }: RequestCredentials): string =>
  authType || (user || password || has_password ? 'basic' : 'none');

export function translate(request: RequestNode, credentials: RequestCredentials): Translation {
  const { base, rest } = splitUrl(request);
  const { user, password, has_password } = credentials;
  const { headers = [], tls = '', proxy = '' } = request;
  return {
    call: {
      method: methodOf(request),
      path: rest.replace(MUSTACHE, (_, raw?: string, escaped?: string) => placeholderFor(raw ?? escaped ?? '')),
      headers: headers.map(headerOf).filter(({ name, value }) => name && value),
    },
    connection: { url: base, auth: authOf(request, credentials), tls, proxy, timeout: TIMEOUT },
    // A user without the password would pass for a whole sign-in.
    credentials: has_password && !password ? {} : { user, secret: password },
  };
}

export function differencesIn(request: RequestNode, { call, connection }: Translation): Differences {
  const { url = '', paytoqs, headers = [] } = request;
  const { method } = call;
  const fixedTexts = [
    splitUrl(request).rest.replace(MUSTACHE, ''),
    ...headers.map(({ valueValue = '' }) => valueValue),
  ];
  const hasHeader = (wanted: string): boolean => call.headers.some(({ name }) => name.toLowerCase() === wanted);
  return {
    obstacles: wordsFor('obstacle', {
      urlFromMessage: !url.trim() || connection.url.includes('{{'),
      methodFromMessage: method === 'use',
      method: !isOneOf(CHOICES.method, method) && !isFromEnvironment(method),
      signIn: !isOneOf(CHOICES.auth, connection.auth),
      userInUrl: connection.url.includes('@'),
      url: urlProblem(connection.url) !== undefined,
      template: fixedTexts.some((fixed) => fixed.includes('{{')),
      payloadInGet: method === 'GET' && Boolean(paytoqs) && paytoqs !== 'ignore',
      headerName: headers.some(({ keyType }) => keyType === 'msg'),
      parser: Boolean(request.insecureHTTPParser),
    }),
    caveats: wordsFor('caveat', {
      placeholders: [call.path, ...call.headers.map(({ value }) => value)].some((each) => each.includes('{{')),
      deleteBody: method === 'DELETE' && !hasHeader('content-type'),
      form: call.headers.some(({ value }) => value === 'application/x-www-form-urlencoded'),
      token: method === 'POST' && /token\/?(?:$|\?)/i.test(call.path),
    }),
  };
}
