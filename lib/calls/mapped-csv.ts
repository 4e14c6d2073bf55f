// CSV cannot be told from other text by its looks, so a map notes its header line on the message.
// The note is an ordinary property, which a step or a further route stores with the rest.
type Message = Record<string, unknown>;

const LINE_END = '\r\n';

const headersIn = ({ csvHeaders }: Message): unknown[] => (Array.isArray(csvHeaders) ? csvHeaders : []);

export function noteCsv(msg: Message, csv: string): void {
  msg.csvHeaders = [...new Set([...headersIn(msg), csv.split(LINE_END, 1)[0]])];
}

/** Undefined unless the body is text that still begins with such a line. */
export function typeOfMapped(msg: Message, body: unknown): string | undefined {
  if (typeof body !== 'string') return undefined;
  const isCsv = headersIn(msg).some((header) => typeof header === 'string' && body.startsWith(header + LINE_END));
  return isCsv ? 'text/csv; charset=utf-8' : undefined;
}
