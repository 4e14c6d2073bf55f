// Each of an attempt's several messages has an idempotency key of its own, which is the same on every retry.
const assert = require('node:assert/strict');
const { fn, fork, gather, join, node, split, step } = require('../../support/flows/flows');
const { outcomes, tracedWorld } = require('../../support/flows/traced-flows');
const { until } = require('../../support/wait');

const headers = [{ keyType: 'other', keyValue: 'key', valueType: 'msg', valueValue: 'dispatch.idempotencyKey' }];
const WITH_KEY = 'msg.headers = { key: msg.dispatch.idempotencyKey }; return msg';
const LOOP =
  'msg.rest ??= msg.payload; if (!msg.rest.length) return [null, msg]; msg.payload = msg.rest.shift(); return [msg]';
const REVERSED = 'const list = msg.dispatch.attempt === 1 ? msg.payload : msg.payload.toReversed();';
const libs = [{ var: 'timers', module: 'node:timers/promises' }];
const lines = ['a', 'b', 'c', 'c', 'e'].map((sku) => ({ sku }));

describe('The idempotency key of a part', () => {
  const world = tracedWorld();
  const post = (id, to, properties) => world.http(id, '', to, { headers, ...properties });
  let booked;
  /** A target that honours keys. It books the third request, and answers it with 503. */
  function honourKeys(refuses = () => false) {
    booked = new Map();
    let count = 0;
    return (world.target.answer = (body, { headers: { key } }) => {
      if (refuses(body)) return 422;
      if (!booked.has(key)) booked.set(key, body);
      return ++count === 3 ? 503 : 200;
    });
  }
  const skus = () =>
    [...booked.values()]
      .flat()
      .map(({ sku }) => sku)
      .sort();

  const makers = {
    'a Split': () => [split('a', 'b'), post('b', 'end')],
    'a Split, with the header set after it': () => [
      split('a', 'k'),
      fn('k', WITH_KEY, 'b'),
      post('b', 'end', { headers: [] }),
    ],
    'a Split, with the header set before it': () => [
      fn('a', WITH_KEY, 's'),
      split('s', 'b'),
      post('b', 'end', { headers: [] }),
    ],
    'a Split, and a Function that makes a new message': () => [
      split('a', 'f'),
      fn('f', 'return { payload: { ...msg.payload, at: Math.random() } }', 'b'),
      post('b', 'end'),
    ],
    'a Split behind a step': () => [step('a', 's'), split('s', 'b'), post('b', 'end')],
    'a Split and groups': () => [
      split('a', 'g'),
      node('g', 'batch', { mode: 'count', count: 1, overlap: 0, to: 'j' }),
      join('j', 'b'),
      post('b', 'end'),
    ],
    'a Function that returns a list, and sets the header': () => [
      fn(
        'a',
        'return [msg.payload.map((payload) => ({ payload, headers: { key: msg.dispatch.idempotencyKey } }))]',
        'b',
      ),
      post('b', 'end', { headers: [] }),
    ],
    'a Function that puts the key into a longer header': () => [
      fn('a', 'msg.headers = { key: `"shop-${msg.dispatch.idempotencyKey}"` }; return msg', 's'),
      split('s', 'b'),
      post('b', 'end', { headers: [] }),
    ],
    'a Function that puts the key into each body': () => [
      fn(
        'a',
        'return [msg.payload.map((line) => ({ payload: { ...line, requestId: msg.dispatch.idempotencyKey } }))]',
        'b',
      ),
      post('b', 'end', { headers: [{ ...headers[0], valueValue: 'payload.requestId' }] }),
    ],
    'a Function that adds a time and a session after a call': () => [
      fn('a', 'msg.lines = msg.payload; msg.payload = []; return msg', 'login'),
      post('login', 'f'),
      fn(
        'f',
        'return [msg.lines.map((line) => ({ payload: { ...line, at: new Date() }, cookies: { id: `${Math.random()}` } }))]',
        'b',
      ),
      post('b', 'end'),
    ],
    'a Function that stamps each': () => [
      fn(
        'a',
        'for (const line of msg.payload) node.send({ payload: { ...line, at: new Date().toISOString(), id: Math.random() } })',
        'b',
      ),
      post('b', 'end'),
    ],
    'a Function’s timers': () => [
      fn('a', 'msg.payload.forEach((payload, n) => setTimeout(() => node.send({ payload }), 20 * n))', 'b'),
      post('b', 'end'),
    ],
    'timers in another order on the retry': () => [
      fn('a', `${REVERSED} list.forEach((payload, n) => setTimeout(() => node.send({ payload }), 20 * n))`, 'b'),
      post('b', 'end'),
    ],
    'callbacks in another order on the retry': () => [
      fn(
        'a',
        `${REVERSED} await Promise.all(list.map(async (payload, n) => node.send({ payload: await timers.setTimeout(20 * n, payload) })))`,
        'b',
        { libs },
      ),
      post('b', 'end'),
    ],
    'a loop': () => [fn('a', LOOP, [], { outputs: 2, wires: [['b'], ['end']] }), post('b', 'a')],
    'a loop that stamps each': () => [
      fn('a', LOOP.replace('msg.rest.shift()', '{ ...msg.rest.shift(), at: Math.random() }'), [], {
        outputs: 2,
        wires: [['b'], ['end']],
      }),
      post('b', 'a'),
    ],
    'a loop with a Switch': () => [
      fn('a', 'msg.rest ??= msg.payload; msg.payload = msg.rest.shift(); return msg', 'b'),
      post('b', 's'),
      node('s', 'switch', { property: 'rest', rules: [{ t: 'nempty' }, { t: 'else' }], wires: [['a'], ['end']] }),
    ],
  };
  for (const [kind, nodes] of Object.entries(makers)) {
    it(`books five lines once each, from ${kind}`, async () => {
      honourKeys();
      const operation = await world.through(nodes(), lines);
      assert.deepEqual([operation.status, outcomes(operation).includes('retry')], ['completed', true]);
      assert.deepEqual(skus(), ['a', 'b', 'c', 'c', 'e']);
    });
  }

  it('stays with its line in a list that a retry fetches shorter, or in another order', async () => {
    const answer = honourKeys();
    const lists = [lines, lines.slice(2).toReversed().concat({ sku: 'f' })];
    world.target.answer = (body, call) => (call.url.endsWith('?a') ? { body: lists.shift() } : answer(body, call));
    await world.through([world.http('a', '', 's', { ret: 'obj', method: 'GET' }), split('s', 'b'), post('b', 'end')]);
    assert.deepEqual(skus(), ['a', 'b', 'c', 'c', 'e', 'f']);
  });

  it('stays with its line when an edit removes another', async () => {
    honourKeys(({ sku }) => sku === 'b');
    const operation = await world.through(makers['a Split'](), lines);
    await world.red.api('POST', `cases/${operation.case}/reprocess`, { payload: lines.toSpliced(1, 1) });
    await until(async () => (await world.caseOf(operation)).status === 'resolved');
    assert.deepEqual(skus(), ['a', 'c', 'c', 'e']);
  });

  it('stays with the only line that is left of a Function’s list', async () => {
    honourKeys(({ sku }) => sku === 'b');
    const nodes = [fn('a', 'return [msg.payload.map((payload) => ({ payload }))]', 'b'), post('b', 'end')];
    const operation = await world.through(nodes, lines.slice(0, 2));
    await world.red.api('POST', `cases/${operation.case}/reprocess`, { payload: lines.slice(0, 1) });
    await until(async () => (await world.caseOf(operation)).status === 'resolved');
    assert.deepEqual(skus(), ['a']);
  });

  it('differs between branches that call, and a Debug node or a Join leaves it as it is', async () => {
    const keys = () => world.target.calls.splice(0).map(({ headers }) => headers.key);
    await world.through([fork('a', 'b', 'c'), post('b', 'end'), post('c', 'end')]);
    assert.equal(new Set(keys()).size, 2);
    const debug = node('debug', 'debug', { active: false, wires: [] });
    for (const nodes of [
      [fork('a', 'debug', 'b'), debug],
      [split('a', 'j'), join('j', 'b')],
      [fork('a', 'x', 'y'), fork('x', 'j'), fork('y', 'j'), gather('j', 2, 'b')],
    ]) {
      const { idempotencyKey } = await world.through([...nodes, post('b', 'end')], lines);
      assert.deepEqual(keys(), [idempotencyKey]);
    }
  });
});
