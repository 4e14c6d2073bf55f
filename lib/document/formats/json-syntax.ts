// JSON.parse gives a position for only some syntax errors, and in words that change between versions of Node.js.
import { printParseErrorCode, visit, type ParseErrorCode } from 'jsonc-parser';

const IN_STRING = new Set(['UnexpectedEndOfString', 'InvalidUnicode', 'InvalidEscapeCharacter', 'InvalidCharacter']);
const ESCAPE = /\\(?:["\\/bfnrt]|u[\da-fA-F]{4})/g;

/** The parser names only the start of a broken string, which may be long, or a secret. */
const flawIn = (string: string): number =>
  string.replace(ESCAPE, (escape) => ' '.repeat(escape.length)).search(/[^ -[\]-\uffff]|$/);

/** The offset at which the text stops being JSON; its length if it ends too early. Its nesting must be within limits. */
export function syntaxErrorOffset(text: string): number {
  let at = text.length;
  const onError = (code: ParseErrorCode, offset: number, length: number): never => {
    at = offset + (IN_STRING.has(printParseErrorCode(code)) ? flawIn(text.slice(offset, offset + length)) : 0);
    throw new SyntaxError();
  };
  try {
    visit(text, { onError }, { disallowComments: true });
  } catch {
    // Left to go on, the parser would read the rest, whose nesting nothing has checked.
  }
  return at;
}
