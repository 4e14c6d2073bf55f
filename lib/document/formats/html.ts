// Reads a web page, such as a gateway's error page, as the text that a browser would show.

const PAGE_START =
  /^(?:<\?xml[^>]{0,200}>\s*)?(?:<!--|<!doctype html|<(?:html|head|body|title|h[1-6]|div|p|br|center|pre)[\s/>])/i;
/** An XML document may begin with a comment, or an element such as `head` or `title`, too. */
const PAGE_MARK = /<!doctype html|<(?:html|h[1-6]|div|p|br|center|pre)[\s/>]/i;
/** Each alternative also ends with the text, so a page that is cut off or malformed is read in one pass. */
const UNSEEN = /<!--[^]*?(?:-->|$)|<(script|style|svg|template)\b[^]*?(?:<\/\1\s*>|$)/gi;
const TAG = /<[/!?]?([a-z][a-z\d]*)[^>]*(?:>|$)/gi;
const INLINE = /^(?:a|abbr|b|code|em|font|i|small|span|strong|sub|sup|tt|u)$/i;
const ENTITY = /&(?:#(\d{1,7})|#x([\da-f]{1,6})|([a-z]{2,8}));/gi;
const NAMED = new Map(
  Object.entries({
    amp: '&',
    lt: '<',
    gt: '>',
    quot: '"',
    apos: "'",
    nbsp: ' ',
    copy: '©',
    reg: '®',
    euro: '€',
    middot: '·',
    auml: 'ä',
    ouml: 'ö',
    uuml: 'ü',
    Auml: 'Ä',
    Ouml: 'Ö',
    Uuml: 'Ü',
    szlig: 'ß',
    eacute: 'é',
    egrave: 'è',
    agrave: 'à',
    ccedil: 'ç',
    ndash: '–',
    mdash: '—',
    hellip: '…',
    laquo: '«',
    raquo: '»',
    bull: '•',
    lsquo: '‘',
    rsquo: '’',
    ldquo: '“',
    rdquo: '”',
    bdquo: '„',
  }),
);

export const isHtml = (text: string): boolean => PAGE_START.test(text) && PAGE_MARK.test(text.slice(0, 4000));

function character(entity: string, decimal?: string, hex?: string, name?: string): string {
  if (name) return NAMED.get(name) ?? entity;
  const code = decimal ? Number(decimal) : parseInt(hex ?? '', 16);
  return code > 0 && code <= 0x10ffff ? String.fromCodePoint(code).toWellFormed() : entity;
}

/** A dash sets off a block that ends without punctuation. A heading that repeats the title is given once. */
export function htmlText(html: string): string {
  const lines = html
    .replace(UNSEEN, ' ')
    .replace(/\s+/g, ' ')
    .replace(TAG, (_, name: string) => (INLINE.test(name) ? '' : '\n'))
    .split('\n')
    .map((line) => line.replace(ENTITY, character).trim())
    .filter(Boolean);
  const blocks = lines.filter((line, index) => line !== lines[index - 1]);
  return blocks
    .map((line, index) => (index === blocks.length - 1 || /[.:!?,]$/.test(line) ? line : `${line} –`))
    .join(' ');
}
