// Who deploys. Node-RED's events do not say, but its audit entries do, even with audit logging off.
import { EventEmitter } from 'node:events';
import type { IncomingMessage, Server, ServerResponse } from 'node:http';
import type { SnapshotHead } from '../../../lib/model/config/snapshots';
import type { Red } from '../node-red';

const DEPLOYS = new Set(['flows.set', 'flow.add', 'flow.update', 'flow.remove']);
const FLOWS_CALL = /\/flows?(?:[/?]|$)/;

interface LogEntry {
  event?: string;
  error?: string;
  user?: { username?: string };
}

export class Deployer {
  private user: string | null = null;
  private started = false;

  constructor(
    private readonly log: Red['log'],
    private readonly server: Server | null | undefined,
  ) {
    server?.prependListener('request', this.onRequest);
  }

  /** Who caused the flows that have just started. */
  take(): Pick<SnapshotHead, 'user' | 'by'> {
    const { user, started } = this;
    [this.user, this.started] = [null, true];
    return { user, by: started ? 'deploy' : 'start' };
  }

  close(): void {
    this.server?.off('request', this.onRequest);
  }

  /** Every message of every flow passes each log handler, so ours is there only during a call that may deploy. */
  private readonly onRequest = ({ method, url = '' }: IncomingMessage, response: ServerResponse): void => {
    if (method === 'GET' || !FLOWS_CALL.test(url)) return;
    const handler = new EventEmitter().on('log', (entry: LogEntry) => this.note(entry)) as never;
    this.log.addHandler(handler);
    response.once('close', () => this.log.removeHandler(handler));
  };

  /** A deploy that is refused leaves an entry too, which the next deploy's replaces. */
  private note({ event = '', error, user }: LogEntry): void {
    if (DEPLOYS.has(event) && !error) this.user = user?.username ?? null;
  }
}
