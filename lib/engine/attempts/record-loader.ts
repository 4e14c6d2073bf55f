// Reads the records that a commit has claimed and not carried. This happens outside the write lock, so that neither
// their size nor a slow link holds up other routes or instances.
import { setTimeout as sleep } from 'node:timers/promises';
import { problem, ProblemError } from '../../model/problems/problem';
import type { OperationWithRecord } from '../../store/queries/work';
import type { OpenAttempt } from './open-attempt';

/** In milliseconds. */
const RETRY_PAUSE = 1000;

export type ReadRecords = (operations: number[]) => Promise<OperationWithRecord[]>;

interface Load {
  attempts: OpenAttempt[];
  /** The time, by `performance.now()`, from which a failure ends the attempts. */
  deadline: number;
  failed: boolean;
}

export class RecordLoader {
  /** By route, in the order of their turns. */
  private readonly loads = new Map<string, Load>();

  constructor(
    private readonly read: ReadRecords,
    /** Is called whenever a route has no more records to wait for. */
    private readonly loaded: () => void,
  ) {}

  isLoading(route: string): boolean {
    return this.loads.has(route);
  }

  /** For a route that is not loading. Reading is tried again for `patience` milliseconds. */
  load(route: string, attempts: OpenAttempt[], patience: number): void {
    this.loads.set(route, { attempts, deadline: performance.now() + patience, failed: false });
    if (this.loads.size === 1) void this.run();
  }

  /** One read at a time. The iterator also visits the entries that are added meanwhile. */
  private async run(): Promise<void> {
    for (const [route, load] of this.loads) {
      await this.step(load);
      this.loads.delete(route);
      if (load.attempts.length > 0) this.loads.set(route, load);
      else this.loaded();
    }
  }

  private async step(load: Load): Promise<void> {
    load.attempts = load.attempts.filter(({ ended }) => !ended);
    // The size of a read may be why it failed.
    const attempts = load.attempts.slice(0, load.failed ? 1 : undefined);
    if (attempts.length === 0) return;
    try {
      const found = await this.read(attempts.map(({ claim }) => claim.operation));
      // In a store that was replaced meanwhile, an id may be another operation's.
      const records = new Map(found.map(({ operation, record }) => [nameOf(operation.id, operation), record]));
      for (const attempt of attempts.filter(({ ended }) => !ended)) {
        const record = records.get(nameOf(attempt.claim.operation, attempt.claim));
        if (record === undefined) attempt.end({ outcome: 'unknown', problem: problem('system', 'interrupted') });
        else attempt.claim.record = record;
      }
      load.attempts.splice(0, attempts.length);
    } catch (error) {
      load.failed = true;
      if (performance.now() < load.deadline) return sleep(RETRY_PAUSE, undefined, { ref: false });
      const { problem: cause } = ProblemError.from(error);
      for (const attempt of load.attempts.splice(0))
        if (!attempt.ended) attempt.end({ outcome: 'unknown', problem: cause });
    }
  }
}

const nameOf = (id: number, { idempotencyKey }: { idempotencyKey: string }): string => `${id} ${idempotencyKey}`;
