import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { messageOf, problem, ProblemError, type Problem } from '../../model/problems/problem';
import type { Setup, Task, TaskReply } from '../../model/protocol/tasks';

interface Pending {
  resolve(value: unknown): void;
  reject(error: ProblemError): void;
}

/** The main thread's end of a database thread. It starts on first use, and again after it has died. */
export class Thread {
  /** Is called when it has died. It is not started again before the returned promise resolves. */
  afterDeath: (() => Promise<void>) | undefined;

  private worker: Worker | undefined;
  private readonly pending = new Map<number, Pending>();
  /** The worker that was ended on purpose. */
  private ended: Worker | undefined;
  private lastId = 0;

  /** `notify` is called with each problem that no task has failed for, and with each death, which a task's caller may pass over. */
  constructor(
    private readonly setup: Setup,
    private readonly notify: (notice: Problem) => void,
    /** No task is sent before it resolves. */
    private after?: Promise<void>,
  ) {}

  /** Rejects with a ProblemError that names the cause. */
  async perform<Value>(task: Task): Promise<Value> {
    if (this.after) await this.after;
    return new Promise((resolve, reject) => {
      const worker = (this.worker ??= this.start());
      const id = ++this.lastId;
      worker.postMessage({ id, task });
      if (this.pending.size === 0) worker.ref();
      this.pending.set(id, { resolve, reject });
    });
  }

  /** Closes the database, which the next task opens afresh. */
  async disconnect(): Promise<void> {
    if (this.worker) await this.perform({ close: true }).catch(() => undefined);
  }

  async close(): Promise<void> {
    const { worker } = this;
    if (!worker) return;
    await this.disconnect();
    this.ended = worker;
    await worker.terminate();
  }

  private start(): Worker {
    const worker = new Worker(join(__dirname, '../../writer/worker.js'), { workerData: this.setup });
    let detail = 'it ended';
    worker.on('message', (reply: TaskReply) => {
      if ('notice' in reply) return this.notify(reply.notice);
      const pending = this.pending.get(reply.id);
      this.pending.delete(reply.id);
      if (this.pending.size === 0) worker.unref();
      if ('failure' in reply) pending?.reject(new ProblemError(reply.failure));
      else pending?.resolve(reply.value);
    });
    worker.on('error', (error) => (detail = messageOf(error)));
    worker.on('exit', () => {
      this.worker = undefined;
      if (worker !== this.ended) this.after = this.afterDeath?.();
      const error = new ProblemError(problem('system', 'store-thread-died', { detail }));
      if (worker !== this.ended) this.notify(error.problem);
      for (const pending of this.pending.values()) pending.reject(error);
      this.pending.clear();
    });
    return worker;
  }
}
