// Instances with different flows on one store.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { setTimeout: sleep } = require('node:timers/promises');
const { call, dispatch, fn, httpIn, node, result, route, signal, step, tab } = require('../../support/flows/flows');
const { routeAt, startInstances, stopInstances } = require('../../support/node-red/instances');
const { startTarget } = require('../../support/servers/target');
const { audit } = require('../../support/store/audit');
const { emptySchema } = require('../../support/store/postgres');
const { until } = require('../../support/wait');

const RULES = ['added', 'kept'].map((id) => ({ id, to: 'orders', when: [] }));

describe('A rolling deploy on three instances', () => {
  let schema, target, instances;
  const sentTo = (url) => target.calls.filter((each) => each.url === url).map(({ body }) => body);
  const post = (id, to) => call(id, `${target.url}/${id}`, to);
  const keep = (id, to) => fn(id, 'msg.payload = { id: msg.dispatch.key }; return msg', to);
  const deployAll = (flows) => Promise.all(instances.map((instance) => instance.deploy(flows)));
  const casesOf = async (id) => (await instances[0].get(`cases?route=${id}`)).items;
  const counts = (id, expected) =>
    until(async () => {
      const found = Object.entries((await routeAt(instances[0], id)).counts).filter(([, count]) => count > 0);
      assert.deepEqual(Object.fromEntries(found), expected);
      return true;
    }, JSON.stringify(expected));
  /** As a container is replaced. */
  async function restartWith(instance, flows) {
    await instance.kill('SIGTERM');
    fs.writeFileSync(path.join(instance.userDir, 'flows.json'), JSON.stringify(flows));
    await instance.launch();
  }

  before(async function () {
    schema = await emptySchema(this);
    target = await startTarget();
    instances = await startInstances(schema.location, [[], [], []]);
  });
  beforeEach(() => {
    target.calls.length = 0;
    target.answer = () => 200;
  });
  after(async () => {
    await stopInstances(instances);
    target?.close();
    await schema?.remove();
  });

  it('adds a step and a rule under load, with no case, loss or double booking', async () => {
    const flows = (version) =>
      tab(
        httpIn('/in', 'shop'),
        dispatch('shop', RULES.slice(version === 'new' ? 0 : 1), [['pass']], { deliveryId: 'id' }),
        fn('pass', 'return msg', 'orders'),
        route('orders', 'book', { key: 'id' }),
        post('book', version === 'new' ? 'booked' : 'keep'),
        version === 'new' ? step('booked', 'keep', { wait: 'time', seconds: '0.1' }) : [],
        keep('keep', 'ship'),
        post('ship', 'end'),
        result('end'),
      );
    await deployAll(flows('old'));
    let [sent, isRolling] = [0, true];
    /** A sender gives up on an answer, and tries the next instance. */
    async function isTaken(instance, id) {
      const answer = await Promise.race([instance.post('/in', { id }), sleep(10_000, undefined, { ref: false })]);
      return answer?.status < 300;
    }
    async function send() {
      while (isRolling) {
        const id = String(++sent);
        let tries = sent;
        await until(() => isTaken(instances[tries++ % 3], id), `order ${id}`);
        await sleep(100);
      }
    }
    const senders = Array.from({ length: 5 }, send);
    const more = (upTo = sent + 40) => until(() => sent >= upTo, 'more orders');
    try {
      await instances[0].deploy(flows('new'));
      await more();
      await restartWith(instances[1], flows('new'));
      await more();
      await instances[2].deploy(flows('new'));
      await more();
    } finally {
      isRolling = false;
      await Promise.all(senders);
    }
    await counts('orders', { completed: sent });
    const all = Array.from({ length: sent }, (_, index) => index + 1);
    for (const url of ['/book', '/ship']) {
      const ids = sentTo(url).map(({ id }) => Number(id));
      assert.deepEqual(
        ids.sort((a, b) => a - b),
        all,
      );
    }
    assert.deepEqual((await instances[0].get('cases')).items, []);
    await audit(schema.location);
  }).timeout(150_000);

  it('gives a route another id, and books each delivery once and each key in order', async () => {
    const flows = (id) =>
      tab(
        httpIn('/in', id),
        route(id, 'book', { name: 'Renewed', key: 'id', deliveryId: 'n' }),
        post('book', 'end'),
        result('end'),
      );
    const [old, renewed] = instances;
    const send = async (instance, n) => (await instance.post('/in', { id: 'A', n })).body.status;
    await deployAll(flows('before'));
    await send(old, 1);
    await counts('before', { completed: 1 });
    await renewed.deploy(flows('after'));
    await until(() => routeAt(old, 'after'), 'the new route');
    const held = Promise.withResolvers();
    target.answer = () => held.promise;
    const taken = [await send(renewed, 2), await send(old, 3), await send(renewed, 4)];
    const repeated = [await send(renewed, 1), await send(old, 2), await send(renewed, 3)];
    await until(() => sentTo('/book').length > 1, 'the second booking');
    const early = sentTo('/book').length;
    held.resolve(200);
    assert.deepEqual([taken, repeated, early], [Array(3).fill('accepted'), Array(3).fill('duplicate'), 2]);
    await counts('after', { completed: 2, skipped: 2 });
    assert.deepEqual(
      sentTo('/book').map(({ n }) => n),
      [1, 2, 3, 4],
    );
    await audit(schema.location);
  });

  it('keeps waits through an old instance’s start and a rollback, until no instance has their step', async () => {
    const flows = (isNew) =>
      tab(
        httpIn('/in', 'paid'),
        route('paid', isNew ? 'payment' : 'keep', { key: 'id', each: '$[*]' }),
        isNew
          ? [
              step('payment', 'keep', { wait: 'signal', signal: 'pay' }),
              httpIn('/pay', 'pay'),
              signal('pay', [], { value: 'id' }),
              node('alerts', 'dispatch-clarification', { to: 'alert', routes: ['paid'] }),
              post('alert', []),
            ]
          : [],
        keep('keep', 'ship'),
        post('ship', 'end'),
        result('end'),
      );
    const [first, second, last] = instances;
    await deployAll(flows(true));
    await last.post(
      '/in',
      Array.from({ length: 20 }, (_, id) => ({ id: `P${id}` })),
    );
    await counts('paid', { waiting: 20 });
    await first.deploy(flows(false));
    await restartWith(second, flows(false));
    for (let id = 0; id < 10; id++) await last.post('/pay', { id: `P${id}` });
    await counts('paid', { waiting: 10, completed: 10 });

    await first.api('PUT', 'routes/paid/automation', { on: false });
    await last.post('/pay', { id: 'P11' });
    await last.kill();
    await first.api('PUT', 'routes/paid/automation', { on: true });
    const { waitsFor } = await until(async () => [await routeAt(first, 'paid')].find((card) => card.waitsFor.length));
    assert.deepEqual(waitsFor, [{ name: 'payment', count: 1, cause: '“payment” is not deployed on every instance.' }]);
    assert.deepEqual(await casesOf('paid'), []);

    await until(async () => (await casesOf('paid')).length === 10, 'the cases', 50_000);
    assert.deepEqual([...new Set((await casesOf('paid')).map(({ error }) => error.code))], ['step-gone']);
    await last.launch();
    await until(() => sentTo('/alert').length === 10, 'the alerts of the node that only one instance has');
    const { id } = (await casesOf('paid')).find(({ key }) => key === 'P11');
    await first.api('POST', `cases/${id}/reprocess`, {});
    await until(() => sentTo('/ship').length === 11);
  }).timeout(150_000);

  it('leaves work that waits for a connection to the instances that have it, while there is one', async () => {
    const flows = (isNew) =>
      tab(
        httpIn('/in', 'invoices'),
        route('invoices', isNew ? 'new' : 'old', { each: '$[*]' }),
        isNew
          ? [
              node('new', 'dispatch-call', { connection: 'erp', path: '/new' }),
              { id: 'erp', type: 'dispatch-connection', url: target.url },
            ]
          : [post('old', 'end'), result('end')],
      );
    await deployAll(flows(true));
    await instances[0].api('PUT', 'connections/erp/automation', { on: false });
    await sleep(1000);
    await instances[0].post('/in', [{ id: 1 }, { id: 2 }, { id: 3 }]);
    await until(async () => (await instances[0].get('connections')).items[0].backlog === 3);
    await instances[1].deploy(flows(false));
    await instances[2].deploy(flows(false));
    await sleep(1000);
    assert.deepEqual(sentTo('/old'), []);
    await instances[0].deploy(flows(false));
    await counts('invoices', { completed: 3 });
  });

  it('deletes no key of a trigger that only another instance has', async () => {
    const sources = { '/shop': [{ id: 'S1' }, { id: 'S2' }], '/mall': [{ id: 'M1' }] };
    target.answer = (_, { url }) => ({ body: sources[url] ?? '' });
    const reader = (id) => [
      node(id, 'dispatch-trigger', { name: id, vanished: 'send', shrinkLimit: 100, wires: [[`read-${id}`], []] }),
      call(`read-${id}`, `${target.url}/${id}`, 'articles', { ret: 'obj' }),
    ];
    const flows = (...ids) =>
      tab(ids.flatMap(reader), route('articles', 'put', { key: 'id' }), post('put', 'end'), result('end'));
    async function run(instance, trigger) {
      const { body } = await instance.api('POST', 'routes/articles/runs', { type: 'full', trigger });
      return until(async () => [await instance.get(`runs/${body.id}`)].find(({ endedAt }) => endedAt));
    }
    await instances[0].deploy(flows('shop'));
    await instances[1].deploy(flows('shop', 'mall'));
    await run(instances[1], 'mall');
    assert.deepEqual((await run(instances[0], 'shop')).vanishedKeys, []);
    await instances[1].deploy(flows('shop'));
    assert.deepEqual((await run(instances[1], 'shop')).vanishedKeys, ['M1']);
  });
});
