import type { WriteView } from '../../model/api/views';

export type Request = NonNullable<WriteView['request']>;

const JSON_TOKEN = /"(?:[^"\\]|\\.)*"?|\{\s*\}|\[\s*\]|[{}[\],:]|[^\s"{}[\],:]+/g;
const DEEPEST_INDENT = 20;

/** One value a line. It is not parsed, since it may be cut short, and long numbers must keep their digits. */
function indented(json: string): string {
  let depth = 0;
  const lineAt = (level: number): string => `\n${'  '.repeat(Math.min(Math.max(level, 0), DEEPEST_INDENT))}`;
  const tokens = Array.from(json.matchAll(JSON_TOKEN), ([token]) => {
    if (token === '{' || token === '[') return token + lineAt(++depth);
    if (token === '}' || token === ']') return lineAt(--depth) + token;
    if (token === ',') return token + lineAt(depth);
    return token === ':' ? ': ' : token;
  });
  return tokens.join('');
}

export function formatOf(body: string): 'json' | 'xml' | 'text' {
  if (/^\s*(\[\s*)*(\{\s*"|\[\s*")/.test(body)) return 'json';
  return /^\s*</.test(body) ? 'xml' : 'text';
}

export const bodyText = (body: string): string => (formatOf(body) === 'json' ? indented(body) : body);

export const requestText = ({ method, url, headers, body }: Request): string =>
  [`${method} ${url}`, ...(headers ? [headers] : []), ...(body ? [bodyText(body)] : [])].join('\n');
