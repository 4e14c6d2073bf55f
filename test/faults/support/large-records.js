// What people do with many records of 5 MB. The suite runs each scenario, and `test/faults/backlogs.js` measures it.
const assert = require('node:assert/strict');
const { DatabaseSync } = require('node:sqlite');
const { setTimeout: sleep } = require('node:timers/promises');
const { delay, dispatch, gather, httpIn, result, route, rule, tab } = require('../../support/flows/flows');
const { NodeRed } = require('../../support/node-red/node-red');
const { until } = require('../../support/wait');

const SIZE = 5e6;
const PATIENCE = 300_000;

const PAYLOADS = {
  /** Quick to decode. */
  attachment: () => ({ file: 'JVBERi0x'.repeat(SIZE / 8) }),
  /** Takes several times its size once it is decoded. */
  lines: () => ({
    lines: Array.from({ length: SIZE / 80 }, (_, at) => ({
      at,
      sku: `K-${at}`,
      name: 'Kaffeemühle',
      quantity: 2,
      price: '19.90',
    })),
  }),
};

/** With `sound`, the route `strict` no longer opens a case for each record. */
const flowsOf = ({ sound = false } = {}) =>
  tab(
    ['large', 'other', 'strict', 'small', 'entry', 'six', 'twelve'].map((id) => httpIn(`/${id}`, id)),
    dispatch('entry', [rule('all')], [['wait']]),
    route('large', 'wait', { concurrency: 140 }),
    route('other', 'end'),
    route('strict', 'end', sound ? {} : { key: 'missing' }),
    route('small', 'end', { reply: 'result' }),
    route('six', 'join6', { concurrency: 1 }),
    route('twelve', 'join12', { attempts: 1, timeout: 4 }),
    [6, 12].map((count) => gather(`join${count}`, count, 'end')),
    delay('wait', 50, 'end'),
    result('end'),
  );

class LargeShop {
  /** `store` has the database's `kind`, `location` and, on PostgreSQL, `query`. Node-RED reaches it at `location`. */
  static async open(store, { payload = 'attachment', heap = 512, location = store.location, nodeArgs = [] } = {}) {
    const red = await NodeRed.start({
      flows: flowsOf(),
      env: { DISPATCH_DATABASE: location },
      nodeArgs: [`--max-old-space-size=${heap}`, ...nodeArgs],
    });
    return Object.assign(new LargeShop(), { store, red, payload: PAYLOADS[payload]() });
  }

  async call(method, path, body) {
    const answer = await this.red.api(method, path, body);
    assert.ok(answer.status < 300, `${path}: ${JSON.stringify(answer.body)}`);
    return answer.body;
  }

  automate(id, on) {
    return this.call('PUT', `routes/${id}/automation`, { on });
  }

  /** Posts small records and enlarges them in the database, which takes a fraction of the time. */
  async fill(id, count) {
    const answers = await Promise.all(Array.from({ length: count }, () => this.red.post(`/${id}`, {})));
    const ids = answers.map(({ body }) => body.operation);
    const record = JSON.stringify({ payload: this.payload, headers: {}, properties: {} });
    if (this.store.kind === 'PostgreSQL') {
      await this.store.query('update bodies set record = $1 where id = $2', [record, ids[0]]);
      const copy = 'update bodies set record = (select record from bodies where id = $1) where id = any($2)';
      await this.store.query(copy, [ids[0], ids]);
      return;
    }
    // It takes the write lock for longer than Node-RED waits.
    await this.red.kill('SIGTERM');
    const file = new DatabaseSync(this.store.location);
    file.exec('pragma synchronous = off');
    for (const each of ids) file.prepare('update bodies set record = ? where id = ?').run(record, each);
    file.close();
    await this.red.launch();
  }

  async completes(id, count) {
    const isDone = async () => {
      if (!this.red.running) return true;
      const { items } = await this.red.get('routes');
      return items.find((found) => found.id === id).counts.completed === count;
    };
    await until(isDone, `${count} operations to complete on ${id}`, PATIENCE);
    assert.ok(this.red.running, this.red.log);
  }

  /** Calls the route `small` for as long as `work` lasts, and returns the milliseconds that each result took. */
  async beside(work) {
    let ended = false;
    const times = [];
    const ask = async () => {
      const start = performance.now();
      const { status, body } = await this.red.post('/small', {});
      assert.deepEqual([status, body.results?.[0].status], [200, 'completed']);
      times.push(performance.now() - start);
      return ended;
    };
    const asking = (async () => {
      while (!(await ask())) await sleep(100);
    })();
    await Promise.all([work().finally(() => (ended = true)), asking]);
    assert.doesNotMatch(this.red.log, /\[(warn|error)\] \[dispatch\]/);
    return times;
  }
}

async function backlog(shop, id, count) {
  await shop.automate(id, false);
  await shop.fill(id, count);
  return async () => {
    await shop.automate(id, true);
    await shop.completes(id, count);
  };
}

/** Each prepares a shop with `count` large records, and returns the work on them. */
const scenarios = {
  drain: (shop, count) => backlog(shop, 'large', count),
  handOver: (shop, count) => backlog(shop, 'entry', count),

  async reprocess(shop, count) {
    await shop.fill('strict', count);
    await shop.red.deploy(flowsOf({ sound: true }));
    return async () => {
      await shop.call('POST', 'cases/reprocess', { filter: {} });
      await shop.completes('strict', count);
    };
  },

  async move(shop, count) {
    await backlog(shop, 'large', count);
    return async () => {
      assert.deepEqual(await shop.call('POST', 'routes/large/backlog/move', { to: 'other' }), { count });
      await shop.completes('other', count);
    };
  },

  async list(shop, count) {
    await shop.fill('strict', count);
    return async () => assert.equal((await shop.red.get(`cases?limit=${count}`)).items.length, count);
  },
};

module.exports = { LargeShop, backlog, scenarios };
