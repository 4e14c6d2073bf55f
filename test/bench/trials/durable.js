// Operations a second from accept to complete. 64 producers each wait for their acknowledgement; history is kept.
const assert = require('node:assert/strict');
const { spawn } = require('node:child_process');
const path = require('node:path');
const { monitorEventLoopDelay } = require('node:perf_hooks');
const { DatabaseSync } = require('node:sqlite');
const { setImmediate: nextTurn, setTimeout: sleep } = require('node:timers/promises');
const { node, result, route, tab } = require('../../support/flows/flows');
const { freePort } = require('../../support/node-red/node-red');
const { embed, temporaryFolder } = require('../embedded');
const { order, times } = require('../workload');

const PRODUCERS = 64;
/** For every contender that has such a setting, and high enough that none waits for a free slot. */
const CONCURRENCY = 128;
const SAMPLE = order(1);

async function loopDelayDuring(work) {
  const delays = monitorEventLoopDelay({ resolution: 1 });
  delays.enable();
  await work();
  delays.disable();
  return delays.percentile(99) / 1e6;
}

/** `queue.accept` resolves once the order is stored. `queue.completed` counts those whose completion is. */
async function drive(count, start) {
  const handled = new Set();
  const queue = await start(({ id }) => handled.add(id));
  let sent = 0;
  async function runUpTo(total) {
    const produce = async () => {
      while (sent < total) await queue.accept({ ...SAMPLE, id: `SO-${sent++}` });
    };
    await Promise.all(times(PRODUCERS, produce));
    while (handled.size < total || (await queue.completed()) < total) await sleep(2);
  }
  const warmUp = Math.ceil(count / 3);
  await runUpTo(warmUp);
  const idleDelay = await loopDelayDuring(() => sleep(500));
  const began = performance.now();
  const delay = await loopDelayDuring(() => runUpTo(warmUp + count));
  const rate = (count * 1000) / (performance.now() - began);
  assert.deepEqual([handled.size, await queue.completed()], [sent, sent]);
  return { rate, addedDelay: delay - idleDelay };
}

/** The product whole: a route with a business key and a result node, in a real Node-RED. */
const dispatch = ({ count, database }) =>
  drive(count, async (handle) => {
    const stored = route('route', [], {
      key: 'id',
      concurrency: CONCURRENCY,
      receipt: true,
      wires: [['work'], ['receipt']],
    });
    const red = await embed(
      tab(stored, node('work', 'bench-sink', { to: 'end' }), node('receipt', 'bench-sink'), result('end')),
      { dispatch: { database } },
    );
    const [entry, work] = [red.node('route'), red.node('work')];
    work.seen = (msg) => {
      handle(msg.payload);
      work.send(msg);
    };
    red.node('receipt').seen = ({ payload, acknowledge }) => acknowledge(assert.equal(payload.status, 'accepted'));
    return {
      accept: (payload) => new Promise((acknowledge) => entry.receive({ payload, acknowledge })),
      completed: async () => (await red.runtime().engine.read('allRoutes'))[0].counts.completed,
    };
  });

const plainjob = ({ count }) =>
  drive(count, async (handle) => {
    const { better, defineQueue, defineWorker, JobStatus } = await import('plainjob');
    const file = new (require('better-sqlite3'))(path.join(temporaryFolder(), 'jobs.sqlite'));
    const logger = { ...console, info() {}, debug() {} };
    const queue = defineQueue({ connection: better(file), logger });
    file.pragma('synchronous = FULL');
    void defineWorker('order', ({ data }) => handle(JSON.parse(data)), { queue, logger, pollIntervall: 1 }).start();
    return {
      accept: (payload) => nextTurn(queue.add('order', payload)),
      completed: () => queue.countJobs({ status: JobStatus.Done }),
    };
  });

const bullmq = ({ count }) =>
  drive(count, async (handle) => {
    const { Queue, Worker } = require('bullmq');
    const connection = { host: '127.0.0.1', port: await freePort() };
    const options = ['--bind', connection.host, '--port', connection.port, '--dir', temporaryFolder(), '--save', ''];
    const redis = spawn('redis-server', [...options, '--appendonly', 'yes', '--appendfsync', 'always']);
    process.once('exit', () => redis.kill('SIGKILL'));
    await new Promise((resolve) => redis.stdout.on('data', (text) => text.includes('Ready to accept') && resolve()));
    const queue = new Queue('orders', { connection });
    await new Worker('orders', async ({ data }) => void handle(data), {
      connection,
      concurrency: CONCURRENCY,
    }).waitUntilReady();
    return { accept: (payload) => queue.add('order', payload), completed: () => queue.getCompletedCount() };
  });

/** The plain way to be durable: accepting, claiming and completing are one commit each. */
const commitEachStep = ({ count }) =>
  drive(count, (handle) => {
    const file = new DatabaseSync(path.join(temporaryFolder(), 'jobs.sqlite'));
    file.exec(
      'pragma journal_mode = wal; pragma synchronous = full; create table jobs (id integer primary key, status, body)',
    );
    const insert = file.prepare(`insert into jobs (status, body) values ('queued', ?)`);
    const update = file.prepare('update jobs set status = ? where id = ? returning body');
    return {
      async accept(payload) {
        const id = insert.run(JSON.stringify(payload)).lastInsertRowid;
        await nextTurn();
        handle(JSON.parse(update.all('running', id)[0].body));
        update.all('completed', id);
      },
      completed: () => file.prepare(`select count(*) as done from jobs where status = 'completed'`).get().done,
    };
  });

const pgBoss = ({ count, database, schema }) =>
  drive(count, async (handle) => {
    const boss = await new (require('pg-boss').PgBoss)({ connectionString: database, schema }).start();
    await boss.createQueue('orders');
    let completed = 0;
    void (async () => {
      for (;;) {
        const jobs = await boss.fetch('orders', { batchSize: CONCURRENCY });
        for (const { data } of jobs) handle(data);
        await (jobs.length > 0
          ? boss.complete(
              'orders',
              jobs.map(({ id }) => id),
            )
          : sleep(2));
        completed += jobs.length;
      }
    })();
    return { accept: (payload) => boss.send('orders', payload), completed: () => completed };
  });

module.exports = { bullmq, commitEachStep, dispatch, pgBoss, plainjob };
