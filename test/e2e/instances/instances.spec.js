const assert = require('node:assert/strict');
const { setTimeout: sleep } = require('node:timers/promises');
const { fn, node, result, route, tab } = require('../../support/flows/flows');
const { routeAt, signedRoute, startInstances, stopInstances } = require('../../support/node-red/instances');
const { startTarget } = require('../../support/servers/target');
const { emptySchema } = require('../../support/store/postgres');
const { until } = require('../../support/wait');

const numbers = (length) => Array.from({ length }, (_, number) => number);
const answerWith = (body) => ({ body });

describe('Three instances on one PostgreSQL', () => {
  let store;
  let target;
  let all;

  const everywhere = () =>
    [
      signedRoute('orders', target, { key: 'key', deliveryId: 'id', concurrency: 6 }),
      signedRoute('paced', target, { rate: 20 }),
      signedRoute('quotes', target, { reply: 'result', concurrency: 1 }),
    ].flat();
  const post = (number, path, body) => all[number % 3].post(path, body);
  const counts = async (id) => (await routeAt(all[2], id)).counts;
  const drained = (id) => until(async () => (await routeAt(all[2], id)).backlog === 0, `${id} to drain`);
  const automation = (instance, on) => instance.api('PUT', 'routes/orders/automation', { on });

  before(async function () {
    store = await emptySchema(this);
    target = await startTarget();
    all = await startInstances(
      store.location,
      numbers(3).map(() => tab(everywhere())),
    );
  });
  beforeEach(() => Object.assign(target, { calls: [], answer: answerWith }));
  after(async () => {
    await stopInstances(all);
    target?.close();
    await store?.remove();
  });

  it('start together on an empty database, and migrate it once', async () => {
    for (const instance of all) assert.equal((await until(() => routeAt(instance, 'orders'))).state, 'active');
    const [{ rows, last }] = await store.query('select count(*)::int as rows, max(number) as last from migrations');
    assert.equal(rows, last);
    for (const { log } of all) assert.doesNotMatch(log, /\[error]/);
  });

  it('process a delivery id once, wherever it arrives, and each shows all of it', async () => {
    const answers = await Promise.all(numbers(9).map((number) => post(number, '/orders', { id: 'once', key: 'A' })));
    assert.equal(answers.filter(({ body }) => body.status === 'accepted').length, 1);
    assert.equal(new Set(answers.map(({ body }) => body.operation)).size, 1);
    await drained('orders');
    assert.equal(target.calls.length, 1);
    for (const instance of all) {
      const { operations } = await instance.get('summary');
      assert.deepEqual([operations.completed, operations.skipped], [1, 8]);
    }
  });

  it('obey one automation switch, then share the backlog within its concurrency and in the order of each key', async () => {
    await automation(all[0], false);
    await Promise.all(
      numbers(12).map(async (key) => {
        for (const step of numbers(8)) await post(key + step, '/orders', { id: `${key}/${step}`, key, step });
      }),
    );
    assert.deepEqual([(await counts('orders')).queued, target.calls.length], [96, 0]);

    let [open, most] = [0, 0];
    target.answer = async ({ step, attempt }) => {
      most = Math.max(most, ++open);
      await sleep(100);
      open -= 1;
      return step === 2 && attempt === 1 ? 503 : answerWith({});
    };
    await automation(all[1], true);
    await drained('orders');
    assert.ok(most > 1 && most <= 6, `${most} calls were open at once`);
    assert.deepEqual(new Set(target.booked().map(({ by }) => by)), new Set(['0', '1', '2']));
    for (const calls of Map.groupBy(target.calls, ({ body }) => body.key).values()) {
      assert.deepEqual(
        calls.map(({ body }) => body.step),
        [0, 1, 2, 2, 3, 4, 5, 6, 7],
      );
    }
  });

  it('keep to one rate', async () => {
    await Promise.all(numbers(21).map((number) => post(number, '/paced', {})));
    await drained('paced');
    const [{ span }] = await store.query(`select (max("startedAt") - min("startedAt"))::int as span
      from attempts join operations on id = operation where route = 'paced'`);
    assert.equal(target.calls.length, 21);
    assert.ok(span >= 20 * 50 - 20, `21 attempts began within ${span} ms`);
  });

  it('reprocess a case once when each is asked to', async () => {
    target.answer = () => 422;
    await post(0, '/orders', { id: 'refused', key: 'B' });
    const { id } = await until(async () => (await all[1].get('cases?status=open')).items[0]);
    target.answer = answerWith;
    const clicks = await Promise.all(all.map((instance) => instance.api('POST', `cases/${id}/reprocess`, {})));
    assert.equal(clicks.filter(({ status }) => status === 409).length, 2);
    await until(async () => (await all[2].get(`cases/${id}`)).status === 'resolved');
    assert.equal(target.booked().length, 1);
  });

  it('answer with the result of an attempt that ran elsewhere', async () => {
    const slot = Promise.withResolvers();
    target.answer = (body) => slot.promise.then(() => answerWith(body));
    const first = post(0, '/quotes', { number: 1 });
    await until(() => target.calls.length === 1);
    // The instance that frees the only slot fills it again.
    const second = post(1, '/quotes', { number: 2 });
    await until(async () => (await counts('quotes')).queued === 1);
    slot.resolve();
    const [, { status, body }] = await Promise.all([first, second]);
    assert.deepEqual([status, body.results[0].payload], [200, { number: 2, by: '0', attempt: 1 }]);
  });

  it('take only the routes they have during a rolling deploy, and do not count the others as deleted', async () => {
    await all[0].deploy(tab(everywhere(), signedRoute('returns', target, { concurrency: 1 })));
    await all[1].deploy(tab(signedRoute('paced', target)));
    await Promise.all(numbers(10).map(() => post(0, '/returns', {})));
    await until(async () => (await counts('returns')).completed === 10);
    assert.deepEqual(new Set(target.booked().map(({ by }) => by)), new Set(['0']));

    await automation(all[1], false);
    await Promise.all(numbers(30).map((key) => post(2, '/orders', { id: `rolling ${key}`, key })));
    for (const id of ['orders', 'returns']) assert.equal((await routeAt(all[1], id)).state, 'active');
    await automation(all[1], true);
    await drained('orders');
    assert.equal(target.booked().filter(({ by }) => by !== '1').length, 40);
  });

  it('fire a schedule once', async () => {
    const scheduled = tab(
      node('clock', 'dispatch-trigger', { schedule: '* * * * * *', to: 'read' }),
      fn('read', 'msg.payload = []; return msg;', 'sync'),
      route('sync', 'end'),
      result('end'),
    );
    await Promise.all(all.map((instance) => instance.deploy(scheduled)));
    const fired = async () => {
      const [{ last, runs }] = await store.query(`select (state::json -> 'fired' ->> 'clock')::float as last,
        (select count(*)::int from runs) as runs from routes where id = 'sync'`);
      return last && { second: last / 1000, runs };
    };
    const from = await until(fired);
    const to = await until(async () => {
      const now = await fired();
      return now.runs >= from.runs + 3 && now;
    });
    // A second is passed over if the last reading has not ended, so there may be fewer runs, and never more.
    assert.ok(to.runs - from.runs <= to.second - from.second, JSON.stringify([from, to]));
  });
});
