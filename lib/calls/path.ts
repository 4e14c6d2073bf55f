// A call's path below its connection's URL. No value can leave its place in it.
import type { Subject } from '../document/fields/field';
import { excerpt, problem, ProblemError } from '../model/problems/problem';
import { Template } from './template';

/** What a designer may type, and a request line cannot carry. */
const UNSAFE = /[^!$&-;=?-[\]_a-z~%]+|%(?![\da-f]{2})/gi;
/** Some servers decode a slash before they resolve dots. */
const DOT_SEGMENT = /(?:^|[/\\])\.\.?(?:$|[/\\;])/;

const encoded = (text: string): string =>
  encodeURIComponent(text.toWellFormed()).replace(
    /[!'()*]/g,
    (char) => `%${char.charCodeAt(0).toString(16).toUpperCase()}`,
  );

const OF_RUN = /\{\{\s*msg\s*:\s*run\.(page|since|keys)\s*\}\}/gi;

/** Leaves out each parameter of the query whose placeholder has no value in this run, as `page` has on the first page. */
export function withoutUnset(path: string, run: Record<string, unknown>): string {
  const at = path.indexOf('?');
  if (at < 0) return path;
  const isUnset = ([, name = '']: RegExpExecArray): boolean => (run[name.toLowerCase()] ?? '') === '';
  const kept = path
    .slice(at + 1)
    .split('&')
    .filter((parameter) => ![...parameter.matchAll(OF_RUN)].some(isUnset));
  return path.slice(0, at) + (kept.length > 0 ? `?${kept.join('&')}` : '');
}

export class Path {
  readonly origin: string;
  private readonly template: Template;
  private readonly baseQuery: string;

  /** Throws if it is malformed. A whole URL is taken as a path if it begins with the base. */
  constructor(base: URL, given: string) {
    this.origin = base.origin;
    const root = base.pathname.replace(/\/$/, '');
    const isWhole = `${given}/`.startsWith(`${base.origin}${root}/`);
    if (!isWhole && /^https?:\/\//i.test(given))
      throw new ProblemError(problem('flow', 'path-is-url', { text: excerpt(given) }));
    const own = isWhole ? given.slice(base.origin.length + root.length) : given;
    this.template = new Template(
      own === '' || own.startsWith('?') ? base.pathname + own : `${root}/${own.replace(/^\//, '')}`,
    );
    const { texts } = this.template;
    for (const [index, text] of texts.entries()) texts[index] = text.replace(UNSAFE, encoded);
    this.baseQuery = base.search.slice(1);
  }

  /** With its query. Throws if a placeholder has no value. */
  fill(subject: () => Subject, node: string): string {
    const { texts } = this.template;
    const path = this.template.fill(subject, node, (value, field, index) => {
      const before = texts.slice(0, index + 1).join('');
      if (!before.includes('?') && DOT_SEGMENT.test(value))
        throw new ProblemError(problem('data', 'placeholder-leaves-path', { node, field, value: excerpt(value) }));
      // In OData, as in `Orders('{{id}}')`, a quotation mark in a text is written twice.
      const isInQuotes = before.split("'").length % 2 === 0;
      return encoded(isInQuotes ? value.replaceAll("'", "''") : value);
    });
    return this.baseQuery ? `${path}${path.includes('?') ? '&' : '?'}${this.baseQuery}` : path;
  }
}
