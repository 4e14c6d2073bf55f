// How the settings of a call and a connection are read. The forms judge them by the same code as the runtime.
import { excerpt, problem, ProblemError } from '../problems/problem';
import type { Effect } from '../work/writes';
import { isBlank, SETTINGS } from './node-settings';

const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;
/** The client sets these itself. */
const RESERVED_HEADER = /^(?:content-length|transfer-encoding|connection|keep-alive|upgrade|expect)$/;
const PROPERTY = /^(?!(?:_|dispatch$|req$|res$|statusCode$))[\p{L}$][\p{L}\p{N}_$]*(?:\.[\p{L}\p{N}_$]+|\[\d+\])*$/u;

export function readProperty(name: 'body' | 'into', given: unknown): string {
  const value = isBlank(given)
    ? SETTINGS['dispatch-call'][name]
    : String(given)
        .trim()
        .replace(/^msg[.:]/, '');
  if (PROPERTY.test(value) && !value.includes('__proto__')) return value;
  throw new ProblemError(problem('flow', 'invalid-property', { name, value: excerpt(value) }));
}

export function readExpect(given: unknown): number[] {
  const statuses = [given]
    .flat()
    .flatMap((each) =>
      isBlank(each)
        ? []
        : String(each)
            .trim()
            .split(/[\s,;]+/),
    )
    .map(Number);
  if (statuses.every((status) => Number.isInteger(status) && status >= 200 && status < 600)) return statuses;
  throw new ProblemError(problem('flow', 'invalid-expect', { value: JSON.stringify(given) }));
}

export const effectOfMethod = (method: string): Effect =>
  ['GET', 'HEAD', 'OPTIONS'].includes(method)
    ? 'reads'
    : method === 'PUT' || method === 'DELETE'
      ? 'repeatable'
      : 'once';

/** In lower case. Throws if no header can have it. */
export function readHeaderName(given: unknown): string {
  const name = String(given).trim().replace(/:$/, '').toLowerCase();
  if (HEADER_NAME.test(name) && !RESERVED_HEADER.test(name)) return name;
  throw new ProblemError(problem('flow', 'invalid-header', { name: excerpt(String(given)) }));
}

const TABLE_LINE = /^table:\s*(\S.*)$/;
/** It has nothing that marks a host. */
const BARE_NAME = /^(?!localhost$)[^\n.:/*,;$]+$/;

/** The table that one of the listed origins stands for. */
export const tableOfOrigin = (listed: string): string | undefined => TABLE_LINE.exec(listed)?.[1];

/** A list, or a text with one on each line or commas between. A table is `table:<name>`, or the whole text. */
export function listedOrigins(given: unknown): string[] {
  if (typeof given === 'string' && BARE_NAME.test(given.trim())) return [`table:${given.trim()}`];
  const lines = [given].flat().flatMap((each) => (isBlank(each) ? [] : String(each).split('\n')));
  return lines
    .map((line) => line.trim())
    .flatMap((line) => (tableOfOrigin(line) ? line : line.split(/[\s,;]+/).filter(Boolean)));
}

/** Without a scheme it stands for HTTPS. `*` stands for any text, and alone for any origin. Throws if it is no origin. */
export function originPattern(given: string): RegExp {
  if (given === '*') return /^/;
  const [, scheme = 'https', host] = /^(?:(https?):\/\/)?([^\s/?#@]+)\/?$/i.exec(given) ?? [];
  // URL gives a host the spelling that a record's will have.
  const [, name = '', port] = /^(.*?)(?::(\d+|\*))?$/.exec(host ?? '') ?? [];
  const spelt = name.includes('*') ? name.toLowerCase() : URL.parse(`https://${name}`)?.hostname;
  if (!spelt) throw new ProblemError(problem('flow', 'invalid-origin', { value: excerpt(given) }));
  const isUsual = port === undefined || port === (scheme.toLowerCase() === 'https' ? '443' : '80');
  const hostPattern = spelt.replace(/[^\w*]/g, '\\$&').replaceAll('*', '[^:]*');
  return new RegExp(
    `^${scheme.toLowerCase()}://${hostPattern}${isUsual ? '' : port === '*' ? '(?::\\d+)?' : `:${port}`}$`,
  );
}

export const usesPage = (path: string): boolean => /\{\{\s*msg\s*:\s*run\.page\b/i.test(path);

/** Where OData 4, 3 and 2 have the link to the next page. These are names at the top of a reply, and no paths. */
export const ODATA_LINKS = ['@odata.nextLink', '@nextLink', 'odata.nextLink', '__next'];

/** With `counts`, the field is the list of a page's records. There is no field for one of OData's names. */
export function parseNextPage(given: string): { counts?: 'offset' | 'page'; field?: string } {
  const text = given.trim();
  const [, counts, list] = /^(offset|page)\s*:\s*(.*)$/i.exec(text) ?? [];
  if (counts) return { counts: counts.toLowerCase() as 'offset' | 'page', field: list || '$' };
  return ODATA_LINKS.includes(text) ? {} : { field: text };
}
