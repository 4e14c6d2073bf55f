// The values of "is one of", as they are typed or pasted.

const DECIMAL = /^[-+]?\d+,\d+$/;
/** A value in quotation marks, or else all up to the next separator. */
const VALUE = /\s*(?:"((?:[^"]|"")*)"\s*(?=[,;\t]|$)|([^,;\t]+))/g;

/** Lines, commas, semicolons and tabs separate values. A line with just one decimal number is that number. */
export function readValues(typed: string): string[] {
  return typed.split('\n').flatMap((line) => {
    if (DECIMAL.test(line.trim())) return line.trim();
    return [...line.matchAll(VALUE)].flatMap(
      ([, quoted, plain = '']) => quoted?.replaceAll('""', '"') ?? (plain.trim() || []),
    );
  });
}

/** One on each line, in quotation marks where `readValues` would read it otherwise. */
export function writeValues(values: string[]): string {
  const isPlain = (value: string): boolean => JSON.stringify(readValues(value)) === JSON.stringify([value]);
  return values.map((value) => (isPlain(value) ? value : `"${value.replaceAll('"', '""')}"`)).join('\n');
}
