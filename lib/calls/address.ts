// Where a connection's system is: at one URL, or at the one that each record names among the allowed origins.
import type { Subject } from '../document/fields/field';
import { entryText } from '../document/values/entry-key';
import { textOf } from '../document/values/text';
import { listedOrigins, originPattern, tableOfOrigin } from '../model/config/call-settings';
import { excerpt, problem, ProblemError } from '../model/problems/problem';
import { Template } from './template';

/** A part of a host, with or without a port, or a plain segment of a path. */
const PLAIN = /^[\w-]+(?:\.[\w-]+)*(?::\d+)?$/;

/** Undefined unless it is an HTTP URL without a user or password. */
export function httpUrl(given: unknown): URL | undefined {
  const url = URL.parse(textOf(given)?.trim() ?? '');
  return url && /^https?:$/.test(url.protocol) && !url.username && !url.password ? url : undefined;
}

export class Address {
  /** Undefined if it comes from the record. */
  readonly fixed: URL | undefined;
  /** The tables that allow further origins. Set `inTables` before each call. */
  readonly tables: string[] = [];
  inTables: ReadonlySet<string>[] = [];
  /** A URL works it out anew each time. */
  private readonly fixedOrigin: string | undefined;
  private readonly template: Template | undefined;
  private readonly origins: RegExp[] = [];

  /** Throws if the settings are invalid. */
  constructor({ url, origins }: Record<string, unknown>) {
    const text = textOf(url)?.trim() ?? '';
    if (!text.includes('{{')) {
      this.fixed = httpUrl(text);
      if (!this.fixed) throw new ProblemError(problem('flow', 'invalid-url'));
      this.fixedOrigin = this.fixed.origin;
      return;
    }
    this.template = new Template(text);
    const listed = listedOrigins(origins);
    if (listed.length === 0) throw new ProblemError(problem('flow', 'origins-missing'));
    this.tables = listed.flatMap((each) => tableOfOrigin(each) ?? []).map(entryText);
    this.origins = listed.filter((each) => !tableOfOrigin(each)).map(originPattern);
  }

  isOwn(origin: string): boolean {
    if (this.fixed) return origin === this.fixedOrigin;
    return this.origins.some((pattern) => pattern.test(origin)) || this.inTables.some((allowed) => allowed.has(origin));
  }

  /** Throws unless the message names an allowed one. */
  baseFor(subject: () => Subject, node: string): URL {
    const { fixed, template } = this;
    if (fixed || !template) return fixed as URL;
    const text = template.fill(subject, node, (value, field, index) => {
      if ((index === 0 && template.texts[0] === '') || PLAIN.test(value)) return value.trim();
      throw new ProblemError(problem('data', 'placeholder-leaves-path', { node, field, value: excerpt(value) }));
    });
    const url = httpUrl(text);
    if (!url) throw new ProblemError(problem('data', 'record-url-invalid', { node }));
    if (this.isOwn(url.origin)) return url;
    throw new ProblemError(problem('data', 'origin-not-allowed', { node, origin: excerpt(url.origin) }));
  }
}
