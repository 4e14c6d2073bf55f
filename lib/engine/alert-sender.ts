// Sends one listener's stored alerts in their order, and removes each only once it has arrived.
import type { Alert } from '../model/alerts';
import type { Engine } from './engine';

/** How many may be on their way at once. */
const WINDOW = 100;
const PREPARED_AT_ONCE = 10;
const RETRY_PAUSE = 1000;

/** Puts an alert into a message. The function that it gives sends that, and resolves with false if it must be sent again. */
export type PrepareAlert = (alert: Alert) => Promise<() => Promise<boolean>>;

export class AlertSender {
  private readonly underWay = new Set<number>();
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
    return !this.closed && this.mayRun() && this.underWay.size < WINDOW && performance.now() >= this.notBefore;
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
    const known = new Set(this.underWay);
    const alerts = await this.engine.read('alertsOf', { listener: this.listener, limit: WINDOW });
    const unsent = alerts.filter(({ id }) => !known.has(id));
    for (let start = 0; start < unsent.length && this.ready; start += PREPARED_AT_ONCE) {
      const some = unsent.slice(start, start + PREPARED_AT_ONCE);
      const prepared = await Promise.all(
        some.map(async (alert) => ({ id: alert.id, send: await this.prepare(alert) })),
      );
      if (this.closed || !this.mayRun()) return;
      for (const { id, send } of prepared) void this.settle(id, send());
    }
  }

  private async settle(id: number, arrived: Promise<boolean>): Promise<void> {
    this.underWay.add(id);
    if (await arrived) await this.engine.commits.submitPatiently('removeAlerts', [id]);
    else this.notBefore = performance.now() + RETRY_PAUSE;
    this.underWay.delete(id);
  }
}
