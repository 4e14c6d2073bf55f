const assert = require('node:assert/strict');
const { setTimeout: sleep } = require('node:timers/promises');
const { tab } = require('../../support/flows/flows');
const { routeAt, signedRoute, startInstances, stopInstances } = require('../../support/node-red/instances');
const { startTarget } = require('../../support/servers/target');
const { ownCluster, schemaAt } = require('../../support/store/postgres');
const { until } = require('../../support/wait');

describe('Three instances on one PostgreSQL, when something fails', () => {
  let cluster;
  let store;
  let target;
  let all;

  before(async function () {
    cluster = await ownCluster(this);
    store = schemaAt(cluster.url);
    target = await startTarget();
    const flows = tab(signedRoute('orders', target, { key: 'key', deliveryId: 'id', concurrency: 30 }));
    all = await startInstances(store.location, [flows, flows, flows]);
    for (const instance of all) await until(() => routeAt(instance, 'orders'));
  });
  beforeEach(() => (target.calls = []));
  after(async () => {
    await stopInstances(all);
    target?.close();
    await cluster?.start();
    await store?.remove();
  });

  it('take over from a frozen one within 15 s, which then cannot settle what it has lost', async () => {
    const [frozen, other] = all;
    const answers = [Promise.withResolvers(), Promise.withResolvers()];
    target.answer = ({ attempt }) => answers[attempt - 1].promise;
    const { operation } = (await frozen.post('/orders', { id: 'frozen', key: 'frozen' })).body;
    await until(() => target.calls.length === 1);
    assert.equal(target.calls[0].body.by, '0');
    frozen.process.kill('SIGSTOP');
    try {
      answers[0].resolve(200);
      await until(() => target.calls.length === 2, 'the takeover', 15_000);
    } finally {
      frozen.process.kill('SIGCONT');
    }

    const story = () => other.get(`operations/${operation}`);
    await until(async () => (await story()).attemptLog[0].late?.outcome === 'completed');
    assert.equal((await story()).status, 'running');
    answers[1].resolve(422);
    await until(async () => (await story()).status === 'clarification');
    assert.deepEqual(
      (await story()).attemptLog.map(({ outcome }) => outcome),
      ['unknown', 'clarify'],
    );
  });

  it('lose nothing and keep each key in order when one is killed and PostgreSQL restarts under load', async function () {
    this.timeout(120_000);
    const acknowledged = new Set();
    const refusals = [];
    let sending = true;
    let doomed;

    /** Sends a key's records one by one, each until it is acknowledged, to whichever instance is next. */
    async function send(key) {
      for (let step = 0, turn = key; sending; turn++) {
        const id = `${key}/${step}`;
        const answer = await all[turn % 3].post('/orders', { id, key, step }).catch(() => undefined);
        if (answer?.status === 202) {
          acknowledged.add(id);
          step += 1;
        } else if (answer) refusals.push(answer);
        await sleep(200);
      }
    }
    const goOn = (more) => {
      const from = target.booked().length;
      return until(() => target.booked().length >= from + more, `${more} more records`);
    };

    target.answer = async ({ by, id }) => {
      if (by === doomed?.by && !doomed.id) {
        doomed.id = id;
        await all[by].kill();
      }
      await sleep(20);
      return 200;
    };
    const senders = Array.from({ length: 20 }, (_, key) => send(key));
    try {
      await goOn(60);
      doomed = { by: '1' };
      await until(() => !all[1].running);
      await until(() => target.calls.filter(({ body }) => body.id === doomed.id).length > 1, 'the takeover', 15_000);

      await cluster.stop('immediate');
      await until(() => refusals.length >= 20);
      assert.equal((await all[0].api('GET', 'summary')).status, 503);
      await cluster.start();
      await goOn(100);
    } finally {
      sending = false;
      await Promise.all(senders);
    }
    await until(async () => (await routeAt(all[2], 'orders')).backlog === 0, 'the backlog to drain', 60_000);

    for (const { status, headers } of refusals) assert.deepEqual([status, headers.has('retry-after')], [503, true]);
    const booked = new Set(target.booked().map(({ id }) => id));
    assert.deepEqual(acknowledged.difference(booked), new Set());
    assert.equal((await routeAt(all[0], 'orders')).counts.completed, booked.size);
    for (const [key, calls] of Map.groupBy(target.calls, ({ body }) => body.key)) {
      const steps = calls.map(({ body }) => body.step);
      assert.deepEqual(
        steps,
        steps.toSorted((a, b) => a - b),
        `key ${key}`,
      );
    }
    for (const { log } of [all[0], all[2]]) {
      assert.match(log, /The store cannot be reached[^]*The store works again/);
      assert.ok(!log.includes(cluster.password));
    }
  });
});
