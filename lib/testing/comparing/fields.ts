// A request as a list of named values, so that a difference can name its field.
import { SaxesParser } from 'saxes';
import { parseJson } from '../../document/formats/json';
import { LongNumber } from '../../document/values/long-number';
import { MASK } from '../../masking/masks';
import { isJsonObject, isPlainObject } from '../../model/objects';
import { unlessProblem } from '../../model/problems/problem';
import type { RecordedRequest } from '../../model/work/recording';
import { decode, hasTaggedValues } from '../../store/encoding';

/** Each value is written as in JSON, so `1` is not `"1"`. */
export type Fields = Map<string, string>;

export const FROM_RECORD = 'request:masked-from-record';
const BODY = '$';
const FORM = /^[\w%.*+[\]-]+=[^\s&]*(?:&[\w%.*+[\]-]+=[^\s&]*)*$/;
/** A record's masks are numbered, and a URL or form may have escaped them. */
export const MASKS = /(?:\*|%2A){8}(?:(?:#|%23)\d+)?/gi;
const BARE_MASK = /(?<=[:,[]\s*)\*{8}(?=\s*[,}\]])/g;

const plainMasks = (text: string): string => text.replace(MASKS, MASK);

function addJson(fields: Fields, path: string, value: unknown): void {
  const inner: [string, unknown][] = Array.isArray(value)
    ? value.map((item, index) => [`${path}[${index}]`, item])
    : isJsonObject(value) && isPlainObject(value)
      ? Object.entries(value).map(([name, field]) => [pathTo(path, name), field])
      : [];
  for (const [name, field] of inner) addJson(fields, name, field);
  if (inner.length > 0) return;
  const exact = value instanceof LongNumber ? value.digits : typeof value === 'bigint' ? String(value) : undefined;
  fields.set(path || BODY, exact ?? JSON.stringify(value));
}

export function fieldsIn(value: unknown): Fields {
  const fields: Fields = new Map();
  addJson(fields, '', value);
  return fields;
}

const pathTo = (path: string, name: string): string =>
  /^[\p{L}\p{N}_@-]+$/u.test(name) ? `${path}${path && '.'}${name}` : `${path}[${JSON.stringify(name)}]`;

/** A repeated name is numbered from its second time. */
function addOnce(fields: Fields, name: string, value: string): string {
  let free = name;
  for (let count = 2; fields.has(free); count++) free = `${name}[${count}]`;
  fields.set(free, JSON.stringify(value));
  return free;
}

/** An element that has no text but its children's has the order of their names as its value. */
function xmlFields(text: string): Fields | undefined {
  const fields: Fields = new Map();
  const open = [{ path: '', text: '', children: new Set<string>() }];
  const addText = (more: string): void => {
    const element = open.at(-1);
    if (element) element.text += more;
  };
  const parser = new SaxesParser();
  parser.on('opentag', ({ name, attributes }) => {
    const path = addOnce(fields, `${open.at(-1)?.path}/${name}`, '');
    open.at(-1)?.children.add(name);
    for (const [attribute, value] of Object.entries(attributes)) addOnce(fields, `${path}/@${attribute}`, value);
    open.push({ path, text: '', children: new Set() });
  });
  parser.on('text', addText);
  parser.on('cdata', addText);
  parser.on('closetag', () => {
    const { path = '', text: own = '', children = new Set() } = open.pop() ?? {};
    fields.set(path, JSON.stringify(children.size === 0 ? own : `${own.trim()}<${[...children].join('><')}>`));
  });
  try {
    parser.write(text).close();
    return fields;
  } catch {
    return undefined;
  }
}

function parsed(text: string): unknown {
  if (!/^\s*[[{]/.test(text)) return undefined;
  const read = (json: string): unknown => unlessProblem(() => parseJson(json));
  const value = read(text) ?? read(text.replace(BARE_MASK, `"${MASK}"`));
  return value !== undefined && hasTaggedValues(text) ? decode(text.replace(BARE_MASK, `"${MASK}"`)) : value;
}

function addBody(fields: Fields, text: string): void {
  const json = parsed(text);
  if (json !== undefined) return addJson(fields, '', json);
  const xml = text.trimStart().startsWith('<') ? xmlFields(text) : undefined;
  if (xml) for (const [name, value] of xml) fields.set(name, value);
  else if (FORM.test(text)) for (const [name, value] of new URLSearchParams(text)) addOnce(fields, name, value);
  else if (!text.includes('\n')) addOnce(fields, BODY, text);
  else for (const [index, line] of text.split('\n').entries()) addOnce(fields, `line[${index + 1}]`, line);
}

const known = new WeakMap<RecordedRequest, Fields>();

export function fieldsOf(request: RecordedRequest): Fields {
  let fields = known.get(request);
  if (fields) return fields;
  known.set(request, (fields = new Map()));
  const { method, url, headers = {}, json, text, signIn, maskedFromRecord } = request;
  const [, origin = '', path = '', query = ''] = /^(\w+:\/\/[^/?]*)?([^?]*)\??(.*)$/s.exec(plainMasks(url)) ?? [];
  addOnce(fields, 'request:method', method.toUpperCase());
  if (signIn) addOnce(fields, 'request:sign-in', signIn);
  if (maskedFromRecord) fields.set(FROM_RECORD, String(maskedFromRecord));
  addOnce(fields, 'url:origin', origin);
  addOnce(fields, 'url:path', path);
  for (const [name, value] of new URLSearchParams(query)) addOnce(fields, `query:${name}`, value);
  for (const [name, value] of Object.entries(headers))
    addOnce(fields, `header:${name.toLowerCase()}`, plainMasks(String(value)));
  const body = json === undefined ? text : JSON.stringify(json);
  if (body !== undefined) addBody(fields, plainMasks(body));
  return fields;
}

/** Stands for that field in every item of its lists. */
export const generalField = (field: string): string => field.replace(/\[\d+\]/g, '[*]');

/** Whether a field is among the listed, or inside one. A list's items need not be numbered. */
export function ignoring(listed: string[]): (field: string) => boolean {
  const patterns = listed.flatMap((given) => {
    const name = given
      .trim()
      .replace(/^(?:\$\.|(?:msg[.:])?payload\.)/, '')
      .replace(/\[\*?\]/g, '');
    const source = name.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&').replace(/\\[./]/g, '(?:\\[\\d+\\])*$&');
    return name ? new RegExp(`^${source}(?:$|[.[/])`, name.startsWith('header:') ? 'i' : '') : [];
  });
  return (field) => patterns.some((pattern) => pattern.test(field));
}
