/** Stands between the values of a key that has several fields. */
export const KEY_SEPARATOR = ' / ';

/** Also as Microsoft's programs and WS-Addressing write one. */
const UUID = /^(?:\{|(?:urn:)?uuid:)?[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\}?$/i;
const UUID_LENGTH = 36;

/**
 * The form in which a business key, a signal's value or a delivery id is stored and compared: each part that is a UUID
 * has small letters. Stored keys depend on it, so a change needs a migration.
 */
export function foldKey(key: string): string {
  if (key.length < UUID_LENGTH) return key;
  return key
    .split(KEY_SEPARATOR)
    .map((part) => (UUID.test(part) ? part.toLowerCase() : part))
    .join(KEY_SEPARATOR);
}

/** A key as it is stored, with the record's own spelling if that differs. A target may know only that one. */
export function storedKey(written: string): { key: string; spelling?: string } {
  const key = foldKey(written);
  return key === written ? { key } : { key, spelling: written };
}

/** Of several spellings of a key, the first stays. */
export function distinctKeys(keys: string[]): string[] {
  const spellings = new Map<string, string>();
  for (const key of keys) if (key && !spellings.has(foldKey(key))) spellings.set(foldKey(key), key);
  return [...spellings.values()];
}

/** Reads business keys as people paste them: in lines or a spreadsheet column, or with commas or semicolons between. */
export function splitKeys(pasted: string): string[] {
  const cells = pasted.match(/ *"(?:[^"]|"")*" *(?=[\r\n\t,;]|$)|[^\r\n\t,;]+/g) ?? [];
  const keys = cells.map((cell) => {
    const trimmed = cell.replace(/[\u200b\ufeff]/g, '').trim();
    const quoted = /^"(.*)"$/s.exec(trimmed)?.[1];
    return (quoted?.replaceAll('""', '"').trim() ?? trimmed).normalize();
  });
  return distinctKeys(keys);
}
