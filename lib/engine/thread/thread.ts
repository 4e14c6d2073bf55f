import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { messageOf, problem, ProblemError } from '../../model/problem';
import type { Reply, Setup, Task } from './worker';

interface Pending {
  resolve(value: unknown): void;
  reject(error: ProblemError): void;
}

/** The main thread's end of a database thread. It starts on first use, and again after it has died. */
export class Thread {
  private worker: Worker | undefined;
  private readonly pending = new Map<number, Pending>();
  private lastId = 0;

  constructor(private readonly setup: Setup) {}

  /** Rejects with a ProblemError that names the cause. */
  perform<Value>(task: Task): Promise<Value> {
    return new Promise((resolve, reject) => {
      const worker = (this.worker ??= this.start());
      const id = ++this.lastId;
      worker.postMessage({ id, task });
      if (this.pending.size === 0) worker.ref();
      this.pending.set(id, { resolve, reject });
    });
  }

  async close(): Promise<void> {
    const { worker } = this;
    if (!worker) return;
    await this.perform({ close: true }).catch(() => undefined);
    await worker.terminate();
  }

  private start(): Worker {
    const worker = new Worker(join(__dirname, 'worker.js'), { workerData: this.setup });
    let detail = 'it ended';
    worker.on('message', (reply: Reply) => {
      const pending = this.pending.get(reply.id);
      this.pending.delete(reply.id);
      if (this.pending.size === 0) worker.unref();
      if ('failure' in reply) pending?.reject(new ProblemError(reply.failure));
      else pending?.resolve(reply.value);
    });
    worker.on('error', (error) => (detail = messageOf(error)));
    worker.on('exit', () => {
      this.worker = undefined;
      const error = new ProblemError(problem('system', 'store-thread-died', { detail }));
      for (const pending of this.pending.values()) pending.reject(error);
      this.pending.clear();
    });
    return worker;
  }
}
