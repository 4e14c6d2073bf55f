// Sends a large value in pieces, each as a statement of its own. The server, and through it the other instances, see
// only whole statements, so this is how a slow upload shows progress: to the statement timeout, to our own watch for
// silence, and to whoever would evict a stalled holder of the write lock.
import type { QueryResult } from 'pg';
import { CHARACTERS_PER_STATEMENT } from '../../bulk';

export type SendQuery = (text: string, values?: readonly unknown[]) => Promise<QueryResult>;

const isLarge = (value: unknown): value is string =>
  typeof value === 'string' && value.length > CHARACTERS_PER_STATEMENT;

function* piecesOf(text: string): Generator<string> {
  for (let start = 0, end; start < text.length; start = end) {
    end = start + CHARACTERS_PER_STATEMENT;
    // Half of a surrogate pair has no form in UTF-8.
    if ((text.codePointAt(end - 1) ?? 0) > 0xffff) end -= 1;
    yield text.slice(start, end);
  }
}

/**
 * Applies to the store's inserts, which run in a transaction. The pieces wait in settings of that transaction, which
 * need no right and write nothing to disk. The connection is pipelined, so they cost no further round trip.
 */
export function inPieces(send: SendQuery): SendQuery {
  return (text, values) => {
    if (!values?.some(isLarge) || !text.startsWith('insert into "')) return send(text, values);
    const sent: Promise<QueryResult>[] = [];
    const expressions = values.map((value, index) => {
      const parts = [`$${index + 1}`];
      for (const piece of isLarge(value) ? piecesOf(value) : []) {
        const name = `dispatch.piece_${sent.length}`;
        sent.push(send(`select from set_config('${name}', $1, true)`, [piece]));
        parts.push(`current_setting('${name}')`);
      }
      return parts.length > 1 ? `concat(${parts.join('::text, ')})` : parts.join();
    });
    const statement = send(
      text.replaceAll(/\$(\d+)/g, (marker, number: string) => expressions[Number(number) - 1] ?? marker),
      values.map((value) => (isLarge(value) ? '' : value)),
    );
    return Promise.all([...sent, statement]).then(() => statement);
  };
}
