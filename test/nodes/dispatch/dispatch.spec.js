const assert = require('node:assert/strict');
const { call, dispatch, fn, httpIn, node, result, route, rule, tab } = require('../../support/flows/flows');
const { shareNodeRed } = require('../../support/node-red/shared-node-red');
const { until } = require('../../support/wait');

describe('The dispatch node', () => {
  const world = shareNodeRed();
  const post = async (body, headers) => (await world.red.post('/in', body, headers)).body;
  const ORDERS = [rule('orders', 'type', 'order')];
  const deploy = (rules, wires, properties, ...more) =>
    world.red.deploy(
      tab(
        httpIn('/in', 'd'),
        dispatch('d', rules, wires, properties),
        route('a', 'end'),
        route('b', 'end'),
        result('end'),
        ...more,
      ),
    );
  const reprocess = (operation) => world.red.api('POST', `cases/${operation.case}/reprocess`, {});
  const payloadsOf = async (id, count) => (await world.ended(id, count)).map(({ record }) => record.payload);

  it('takes a typed 12 for the number and the text, but not for 012', async () => {
    await deploy([rule('twelve', 'store', '12'), rule('rest')], [['a'], ['b']]);
    for (const store of [12, '12', '012']) await post({ store });
    assert.deepEqual(await payloadsOf('a', 2), [{ store: 12 }, { store: '12' }]);
    assert.deepEqual(await payloadsOf('b', 1), [{ store: '012' }]);
  });

  for (const [op, wires] of [
    ['empty', [['a'], ['b']]],
    ['notEmpty', [['b'], ['a']]],
  ]) {
    it(`counts null, absent and blank as empty, and 0 and false as values, with ${op}`, async () => {
      await deploy([{ id: 'r', to: 'r', when: [[{ field: 'vatId', op }]] }, rule('rest')], wires);
      for (const vatId of [null, undefined, '', 0, false]) await post({ vatId });
      assert.deepEqual(await payloadsOf('a', 3), [{ vatId: null }, {}, { vatId: '' }]);
      assert.deepEqual(await payloadsOf('b', 2), [{ vatId: 0 }, { vatId: false }]);
    });
  }

  it('stores one operation for each route behind junctions, links and subflow ports, and gives other nodes a copy', async () => {
    await deploy(
      [rule('orders', 'header:X-Topic', 'orders')],
      [['j', 'copy']],
      { deliveryId: 'id' },
      node('j', 'junction', { to: ['a', 'out', 'box1'] }),
      node('out', 'link out', { links: ['in'] }),
      node('in', 'link in', { to: ['a', 'b'] }),
      node('box1', 'subflow:box', { name: 'North' }),
      { id: 'box', type: 'subflow', name: 'box', in: [{ wires: [{ id: 'c' }] }], out: [] },
      route('c', 'boxEnd', { z: 'box', name: 'Orders' }),
      result('boxEnd', { z: 'box' }),
      call('copy', world.target.url),
    );
    const { operation } = await post({ id: 1 }, { 'x-topic': 'orders' });
    assert.deepEqual(await post({ id: 1 }, { 'x-topic': 'orders' }), { operation, status: 'duplicate' });
    await until(() => world.target.calls.length > 0);
    for (const id of ['a', 'b', 'box1-c']) {
      const [{ parent, rule: sentBy, status }] = await world.ended(id);
      assert.deepEqual([parent, sentBy, status], [operation, 'orders', 'completed']);
    }
    assert.deepEqual(world.target.booked(), [{ id: 1 }]);
    assert.equal((await world.ended('box1-c'))[0].routeName, 'North / Orders');
  });

  it('skips an unmatched message, or keeps it as a case that goes through the rules again', async () => {
    await deploy(ORDERS, [['a']], { noMatch: 'skip' });
    assert.equal((await post({ type: 'refund' })).status, 'skipped');
    await deploy(ORDERS, [['a']]);
    assert.equal((await post({ type: 'refund' })).status, 'clarification');
    const [skipped, unmatched] = await world.ended('d', 2);
    assert.equal(skipped.reason, 'condition');
    await deploy([...ORDERS, rule('refunds', 'type', 'refund')], [['a'], ['b']]);
    await reprocess(unmatched);
    assert.deepEqual(await payloadsOf('b', 1), [{ type: 'refund' }]);
    assert.equal((await world.caseOf(unmatched)).status, 'resolved');
  });

  const stuck = {
    'output-not-wired': [ORDERS, [[]]],
    misconfigured: [[rule('orders', '$.items[', 'x')], [['a']]],
    'unreadable-value': [[{ id: 'r', to: 'r', when: [[{ field: 'type', op: 'gt', value: '5' }]] }], [['a']]],
    'transform-failed': [[{ ...rule('r'), transforms: [{ target: 'root', source: 'nothing' }] }], [['a']]],
  };
  for (const [code, [rules, wires]] of Object.entries(stuck)) {
    it(`opens a case for ${code}, whatever noMatch says`, async () => {
      await deploy(rules, wires, { noMatch: 'skip' });
      const answer = await post({ type: 'order' });
      assert.deepEqual([answer.status, answer.code], ['clarification', code]);
    });
  }

  it('serves every matching output with match: all, each with its own transforms', async () => {
    const unwrap = { ...rule('inner'), transforms: [{ target: 'root', source: 'order' }] };
    await deploy([...ORDERS, rule('none', 'type', 'x'), unwrap], [['a'], [], ['b']], { match: 'all' });
    await post({ type: 'order', order: { n: 1 } });
    assert.deepEqual(await payloadsOf('a', 1), [{ type: 'order', order: { n: 1 } }]);
    assert.deepEqual(await payloadsOf('b', 1), [{ n: 1 }]);
  });

  describe('with nodes before a route', () => {
    it('stays open until that route has the message, and repeats the hand-over without doubling a direct target', async () => {
      const failsOnce = fn('f', 'if (msg.dispatch.attempt === 1) throw new Error("once"); return { payload: 2 }', 'b');
      await deploy(ORDERS, [['a', 'f']], {}, failsOnce);
      await post({ type: 'order' });
      const [operation] = await world.ended('d');
      assert.deepEqual([operation.status, operation.attempts], ['completed', 2]);
      assert.deepEqual(operation.children.map(({ route: id }) => id).sort(), ['a', 'b']);
      assert.deepEqual(await payloadsOf('b', 1), [2]);
    });

    it('opens a case where no route gets it in time, and resolves it if one still does', async () => {
      const gate = Promise.withResolvers();
      world.target.answer = () => gate.promise;
      await deploy(ORDERS, [['slow']], { timeout: 0.05 }, call('slow', world.target.url, 'b', { method: 'GET' }));
      await post({ type: 'order' });
      const [operation] = await world.ended('d');
      assert.equal((await world.caseOf(operation)).error.code, 'hand-over-timeout');
      gate.resolve(200);
      await until(async () => (await world.caseOf(operation)).status === 'resolved');
    });
  });

  it('forwards like a Switch, leaves the caller to the flow, and stores only what matches nothing', async () => {
    await world.red.deploy(
      tab(
        httpIn('/in', ['d']),
        dispatch('d', ORDERS, [['out']], { mode: 'forward' }),
        node('out', 'http response'),
        httpIn('/quiet', ['d', 'out']),
      ),
    );
    assert.deepEqual(await post({ type: 'order' }), { type: 'order' });
    await world.red.post('/quiet', { type: 'refund' });
    assert.deepEqual(await payloadsOf('d', 1), [{ type: 'refund' }]);
  });
});
