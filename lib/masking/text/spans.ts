export type Span = [start: number, end: number];

/** Replaces each part of the text that the spans cover. They may be empty, overlap, and come in any order. */
export function replaceSpans(text: string, spans: Span[], replace: (part: string) => string): string {
  let result = '';
  let copied = 0;
  for (const [start, end] of spans.sort((a, b) => a[0] - b[0] || b[1] - a[1])) {
    if (end <= copied || end <= start) continue;
    result += text.slice(copied, start) + replace(text.slice(Math.max(start, copied), end));
    copied = end;
  }
  return result + text.slice(copied);
}

/** Makes one span of those that overlap or touch, so that the number of masks says nothing about a secret. */
export function joined(spans: Span[]): Span[] {
  const result: Span[] = [];
  for (const [start, end] of spans.toSorted((a, b) => a[0] - b[0])) {
    const last = result.at(-1);
    if (last && start <= last[1]) last[1] = Math.max(last[1], end);
    else result.push([start, end]);
  }
  return result;
}
