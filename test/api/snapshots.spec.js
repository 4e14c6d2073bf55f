const assert = require('node:assert/strict');
const fs = require('node:fs');
const { dispatch, fn, httpIn, result, route, rule, tab } = require('../support/flows/flows');
const { NodeRed } = require('../support/node-red/node-red');
const { until } = require('../support/wait');

const orders = rule('orders', 'type', '${ORDER_TYPE}');
const refunds = rule('refunds', 'type', 'refund');
const entry = httpIn('/shop', 'shop');
const flows = (rules, properties, func = 'return msg') =>
  tab(
    entry,
    dispatch(
      'shop',
      rules,
      rules.map(() => ['book']),
      properties,
    ),
    route('book', 'work'),
    fn('work', func, 'end'),
    result('end'),
  );

describe('Snapshots and drafts in Node-RED', () => {
  // The bcrypt hash of "secret".
  const password = '$2b$04$uBWyvpPGeoEVtztXjYShBOIhA5XaFyf82Y/DPNRhUf4xo49xSzd8u';
  const users = Object.entries({ ann: '*', bob: '*', clerk: ['dispatch.clarification.read'] });
  const adminAuth = {
    type: 'credentials',
    users: users.map(([username, permissions]) => ({ username, password, permissions })),
  };
  let red;
  const tokens = {};
  const actAs = async (user) => (red.token = tokens[user] ??= await red.signIn(user, 'secret'));
  const snapshots = async () => (await red.get('snapshots')).items;
  const texts = ({ changes }) => changes.map(({ text }) => text);

  before(async () => (red = await NodeRed.start({ settings: { adminAuth }, env: { ORDER_TYPE: 'order-from-env' } })));
  beforeEach(() => actAs('ann'));
  after(() => red?.stop());

  it('creates no store for flows without these nodes, nor for an editor that asks for its draft', async () => {
    await red.deploy(tab(fn('work', 'return msg')));
    assert.deepEqual((await red.get('draft')).nodes, []);
    assert.deepEqual(
      fs.readdirSync(red.userDir).filter((name) => name.includes('sqlite')),
      [],
    );
  });

  it('records who deployed what, without environment values, test messages or other nodes’ properties', async () => {
    await red.deploy(
      flows(
        [orders],
        { testMessage: 'private-test', credentials: { a: 'private-login' } },
        'return msg // private-code',
      ),
    );
    const [{ id, user, by, active }] = await snapshots();
    assert.deepEqual([id, user, by, active], [1, 'ann', 'deploy', true]);
    const detail = await red.get('snapshots/1');
    assert.deepEqual(detail.nodes.find((node) => node.id === 'shop').rules, [orders]);
    assert.doesNotMatch(JSON.stringify(detail), /private|from-env/);
    assert.equal((await red.api('GET', 'snapshots/99')).status, 404);
  });

  it('records none for a move, and names the right user after a refused deploy', async () => {
    await red.deploy(flows([orders], { x: 700 }), 'nodes');
    assert.equal((await snapshots()).length, 1);
    const stale = await red.admin('POST', 'flows', { rev: 'old', flows: [] }, { 'node-red-api-version': 'v2' });
    assert.equal(stale.status, 409);
    await actAs('bob');
    await red.admin('PUT', 'flow/tab', {
      id: 'tab',
      label: 'Test',
      nodes: flows([orders], { noMatch: 'skip' }).slice(1),
    });
    const newest = await until(async () => (await snapshots()).find(({ id }) => id === 2));
    assert.deepEqual([newest.user, texts(newest)], ['bob', ['If no rule matches changed from “review” to “skip”']]);
    const { body } = await red.api('GET', 'snapshots/1/changes?from=2', undefined, { 'accept-language': 'de' });
    assert.deepEqual(texts(body), ['Wenn keine Regel passt von „skip“ auf „review“ geändert']);
  });

  it('names the snapshot on attempts after a restart', async () => {
    await red.kill();
    await red.launch();
    delete tokens.ann;
    delete tokens.bob;
    await actAs('ann');
    await red.post('/shop', { type: 'order-from-env' });
    const { id } = await until(async () => (await red.get('operations?route=book&status=completed')).items[0]);
    assert.equal((await red.get(`operations/${id}`)).attemptLog[0].snapshot, 2);
    assert.equal((await snapshots()).length, 2);
  });

  it('keeps a draft for its user alone, until it is deployed or discarded', async () => {
    const save = (rules) => red.api('POST', 'draft', { flows: flows(rules, { noMatch: 'skip' }), nodes: ['shop'] });
    await save([orders, refunds]);
    assert.match(texts(await red.get('draft'))[0], /^Rule refunds added/);
    assert.equal((await red.post('/shop', { type: 'refund' })).body.status, 'skipped');
    await actAs('bob');
    assert.deepEqual((await red.get('draft')).nodes, []);
    await save([refunds]);
    await red.deploy(flows([orders, refunds], { noMatch: 'skip' }));
    await snapshots();
    assert.deepEqual((await red.get('draft')).overtaken, ['shop']);
    await red.api('POST', 'draft/discard', {});
    assert.deepEqual((await red.get('draft')).nodes, []);
    await red.deploy(flows([orders]));
    await actAs('ann');
    assert.deepEqual((await red.get('draft')).nodes, []);
  });

  it('keeps in a draft how a node was taken out', async () => {
    const whole = flows([orders]);
    const removalsOf = async (draft) => {
      await red.api('POST', 'draft', { flows: draft, nodes: ['book'], editor: 'page' });
      return (await red.get('draft')).removals.map(({ removed }) => removed);
    };
    const changing = (id, change) => whole.map((node) => (node.id === id ? { ...node, ...change } : node));
    assert.deepEqual(await removalsOf(whole.filter(({ id }) => id !== 'book')), ['deleted']);
    assert.deepEqual(await removalsOf(changing('book', { d: true })), ['disabled']);
    assert.deepEqual(await removalsOf(changing('tab', { disabled: true })), ['stopped']);
    assert.deepEqual(await removalsOf(whole), []);
  });

  it('refuses flows that are malformed', async () => {
    const { status, body } = await red.api('POST', 'draft/review', {
      flows: [{ id: 'a', type: 'dispatch', wires: 7 }],
    });
    assert.deepEqual([status, body.code], [400, 'bad-request']);
  });

  it('lets someone who reads cases see their outlook, and nothing of the configuration', async () => {
    await red.post('/shop', { type: 'refund' });
    await actAs('clerk');
    assert.equal((await red.get('cases/1/outlook')).changed, false);
    const calls = [
      'GET snapshots',
      'GET snapshots/1',
      'GET draft',
      'POST draft',
      'POST draft/review',
      'POST replay',
      'POST cases/1/proposal',
      'POST cases/1/outlook',
    ];
    for (const call of calls) assert.equal((await red.api(...call.split(' '))).status, 401, call);
  });
});
