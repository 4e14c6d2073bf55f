// Sends one listener's stored alerts in their order, and removes each only once it has arrived.
import type { Alert } from '../model/cases/alerts';
import type { Engine } from './engine';

/** How many may be on their way at once. */
const WINDOW = 100;
const PREPARED_AT_ONCE = 10;
const RETRY_PAUSE = 1000;

export interface SentAlert {
  /** Resolves when it is no longer on its way. A node may still hold it, and wait for further alerts. */
  ended: Promise<unknown>;
  /** Resolves with false if it must be sent again. */
  arrived: Promise<boolean>;
}

/** Puts an alert into a message, and gives the function that sends that. */
export type PrepareAlert = (alert: Alert) => Promise<() => SentAlert>;

export class AlertSender {
  /** Those that have been sent, and are still stored. */
  private readonly sent = new Set<number>();
  private underWay = 0;
  /** No alert up to this id is left to send. */
  private after = 0;
  private busy = false;
  private wanted = false;
  private notBefore = 0;
  private closed = false;

  /** `mayRun` is false while nodes are closing or starting. */
  constructor(
    private readonly engine: Engine,
    private readonly listener: string,
    private readonly prepare: PrepareAlert,
    private readonly mayRun: () => boolean,
  ) {
    engine.on(`alerts:${listener}`, this.wake);
  }

  close(): void {
    this.closed = true;
    this.engine.off(`alerts:${this.listener}`, this.wake);
  }

  /** Every commit calls it while alerts are stored, and there is one each second. So whatever fails is tried again. */
  private readonly wake = (): void => {
    this.wanted = true;
    if (!this.busy) void this.run();
  };

  private get ready(): boolean {
    return !this.closed && this.mayRun() && this.underWay < WINDOW && performance.now() >= this.notBefore;
  }

  private async run(): Promise<void> {
    this.busy = true;
    while (this.wanted && this.ready) {
      this.wanted = false;
      await this.sendSome().catch(() => (this.notBefore = performance.now() + RETRY_PAUSE));
    }
    this.busy = false;
  }

  private async sendSome(): Promise<void> {
    // One that is removed during the query may still be in its result.
    const known = new Set(this.sent);
    if (known.size === 0) this.after = 0;
    const { listener, after, notBefore } = this;
    const alerts = await this.engine.read('alertsOf', { listener, after, limit: WINDOW });
    const unsent = alerts.filter(({ id }) => !known.has(id));
    let start = 0;
    for (; start < unsent.length && this.ready; start += PREPARED_AT_ONCE) {
      const some = unsent.slice(start, start + PREPARED_AT_ONCE);
      const prepared = await Promise.all(
        some.map(async (alert) => ({ id: alert.id, send: await this.prepare(alert) })),
      );
      if (this.closed || !this.mayRun()) return;
      for (const { id, send } of prepared) void this.settle(id, send());
    }
    // If one has failed meanwhile, the next query begins at the oldest again.
    if (this.notBefore !== notBefore || start < unsent.length) return;
    this.after = alerts.at(-1)?.id ?? after;
    this.wanted ||= alerts.length === WINDOW;
  }

  private async settle(id: number, { ended, arrived }: SentAlert): Promise<void> {
    this.sent.add(id);
    this.underWay += 1;
    await ended;
    this.underWay -= 1;
    const hasArrived = await arrived;
    if (hasArrived) await this.engine.commits.submitPatiently('removeAlerts', [id]);
    this.sent.delete(id);
    if (hasArrived) return;
    this.after = 0;
    this.notBefore = performance.now() + RETRY_PAUSE;
  }
}
