// Finds secrets in text. It does not parse, so it also works on what is broken or cut short, and leaves the rest as it is.
import {
  isAboutSecret,
  isSecretName,
  isSecretParameter,
  mayHoldSecretName,
  nextSecretStem,
} from '../../model/records/secrets';
import { inColumns } from './columns';
import { layersOf } from './escapes';
import { replaceSpans, type Span } from './spans';

const MARKUP = /<!\[CDATA\[([^]*?)(?:\]\]>|$)|<(\/?)([\p{L}_][^\s<>/]*)(?=[\s/>])([^<>]*)>|<?[^<]+|</gu;
/** SOAP services hand their session on in such an element. In JSON the name is often a business id, as a checkout's. */
const SESSION = /^(?:\w*_)?sessionid$/i;
const NAME_CHARACTER = /[\w-]/;
const NAMING_ATTRIBUTE = /\s(?:name|key)\s*=\s*["']([^"']*)/i;
const VALUE_ATTRIBUTE = /\svalue\s*=\s*(?:"([^"]*)|'([^']*))/di;
const NAME =
  /(?<![\w<-]|<\/|xmlns:)([\w-]+)(?:\\*["'”“]|&quot;|\]|%5[Dd])?\s{0,40}(?:=>|[:=])\s{0,40}(?:Bearer |Basic )?/y;
/** A quotation mark before a letter does not end a value: the sender has failed to escape it. */
const QUOTED =
  /"([^"\\\n]*(?:(?:\\.|"(?=\w))[^"\\\n]*)*)|'([^'\n]*)|[“„]([^”“\n]*)|\\+"(.*?)(?=\\+"|$)|&quot;(.*?)(?=&quot;|<|$)/dmy;
const WORD = /[^\s&,;<>"'}\]]+/y;
const REST_OF_LINE = /[^\r\n<]*[^\s<,]/y;
const IN_BRACKETS = /"[^"\\\n]*(?:\\.[^"\\\n]*)*("\s*:|"?)|-?\d[\d.]*|[{}[\]]/g;
const URL_PASSWORD = /:\/\/[^\s/:@"<]*:([^\s/@"<]+)@/dg;
const QUERY = /\?[\w%.[\]-]+=[^\s"'<>]*/g;
const PARAMETER = /(?:\?|&(?:amp;)?|\\u0026)([\w.-]+)=(.*?)(?=[&,;}\])]|\\u0026|\\{0,8}$)/dg;
const PAIR = /"(?:name|key)"\s*:\s*"([\w .-]*)"\s*,\s*"value"\s*:\s*"([^"\\\n]*(?:\\.[^"\\\n]*)*)/dgi;
const XML_PAIR =
  /<(?:[\w.-]+:)?(?:name|key)>([\w\s.-]{0,200})<\/[\w.:-]+>\s*<(?:[\w.-]+:)?value(?:\s[^<>]{0,200})?>(?:<!\[CDATA\[)?(.{0,4096}?)(?=\]\]>|<|$)/dgis;
/** The element or JSON field whose value begins where the text ends. */
const NAME_BEFORE = /[<:"]([\w-]+)(?:>|"\s*:\s*"?)$/;
const ESCAPED_TAG = /&lt;|\\u003c/i;
/** A field of an upload that could not be taken apart. */
const PART = /; name="([^"\r\n]*)"\r?\n(?:[^\r\n]+\r?\n){0,8}\r?\n([^\r\n]*)/dg;

const captured = (match: RegExpExecArray | null): Span | undefined => match?.indices?.slice(1).find(Boolean);

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

/** Skips from one tag that may name a secret to the next, since most of a large document names none. */
function* inElements(text: string): Generator<Span> {
  for (let at = 0, stem; (stem = nextSecretStem(text, at)) >= 0;) {
    const tag = at + text.slice(at, stem).lastIndexOf('<');
    if (tag >= at) at = yield* inElement(text, tag);
    at = Math.max(at, stem + 1);
  }
}

/** The values in the element that opens at `from`, if its name is secret. Returns where it has stopped reading. */
function* inElement(text: string, from: number): Generator<Span, number> {
  // CDATA may hold a document of its own.
  if (text[from + 1] === '!') return from;
  let at = from;
  let depth = 0;
  do {
    const match = matchAt(MARKUP, text, at);
    if (!match) return text.length;
    const { 0: whole, 1: data, 2: closes, 3: name, 4: attributes = '', index } = match;
    at = index + whole.length;
    if (name === undefined) {
      if (depth === 0) continue;
      const content = data ?? whole;
      const start = index + (data === undefined ? 0 : '<![CDATA['.length);
      yield [start + content.length - content.trimStart().length, start + content.trimEnd().length];
    } else if (closes) depth = Math.max(0, depth - 1);
    else {
      const local = name.slice(name.indexOf(':') + 1);
      // cXML's Credential names a party, and keeps its secret in an element of its own.
      const named =
        (isSecretName(local) || SESSION.test(local)) && !(local === 'Credential' && attributes.includes('domain'));
      const secret = depth > 0 || named || isSecretName(NAMING_ATTRIBUTE.exec(attributes)?.[1] ?? '');
      const value = secret && captured(VALUE_ATTRIBUTE.exec(attributes));
      if (value) yield value.map((offset) => index + 1 + name.length + offset) as Span;
      if (secret && !attributes.endsWith('/')) depth += 1;
    }
  } while (depth > 0);
  return at;
}

/** The values of the JSON object or list that opens at `start`. Returns where it ends. */
function* inBrackets(text: string, start: number): Generator<Span, number> {
  let at = start;
  let depth = 0;
  do {
    const match = matchAt(IN_BRACKETS, text, at);
    if (!match) return text.length;
    const { 0: token, 1: ending, index } = match;
    at = index + token.length;
    if ('{['.includes(token)) depth += 1;
    else if ('}]'.includes(token)) depth -= 1;
    else if (ending === undefined) yield [index, at];
    else if (!ending.endsWith(':')) yield [index + 1, at - ending.length];
  } while (depth > 0);
  return at;
}

/** JSON fields, XML attributes, query parameters, and lines such as `Password: …`. */
function* afterNames(text: string): Generator<Span> {
  for (let at = 0, stem; (stem = nextSecretStem(text, at)) >= 0;) {
    let start = stem;
    while (start > at && NAME_CHARACTER.test(text.charAt(start - 1))) start--;
    const match = matchAt(NAME, text, start);
    at = stem + 1;
    if (!match) {
      while (NAME_CHARACTER.test(text.charAt(at))) at++;
      continue;
    }
    const { 0: whole, 1: name = '', index } = match;
    at = index + whole.length;
    if (!isSecretName(name)) continue;
    if (text[at] === '{' || text[at] === '[') {
      at = yield* inBrackets(text, at);
      continue;
    }
    const ownLine = (index === 0 || text[index - 1] === '\n') && whole.includes(':');
    const quoted = captured(matchAt(QUOTED, text, at));
    const bare = quoted ? '' : (matchAt(ownLine ? REST_OF_LINE : WORD, text, at)?.[0] ?? '');
    const span = quoted ?? [at, at + bare.length];
    if (!/^(?:null|true|false)$/.test(bare)) yield span;
    at = span[1];
  }
}

function* inPairs(text: string, pair: RegExp): Generator<Span> {
  for (const { 1: name = '', indices } of text.matchAll(pair))
    if (indices?.[2] && isSecretName(name.trim())) yield indices[2];
}

function* inUrls(text: string): Generator<Span> {
  for (const match of text.matchAll(URL_PASSWORD)) yield captured(match) ?? [0, 0];
  for (const { 0: query, index } of text.matchAll(QUERY)) {
    for (const { 1: name = '', indices } of query.matchAll(PARAMETER)) {
      if (indices?.[2] && isSecretParameter(name)) yield indices[2].map((offset) => index + offset) as Span;
    }
  }
}

function* inXml(text: string): Generator<Span> {
  yield* inElements(text);
  yield* inPairs(text, XML_PAIR);
}

/** Services often wrap a whole document in one element, or in a JSON string. */
function* inEscapedXml(text: string): Generator<Span> {
  if (!ESCAPED_TAG.test(text)) return;
  for (const layer of layersOf(text).slice(1)) for (const span of inXml(layer.text)) yield layer.written(span);
}

const mayHoldUrlSecret = (text: string): boolean => text.includes('?') || (text.includes('@') && text.includes('://'));

export const mayHoldSecret = (text: string): boolean => mayHoldSecretName(text) || mayHoldUrlSecret(text);

/** Where the text has values under secret names. */
export function namedSpans(text: string): Span[] {
  const named = mayHoldSecretName(text)
    ? [
        ...inXml(text),
        ...inEscapedXml(text),
        ...afterNames(text),
        ...inPairs(text, PAIR),
        ...inPairs(text, PART),
        ...inColumns(text),
      ]
    : [];
  return mayHoldUrlSecret(text) ? [...named, ...inUrls(text)] : named;
}

/** The secrets, as they are written there. */
export const secretsInText = (text: string): string[] =>
  namedSpans(text)
    .filter(([start]) => !isAboutSecret(NAME_BEFORE.exec(text.slice(Math.max(0, start - 60), start))?.[1] ?? ''))
    .map((span) => text.slice(...span));

/** Replaces each secret, as it is written there, with what `replace` makes of it. */
export const replaceInText = (text: string, replace: (secret: string) => string): string =>
  replaceSpans(text, namedSpans(text), replace);
