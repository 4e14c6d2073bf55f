// How a call that reads a run's source comes to the next page.
import { compileField, hitsOf, type Field, type Subject } from '../document/fields/field';
import { textOf } from '../document/values/text';
import { ODATA_LINKS, parseNextPage } from '../model/config/call-settings';
import { isJsonObject } from '../model/objects';
import { excerpt, problem, ProblemError } from '../model/problems/problem';

const LINK = /<([^>]*)>((?:\s*;\s*[\w*-]+(?:\s*=\s*(?:"[^"]*"|[^;,]*))?)*)/g;
const IS_NEXT = /;\s*rel\s*=\s*(?:"(?:[^"]*\s)?next(?:\s[^"]*)?"|next\s*(?:;|$))/i;
const NAMED_NEXT = /^next(?:[-_]?(?:page|cursor|link|url|offset|token|page[-_]?token))?$/i;

const HAS_MORE = /^has[-_]?(?:more|next(?:[-_]?page)?)$/i;
const ABOUT_PAGES = /^(?:d|_?links|_?meta(?:data)?|response_metadata|paging|pagination|page[-_]?info)$/i;
/** Their standard or vendor fixes these names, and leaves them out of every last page. */
const FIXED_NAMES = [...ODATA_LINKS, 'nextPageToken', 'nextRecordsUrl'];
const TOTAL = /^(?:total|gesamt)/i;

function linkIn({ headers }: Subject): string | undefined {
  const links = [(headers.link ?? []) as string | string[]].flat().join(', ').matchAll(LINK);
  return [...links].find(([, , parameters = '']) => IS_NEXT.test(parameters))?.[1];
}

const jsonOf = ({ document }: Subject): Record<string, unknown> =>
  document.kind === 'json' && isJsonObject(document.value) ? document.value : {};

function signIn(value: unknown, depth: number): string | undefined {
  for (const [name, each] of isJsonObject(value) ? Object.entries(value) : []) {
    if (each && (ODATA_LINKS.includes(name) || NAMED_NEXT.test(name) || (HAS_MORE.test(name) && each === true)))
      return name;
    const inner = depth > 0 && ABOUT_PAGES.test(name) ? signIn(each, depth - 1) : undefined;
    if (inner) return `${name}.${inner}`;
  }
  return undefined;
}

/** Where a reply says, in a way that many sources share, that it has a further page. */
export const signOfNextPage = (reply: Subject): string | undefined =>
  linkIn(reply) ? 'header:link' : signIn(jsonOf(reply), 2);

/** The paths of a reply's values outside its lists. Any of them might lead on, whatever its name. */
function valuesIn(value: unknown, depth: number): string[] {
  return (isJsonObject(value) ? Object.entries(value) : []).flatMap(([name, each]) => {
    if (!isJsonObject(each)) return each && !Array.isArray(each) ? [name] : [];
    return depth > 0 ? valuesIn(each, depth - 1).map((inner) => `${name}.${inner}`) : [];
  });
}

/** Whether the reply says how many records there are in all, and has that many. */
function hasAll(reply: Record<string, unknown>): boolean {
  const lengths = Object.values(reply).flatMap((each) => (Array.isArray(each) ? each.length : []));
  return Object.entries(reply).some(([name, each]) => TOTAL.test(name) && each === Math.max(...lengths));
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

  /**
   * A first page without the field is the only one, or else the field has another name. Gives the values that leave
   * this open.
   */
  rivalsIn(reply: Subject): string[] {
    const { field, counts, text } = this;
    if (counts || !field || field.syntax.form === 'header' || FIXED_NAMES.some((name) => text.endsWith(name)))
      return [];
    return field.locate(reply).length > 0 || hasAll(jsonOf(reply)) ? [] : valuesIn(jsonOf(reply), 2);
  }

  /** Gives nothing after the last page. `page` is what has led to this one. */
  after(reply: Subject, page: unknown, node: string): unknown {
    const { field, counts } = this;
    if (field?.syntax.form === 'header' && field.syntax.name === 'link') return linkIn(reply);
    const located = field ? field.locate(reply) : [jsonOf(reply)[this.text]];
    const hits = hitsOf(located);
    // As a record's key, 0 leads on like any other. As a cursor, it is the end.
    if (!counts && hits[0] === 0 && field?.text.includes('[')) return '0';
    if (!counts) return hits.find((hit) => hit !== false && textOf(hit ?? undefined));
    const hasOtherList = Object.values(jsonOf(reply)).some((value) => Array.isArray(value) && value.some(isJsonObject));
    if (located.length === 0 && hasOtherList)
      throw new ProblemError(problem('flow', 'page-list-missing', { node, field: field?.text ?? '' }));
    const count = hits.filter((hit) => hit !== null && hit !== '').length;
    return count === 0 ? undefined : Number(page ?? this.first) + (counts === 'offset' ? count : 1);
  }
}

/** The path of a link to the next page, with the connection's query. Throws if that is none, or leads to another origin. */
export function pathOfLink(
  link: string,
  { origin, path }: { origin: string; path: string },
  base: URL,
  node: string,
): string {
  if (!/[/?]/.test(link))
    throw new ProblemError(problem('flow', 'page-is-no-link', { node, value: excerpt(link, 50) }));
  const url = URL.parse(link, origin + path);
  if (url?.origin === origin) {
    const lacking = base.search
      .slice(1)
      .split('&')
      .filter((pair) => pair && !url.searchParams.has([...new URLSearchParams(pair).keys()][0] ?? ''));
    const query = [url.search.slice(1), ...lacking].filter(Boolean).join('&');
    return url.pathname + (query && `?${query}`);
  }
  throw new ProblemError(problem('target', 'page-at-other-origin', { node, origin: excerpt(url?.origin ?? link) }));
}
