// Ends a connection on which the server has fallen silent. Unlike a limit on a statement's time, this spares a result
// that is slow to arrive.
import { connect } from 'node:net';
import type { PoolClient } from 'pg';

const CANCEL_REQUEST = 80_877_102;
const CANCEL_LIMIT = 2000;
/** A pooler passes a cancel request on only while its client is connected. It gets so many milliseconds for that. */
const POOLER_GRACE = 500;

/** What `pg` keeps of a login, and leaves out of its types. */
interface BackendKey {
  host: string;
  port: number;
  processID: number;
  secretKey: number;
}

export const backendKeyOf = (client: PoolClient): BackendKey => client as unknown as BackendKey;

/** A server goes on with a long query although its client has gone, unless it is asked to cancel it. */
function cancel({ host, port, processID, secretKey }: BackendKey): void {
  const request = Buffer.alloc(16);
  [request.length, CANCEL_REQUEST, processID, secretKey].forEach((value, index) =>
    request.writeInt32BE(value, 4 * index),
  );
  const socket = host.startsWith('/') ? connect(`${host}/.s.PGSQL.${port}`) : connect(port, host);
  socket.on('error', () => undefined).setTimeout(CANCEL_LIMIT, () => socket.destroy());
  // The other side closes the socket. A pooler would drop the request if we did.
  socket.unref().write(request);
}

/** Returns the function through which each of the client's pending results must pass. `limit` is in milliseconds. */
export function watchSilence(
  client: PoolClient,
  limit: number,
  isPooled: () => boolean,
): <Value>(result: Promise<Value>) => Promise<Value> {
  const { stream } = client.connection;
  let pending = 0;
  let timer: NodeJS.Timeout | undefined;
  stream.on('data', () => pending > 0 && timer?.refresh());

  function expire(): void {
    stream.pause();
    cancel(backendKeyOf(client));
    const error = new Error(`The server has sent nothing for ${limit / 1000} s`);
    setTimeout(() => stream.destroy(error), isPooled() ? POOLER_GRACE : 0);
  }
  return (result) => {
    if (pending++ === 0) timer = setTimeout(expire, limit);
    return result.finally(() => --pending === 0 && clearTimeout(timer));
  };
}
