import { isUtf8 } from 'node:buffer';
import { excerpt } from '../../../lib/model/problems/problem';
import { storable } from '../../../lib/model/work/ids';
import type { ShownRequest } from '../../../lib/model/work/writes';

/** Not yet masked. */
export function shownRequest(
  { method, url, body }: { method: string; url: string; body?: string | Buffer },
  longest: number,
): ShownRequest {
  const text = !Buffer.isBuffer(body)
    ? body
    : isUtf8(body)
      ? body.toString('utf8', 0, 4 * longest)
      : `(${body.length} bytes)`;
  return {
    method,
    url: storable(excerpt(url, 2000)),
    body: text === undefined ? null : storable(excerpt(text, longest)),
  };
}
