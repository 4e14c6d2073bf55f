// One write's rows, in memory and in the store: which they are, who holds their names, and how their changes get there.
import { setTimeout as sleep } from 'node:timers/promises';
import type { WriteFate } from '../../../lib/calls/fate';
import type { Engine } from '../../../lib/engine/engine';
import type { WriteReport } from '../../../lib/model/protocol/commands';
import type { Write } from '../../../lib/model/work/writes';
import { noteFate, reportOf, type Share } from './write-rows';

/** How many milliseconds a part waits for its siblings to show which earlier writes are theirs. */
const SIBLINGS_ARRIVE = 25;

export class WriteLedger {
  shares: [Share, ...Share[]];
  /** Of a batch: the row that holds the content for all. */
  shared: Write | undefined;
  isRequestStored = false;

  constructor(
    private readonly engine: Engine,
    private readonly findShares: () => [Share, ...Share[]],
  ) {
    this.shares = findShares();
  }

  get rows(): Write[] {
    return this.shares.map(({ row }) => row).filter((row) => row !== undefined);
  }

  get hasRival(): boolean {
    return this.shares.some(({ rival }) => rival);
  }

  /** An earlier write may belong to a message that is still on its way. */
  async awaitSiblings(): Promise<void> {
    const { trace } = this.shares[0];
    const { attempt } = trace;
    attempt.writes.undecided += 1;
    do {
      await sleep(SIBLINGS_ARRIVE);
      this.shares = this.findShares();
    } while (this.hasRival && !attempt.ended && trace.busyMessages > attempt.writes.undecided);
    attempt.writes.undecided -= 1;
  }

  takeNames(shares: Share[] = this.shares): void {
    for (const { trace, name } of shares) trace.attempt.writes.taken.add(name);
  }

  freeNames(shares: Share[] = this.shares): void {
    for (const { trace, name } of shares) trace.attempt.writes.taken.delete(name);
  }

  /** Reads what earlier attempts have stored. */
  async load(): Promise<void> {
    for (const share of this.shares) {
      const { row, earlier, trace } = share;
      if (row || !earlier) continue;
      share.row = {
        ...(await this.engine.read('writeContent', earlier)),
        ...earlier,
        state: { ...earlier.state, storedWith: undefined },
      };
      trace.attempt.writes.note(share.row);
    }
  }

  settle(fate: WriteFate, shares: Share[] = this.shares, shared?: Write): void {
    if (shares.length === 0) return;
    for (const { row } of shares) if (row) noteFate(row, fate);
    if (fate === 'succeeded') this.takeNames(shares);
    else this.freeNames(shares);
    this.save(this.reports(shares, shared));
  }

  reports(shares: Share[] = this.shares, shared?: Write): WriteReport[] {
    const own: WriteReport[] = [];
    for (const { trace, row } of shares) if (row) own.push(reportOf(trace, row, this.isRequestStored));
    return shared ? [...own, reportOf(this.shares[0].trace, shared, this.isRequestStored)] : own;
  }

  /** It shares a commit with the next write's start, or with the attempt's end. */
  save(reports = this.reports()): void {
    void this.engine.commits.submitPatiently('updateWrite', reports, { deferrable: true });
  }

  /** For a question, which matters only once the attempt has ended. */
  carry({ trace }: Share, row: Write): void {
    trace.attempt.carry({ name: 'updateWrite', input: [reportOf(trace, row)] });
  }
}
