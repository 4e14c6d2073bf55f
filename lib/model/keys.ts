/** Reads business keys as people paste them: in lines or a spreadsheet column, or with commas or semicolons between. */
export function splitKeys(pasted: string): string[] {
  const cells = pasted.match(/ *"(?:[^"]|"")*" *(?=[\r\n\t,;]|$)|[^\r\n\t,;]+/g) ?? [];
  const keys = cells.map((cell) => {
    const trimmed = cell.replace(/[\u200b\ufeff]/g, '').trim();
    const quoted = /^"(.*)"$/s.exec(trimmed)?.[1];
    return (quoted?.replaceAll('""', '"').trim() ?? trimmed).normalize();
  });
  return [...new Set(keys.filter(Boolean))];
}
