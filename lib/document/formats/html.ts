// Reads a web page, such as a gateway's error page, as the text that a browser would show.
import { decodeHTMLStrict } from 'entities/decode';

const PAGE_START =
  /^(?:<\?xml[^>]{0,200}>\s*)?(?:<!--|<!doctype html|<(?:html|head|body|title|h[1-6]|div|p|br|center|pre)[\s/>])/i;
/** An XML document may begin with a comment, or an element such as `head` or `title`, too. */
const PAGE_MARK = /<!doctype html|<(?:html|h[1-6]|div|p|br|center|pre)[\s/>]/i;
/** Each alternative also ends with the text, so a page that is cut off or malformed is read in one pass. */
const UNSEEN = /<!--[^]*?(?:-->|$)|<(script|style|svg|template)\b[^]*?(?:<\/\1\s*>|$)/gi;
const TAG = /<[/!?]?([a-z][a-z\d]*)[^>]*(?:>|$)/gi;
const INLINE = /^(?:a|abbr|b|code|em|font|i|small|span|strong|sub|sup|tt|u)$/i;

export const isHtml = (text: string): boolean => PAGE_START.test(text) && PAGE_MARK.test(text.slice(0, 4000));

/** A dash sets off a block that ends without punctuation. A heading that repeats the title is given once. */
export function htmlText(html: string): string {
  const lines = html
    .replace(UNSEEN, ' ')
    .replace(/\s+/g, ' ')
    .replace(TAG, (_, name: string) => (INLINE.test(name) ? '' : '\n'))
    .split('\n')
    .map((line) => decodeHTMLStrict(line).replaceAll('\u00a0', ' ').trim())
    .filter(Boolean);
  const blocks = lines.filter((line, index) => line !== lines[index - 1]);
  return blocks
    .map((line, index) => (index === blocks.length - 1 || /[.:!?,]$/.test(line) ? line : `${line} –`))
    .join(' ');
}
