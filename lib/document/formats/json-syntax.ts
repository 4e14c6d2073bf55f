// JSON.parse gives a position for only some syntax errors, and in words that change between versions of Node.js.

const SPACE = /[ \t\r\n]*/y;
const SCALAR = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][-+]?\d+)?|true|false|null/y;
const UNESCAPED = /[ !#-[\]-\uffff]*/y;
const ESCAPE = /\\(?:["\\/bfnrt]|u[\da-fA-F]{4})/y;

/** The offset at which the text stops being JSON; its length if it ends too early. */
export function syntaxErrorOffset(text: string): number {
  let at = 0;

  const skip = (pattern: RegExp): boolean => {
    pattern.lastIndex = at;
    if (!pattern.test(text)) return false;
    at = pattern.lastIndex;
    return true;
  };

  const take = (char: string): boolean => {
    skip(SPACE);
    if (text[at] !== char) return false;
    at++;
    return true;
  };

  const restOfString = (): boolean => {
    do skip(UNESCAPED);
    while (skip(ESCAPE));
    return text[at] === '"' && take('"');
  };

  const list = (item: () => boolean, closing: string): boolean => {
    if (take(closing)) return true;
    do if (!item()) return false;
    while (take(','));
    return take(closing);
  };

  const member = (): boolean => take('"') && restOfString() && take(':') && value();

  const value = (): boolean => {
    if (take('{')) return list(member, '}');
    if (take('[')) return list(value, ']');
    return take('"') ? restOfString() : skip(SCALAR);
  };

  if (value()) skip(SPACE);
  return at;
}
