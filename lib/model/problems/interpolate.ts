/** Replaces each `__name__`, the placeholder of Node-RED's locale files.  */
export function interpolate(
  template: string,
  params: Record<string, string | number | null>,
  formatNumber: (value: number) => string = String,
  missing = '',
): string {
  return template.replace(/__(\w+?)__/g, (_, name: string) => {
    const value = params[name] ?? missing;
    return typeof value === 'number' ? formatNumber(value) : value;
  });
}
