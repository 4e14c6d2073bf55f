// How a call that reads a run's source comes to the next page.
import { compileField, hitsOf, type Field, type Subject } from '../document/fields/field';
import { textOf } from '../document/values/text';
import { ODATA_LINKS, parseNextPage } from '../model/config/call-settings';
import { isJsonObject } from '../model/objects';
import { excerpt, problem, ProblemError } from '../model/problems/problem';

const LINK = /<([^>]*)>((?:\s*;\s*[\w*-]+(?:\s*=\s*(?:"[^"]*"|[^;,]*))?)*)/g;
const IS_NEXT = /;\s*rel\s*=\s*(?:"(?:[^"]*\s)?next(?:\s[^"]*)?"|next\s*(?:;|$))/i;
const NAMED_NEXT = /^next(?:[-_]?(?:page|cursor|link|url|offset|token|page[-_]?token))?$/i;

function linkIn({ headers }: Subject): string | undefined {
  const links = [(headers.link ?? []) as string | string[]].flat().join(', ').matchAll(LINK);
  return [...links].find(([, , parameters = '']) => IS_NEXT.test(parameters))?.[1];
}

const jsonOf = ({ document }: Subject): Record<string, unknown> =>
  document.kind === 'json' && isJsonObject(document.value) ? document.value : {};

/** Where a reply says, in a way that many sources share, that it has a further page. */
export function signOfNextPage(reply: Subject): string | undefined {
  const top = jsonOf(reply);
  if (linkIn(reply)) return 'header:link';
  if (isJsonObject(top.d) && top.d.__next) return 'd.__next';
  return Object.keys(top).find((name) => (ODATA_LINKS.includes(name) || NAMED_NEXT.test(name)) && top[name]);
}

export class NextPage {
  /** With one of these, the field is the list of a page's records. */
  private readonly counts: 'offset' | 'page' | undefined;
  private readonly field: Field | undefined;

  /** Throws if it is malformed. */
  constructor(readonly text: string) {
    const { counts, field } = parseNextPage(text);
    this.counts = counts;
    this.field = field === undefined ? undefined : compileField(field);
  }

  /** What `msg.run.page` stands for on the first page. */
  get first(): number | undefined {
    return this.counts && (this.counts === 'offset' ? 0 : 1);
  }

  /** Gives nothing after the last page. `page` is what has led to this one. */
  after(reply: Subject, page: unknown, node: string): unknown {
    const { field, counts } = this;
    if (field?.syntax.form === 'header' && field.syntax.name === 'link') return linkIn(reply);
    const located = field ? field.locate(reply) : [jsonOf(reply)[this.text]];
    const hits = hitsOf(located);
    if (!counts) return hits.find((hit) => hit !== false && textOf(hit ?? undefined));
    const hasOtherList = Object.values(jsonOf(reply)).some((value) => Array.isArray(value) && value.some(isJsonObject));
    if (located.length === 0 && hasOtherList)
      throw new ProblemError(problem('flow', 'page-list-missing', { node, field: field?.text ?? '' }));
    const count = hits.filter((hit) => hit !== null && hit !== '').length;
    return count === 0 ? undefined : Number(page ?? this.first) + (counts === 'offset' ? count : 1);
  }
}

/** The path of a link to the next page. Throws if that is none, or leads to another origin. */
export function pathOfLink(link: string, { origin, path }: { origin: string; path: string }, node: string): string {
  if (!/[/?]/.test(link))
    throw new ProblemError(problem('flow', 'page-is-no-link', { node, value: excerpt(link, 50) }));
  const url = URL.parse(link, origin + path);
  if (url?.origin === origin) return url.pathname + url.search;
  throw new ProblemError(problem('target', 'page-at-other-origin', { node, origin: excerpt(url?.origin ?? link) }));
}
