/** Replaces each `__name__`, the placeholder of Node-RED's locale files. A missing parameter leaves nothing. */
export function interpolate(
  template: string,
  params: Record<string, string | number>,
  formatNumber: (value: number) => string = String,
): string {
  return template.replace(/__(\w+?)__/g, (_, name: string) => {
    const value = params[name] ?? '';
    return typeof value === 'number' ? formatNumber(value) : value;
  });
}
