// Who deploys. Node-RED's events do not say, but its audit entries do, even with audit logging off.
import { EventEmitter } from 'node:events';
import type { SnapshotHead } from '../../lib/model/snapshots';
import type { Red } from './node-red';

const DEPLOYS = new Set(['flows.set', 'flow.add', 'flow.update', 'flow.remove']);

interface LogEntry {
  event?: string;
  error?: string;
  user?: { username?: string };
}

export class Deployer {
  private readonly handler = new EventEmitter().on('log', (entry: LogEntry) => this.note(entry));
  private user: string | null = null;
  private started = false;

  constructor(private readonly log: Red['log']) {
    log.addHandler(this.handler as never);
  }

  /** Who caused the flows that have just started. */
  take(): Pick<SnapshotHead, 'user' | 'by'> {
    const { user, started } = this;
    [this.user, this.started] = [null, true];
    return { user, by: started ? 'deploy' : 'start' };
  }

  close(): void {
    this.log.removeHandler(this.handler as never);
  }

  /** A deploy that is refused leaves an entry too, which the next deploy's replaces. */
  private note({ event = '', error, user }: LogEntry): void {
    if (DEPLOYS.has(event) && !error) this.user = user?.username ?? null;
  }
}
