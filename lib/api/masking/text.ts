// Finds secrets in text. It does not parse, so it also works on what is broken or cut short, and leaves the rest as it is.
import { isSecretName, mayHoldSecret } from './names';

type Span = [start: number, end: number];

const MARKUP = /<!\[CDATA\[([^]*?)(?:\]\]>|$)|<(\/?)([\p{L}_][^\s<>/]*)(?=[\s/>])([^<>]*)>|<?[^<]+|</gu;
const NAMING_ATTRIBUTE = /\s(?:name|key)\s*=\s*["']([^"']*)/i;
const VALUE_ATTRIBUTE = /\svalue\s*=\s*(?:"([^"]*)|'([^']*))/di;
const NAME = /(?<![\w<-]|<\/|xmlns:)([\w-]+)(?:\\*["'”“]|&quot;|\])?\s{0,40}(?:=>|[:=])\s{0,40}(?:Bearer |Basic )?/g;
const QUOTED =
  /"([^"\\\n]*(?:\\.[^"\\\n]*)*)|'([^'\n]*)|[“„]([^”“\n]*)|\\+"(.*?)(?=\\+"|$)|&quot;(.*?)(?=&quot;|<|$)/dmy;
const WORD = /[^\s&,;<>"'}\]]+/y;
const REST_OF_LINE = /[^\r\n<]*[^\s<,]/y;
const IN_BRACKETS = /"[^"\\\n]*(?:\\.[^"\\\n]*)*("\s*:|"?)|-?\d[\d.]*|[{}[\]]/g;
const URL_PASSWORD = /:\/\/[^\s/:@"<]*:([^\s/@"<]+)@/dg;

const captured = (match: RegExpExecArray | null): Span | undefined => match?.indices?.slice(1).find(Boolean);

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

function* inElements(text: string): Generator<Span> {
  let depth = 0;
  for (const { 0: whole, 1: data, 2: closes, 3: name, 4: attributes = '', index } of text.matchAll(MARKUP)) {
    if (name === undefined) {
      if (depth === 0) continue;
      const content = data ?? whole;
      const start = index + (data === undefined ? 0 : '<![CDATA['.length);
      yield [start + content.length - content.trimStart().length, start + content.trimEnd().length];
    } else if (closes) depth = Math.max(0, depth - 1);
    else {
      const local = name.slice(name.indexOf(':') + 1);
      // cXML's Credential names a party, and keeps its secret in an element of its own.
      const named = isSecretName(local) && !(local === 'Credential' && attributes.includes('domain'));
      const secret = depth > 0 || named || isSecretName(NAMING_ATTRIBUTE.exec(attributes)?.[1] ?? '');
      const value = secret && captured(VALUE_ATTRIBUTE.exec(attributes));
      if (value) yield value.map((offset) => index + 1 + name.length + offset) as Span;
      if (secret && !attributes.endsWith('/')) depth += 1;
    }
  }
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
  for (let at = 0, match; (match = matchAt(NAME, text, at));) {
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

function* inUrls(text: string): Generator<Span> {
  for (const match of text.matchAll(URL_PASSWORD)) yield captured(match) ?? [0, 0];
}

/** Replaces each secret, as it is written there, with what `replace` makes of it. */
export function replaceInText(text: string, replace: (secret: string) => string): string {
  if (!mayHoldSecret(text)) return text;
  const spans = [...inElements(text), ...afterNames(text), ...inUrls(text)].filter(([start, end]) => start < end);
  let result = '';
  let copied = 0;
  for (const [start, end] of spans.sort((a, b) => a[0] - b[0] || b[1] - a[1])) {
    if (end <= copied) continue;
    result += text.slice(copied, start) + replace(text.slice(Math.max(start, copied), end));
    copied = end;
  }
  return result + text.slice(copied);
}
