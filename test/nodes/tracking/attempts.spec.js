const assert = require('node:assert/strict');
const { call, fn, httpIn, join, node, result, route, split, tab } = require('../../support/flows/flows');
const { freePort } = require('../../support/node-red/node-red');
const { shareNodeRed } = require('../../support/node-red/shared-node-red');
const { until } = require('../../support/wait');

const FRESH = 'return { payload: msg.payload };';
const outcomes = ({ attemptLog }) => attemptLog.map(({ outcome }) => outcome);

describe('Following an attempt through a flow', () => {
  const world = shareNodeRed();
  let count = 0;

  /** Sends one message through a route whose first node is `a`, and answers its operation once it has ended. */
  async function through(nodes, payload = { n: 1 }, properties = {}) {
    const id = `route${++count}`;
    await world.red.deploy(
      tab(httpIn('/in', id), route(id, 'a', { attempts: 2, ...properties }), result('end'), nodes),
    );
    assert.equal((await world.red.post('/in', payload)).status, 202);
    return (await world.ended(id))[0];
  }

  describe('fails it, with no Catch node, when', () => {
    const faults = {
      'a Function throws': () => fn('a', 'throw new Error("boom")', 'end'),
      'a Function reports an error': () => fn('a', 'node.error("boom", msg)', 'end'),
      'a Function reports an error and sends the message on': () =>
        fn('a', 'node.error("boom", msg); return msg', 'end'),
      'a JSONata expression fails': () =>
        node('a', 'change', {
          rules: [{ t: 'set', p: 'payload', pt: 'msg', to: '$error("boom")', tot: 'jsonata' }],
          to: 'end',
        }),
      'a file is missing': () => node('a', 'file in', { filename: '/no/such/file', filenameType: 'str', to: 'end' }),
      'nobody listens at the target': async () => call('a', `http://127.0.0.1:${await freePort()}`, 'end'),
    };
    for (const [fault, make] of Object.entries(faults)) {
      it(fault, async () => {
        const operation = await through([await make()]);
        assert.equal(operation.status, 'clarification');
        assert.deepEqual(outcomes(operation), ['retry', 'retry']);
        assert.equal(operation.attemptLog[0].node.id, 'a');
      });
    }
  });

  it('times out where the message is dropped', async () => {
    const { attemptLog } = await through([fn('a', 'return null', 'end')], {}, { timeout: '0,05' });
    assert.equal(
      attemptLog[1].error.message,
      'No result came within 0.05 s. The message was last seen at “a”, and went no further.',
    );
  });

  it('lets the flow decide where a Catch node leads to a result node, and only there', async () => {
    const thrower = fn('a', 'throw new Error("boom")', 'end');
    const handled = await through([
      thrower,
      node('c', 'catch', { to: 'skip' }),
      result('skip', { outcome: 'skipped', reason: 'known' }),
    ]);
    assert.deepEqual([handled.status, handled.reason, handled.attempts], ['skipped', 'known', 1]);
    const logged = await through([thrower, node('c', 'catch', { to: 'log' }), route('log', 'end')]);
    assert.equal(logged.status, 'clarification');
    assert.equal(logged.children.length, 1);
  });

  it('keeps it through fresh objects, links to another tab, and nested subflows', async () => {
    const operation = await through([
      fn('a', FRESH, 'out'),
      node('out', 'link out', { mode: 'link', links: ['in'] }),
      { id: 'far', type: 'tab' },
      node('in', 'link in', { z: 'far', to: 'outer1' }),
      node('outer1', 'subflow:outer', { z: 'far', to: 'check' }),
      fn('check', 'if (msg.dispatch.attempt === 1) throw new Error("once"); return msg', 'farEnd', { z: 'far' }),
      result('farEnd', { z: 'far' }),
      {
        id: 'outer',
        type: 'subflow',
        name: 'o',
        in: [{ wires: [{ id: 'inner1' }] }],
        out: [{ wires: [{ id: 'inner1', port: 0 }] }],
      },
      node('inner1', 'subflow:inner', { z: 'outer' }),
      {
        id: 'inner',
        type: 'subflow',
        name: 'i',
        in: [{ wires: [{ id: 'f' }] }],
        out: [{ wires: [{ id: 'f', port: 0 }] }],
      },
      fn('f', FRESH, [], { z: 'inner' }),
    ]);
    assert.deepEqual(outcomes(operation), ['retry', 'completed']);
  });

  it('follows a node without an output through a Complete node', async () => {
    const nodes = [node('a', 'debug', { active: false }), node('done', 'complete', { scope: ['a'], to: 'end' })];
    assert.equal((await through(nodes)).status, 'completed');
  });

  it('retries 503, sends 422 to Clarification with the reply, and completes 201', async () => {
    world.target.answer = ({ status }) => ({ status, body: 'Customer unknown' });
    const nodes = [call('a', world.target.url, 'end')];
    const [busy, refused, booked] = [
      await through(nodes, { status: 503 }),
      await through(nodes, { status: 422 }),
      await through(nodes, { status: 201 }),
    ];
    assert.deepEqual([busy, refused, booked].map(outcomes), [['retry', 'retry'], ['clarify'], ['completed']]);
    const { cause, error } = await world.caseOf(refused);
    assert.equal(cause, 'The target refused the record with status 422. It said: Customer unknown');
    assert.deepEqual(error, { code: 'target-refused', class: 'target' });
  });

  it('tells what a JSON reply says, and keeps the whole of it', async () => {
    const body = { title: 'Invalid order', errors: [{ field: 'customer', message: 'Customer unknown' }] };
    world.target.answer = () => ({ status: 422, body });
    const { cause, reply } = await world.caseOf(await through([call('a', world.target.url, 'end')]));
    assert.match(cause, /It said: Invalid order: Customer unknown$/);
    assert.deepEqual(JSON.parse(reply.text), body);
  });

  it('honours Retry-After', async () => {
    world.target.answer = () =>
      world.target.calls.length === 1 ? { status: 429, headers: { 'retry-after': '1' } } : 200;
    const { attemptLog } = await through([call('a', world.target.url, 'end')]);
    assert.ok(Date.parse(attemptLog[1].startedAt) - Date.parse(attemptLog[0].endedAt) >= 1000);
  });

  describe('never takes a 500 for a success', () => {
    beforeEach(() => {
      world.target.answer = (body, { url }) => (url === '/' && body !== 1 && body !== 3 ? 500 : 200);
    });
    const ways = {
      'behind a Function that makes a fresh object': (url) => [call('a', url, 'f'), fn('f', FRESH, 'end')],
      'before a second call that succeeds': (url) => [call('a', url, 'b'), call('b', `${url}/ok`, 'end')],
      'before a further route': (url) => [call('a', url, 'next'), route('next', 'end')],
      'in the middle of a Split and Join': (url) => [split('a', 'b'), call('b', url, 'j'), join('j', 'end')],
      'in one part of a Split': (url) => [split('a', 'b'), call('b', url, 'end')],
    };
    for (const [way, make] of Object.entries(ways)) {
      it(way, async () => {
        const operation = await through(make(world.target.url), [1, 2, 3]);
        assert.deepEqual([operation.status, operation.children.length], ['clarification', 0]);
        assert.equal(operation.attemptLog[0].reply.status, 500);
      });
    }

    it('beside a branch to an audit route', async () => {
      const operation = await through([
        node('a', 'junction', { to: ['b', 'audit'] }),
        call('b', world.target.url, 'end'),
        route('audit', 'end'),
      ]);
      assert.deepEqual([operation.status, operation.children.length], ['clarification', 1]);
    });
  });

  it('accepts a status that the flow has looked at and dealt with', async () => {
    world.target.answer = (_, { url }) => (url === '/update' ? 404 : 201);
    const nodes = [
      call('a', `${world.target.url}/update`, 's'),
      node('s', 'switch', { property: 'statusCode', rules: [{ t: 'eq', v: '404', vt: 'num' }], to: 'clear' }),
      node('clear', 'change', { rules: [{ t: 'delete', p: 'statusCode', pt: 'msg' }], to: 'create' }),
      route('create', 'b'),
      call('b', `${world.target.url}/create`, 'end'),
    ];
    assert.equal((await through(nodes)).status, 'completed');
    assert.equal((await world.ended('create'))[0].status, 'completed');
  });

  describe('with a Split', () => {
    const KEEP_PARTS = 'return { payload: msg.payload, parts: msg.parts };';

    it('completes at a Join, also nested', async () => {
      const nodes = [split('a', 'b'), split('b', 'f'), fn('f', KEEP_PARTS, 'j'), join('j', 'k'), join('k', 'end')];
      assert.deepEqual(outcomes(await through(nodes, [[1, 2], [3]])), ['completed']);
    });

    it('completes without a Join only when every part has arrived', async () => {
      const all = await through([split('a', 'f'), fn('f', FRESH, 'end')], [1, 2, 3]);
      assert.deepEqual(outcomes(all), ['completed']);
      const hanging = fn('f', 'if (msg.payload === 2) await new Promise(() => {}); return { payload: 0 }', 'end');
      const some = await through([split('a', 'f'), hanging], [1, 2, 3], { timeout: 0.5, attempts: 1 });
      assert.match(some.attemptLog[0].error.message, /“f” had not finished with the message/);
    });

    it('names an empty list as the cause, and does not retry it', async () => {
      const { attemptLog } = await through([split('a', 'end')], [], { timeout: 0.2 });
      assert.deepEqual(
        attemptLog.map(({ error }) => error.code),
        ['nothing-to-split'],
      );
    });

    it('waits for every message that a Join makes', async () => {
      const lastFails = fn(
        'f',
        'if (msg.payload.includes(4)) { await new Promise((r) => setTimeout(r, 50)); throw new Error("late"); } return msg',
        'end',
      );
      const inTwos = join('j', 'f', { mode: 'custom', build: 'array', count: '2', useparts: false });
      assert.equal((await through([split('a', 'j'), inTwos, lastFails], [1, 2, 3, 4])).status, 'clarification');
    });

    it('makes one child of each part, however often the attempt is repeated', async () => {
      const secondFailsOnce = fn(
        'f',
        'if (msg.payload === 2 && msg.dispatch.attempt === 1) throw new Error("once"); return msg',
        'lines',
      );
      const operation = await through([split('a', 'f'), secondFailsOnce, route('lines', 'end')], [1, 2, 1]);
      assert.deepEqual(outcomes(operation), ['retry', 'completed']);
      assert.deepEqual(
        (await world.ended('lines', 3)).map(({ record }) => record.payload),
        [1, 1, 2],
      );
    });
  });

  const chosen = {
    completed: 'completed',
    skipped: 'skipped',
    retry: 'clarification',
    clarify: 'clarification',
    failed: 'failed',
  };
  for (const [outcome, status] of Object.entries(chosen)) {
    it(`ends as ${status} at a result node set to ${outcome}`, async () => {
      const operation = await through([result('a', { outcome, reason: 'Not today' })]);
      assert.deepEqual([operation.status, operation.attempts], [status, outcome === 'retry' ? 2 : 1]);
      if (status === 'clarification') assert.match((await world.caseOf(operation)).cause, /Not today$/);
      else if (status !== 'completed') assert.equal(operation.reason, 'Not today');
    });
  }

  it('starts no attempts until the route is wired to an end', async () => {
    const flows = (to) => tab(httpIn('/in', 'loose'), route('loose', 'f'), fn('f', 'return msg', to), result('end'));
    await world.red.deploy(flows([]));
    await world.red.post('/in', {});
    await until(() => world.red.log.includes('reaches no result node'));
    assert.deepEqual(
      (await world.operations('route=loose')).map(({ status, attempts }) => [status, attempts]),
      [['queued', 0]],
    );
    await world.red.deploy(flows('end'), 'nodes');
    assert.equal((await world.ended('loose'))[0].status, 'completed');
  });
});
