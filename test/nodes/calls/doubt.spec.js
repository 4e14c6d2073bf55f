// Situations in which it is easy to take one write for another, or a reply for more than it says.
const assert = require('node:assert/strict');
const { setTimeout: sleep } = require('node:timers/promises');
const { CUT, JSON_TYPE, LOST, withCalls } = require('../../support/flows/call-flows');
const { fn } = require('../../support/flows/flows');
const { until } = require('../../support/wait');
const { startTarget } = require('../../support/servers/target');

const ORDER = { id: 4711, amount: 10 };
/** The store remembers the checks of earlier tests. */
const checkOf = (test) => ({ check: `/find/a/{{id}}?test=${test}`, checkField: 'items[0].number' });
const json = (body) => ({ headers: JSON_TYPE, body });

withCalls('Writes in doubt', (world) => {
  it('ask whether it has arrived after a reply that cannot be read', async () => {
    world.script.a = [(book) => (book(), json('{"number":1,}'))];
    await world.deploy([world.callNode('a', 'b'), world.callNode('b')]);
    await world.send(ORDER);
    const item = await world.asks('reply-not-json');
    assert.deepEqual([item.call.node, item.writes[0].status], ['a', 'unclear']);
    await world.confirm(item);
    await world.completes();
    assert.deepEqual(world.booked(), ['a', 'b']);
  });

  for (const [name, nodeOf] of [
    ['a call', () => [world.callNode('a', 'end')]],
    // It would announce its body again with the GET, and not send it.
    [
      'HTTP Request',
      () => [
        fn('a', 'delete msg.payload; return msg;', 'post'),
        world.requestNode('post', 'end', { url: `${world.target.url}/a` }),
      ],
    ],
  ]) {
    it(`ask after ${name} has been redirected by 303, whatever the GET brings`, async () => {
      world.script.a = [(book) => (book(), { status: 303, headers: { location: '/orders/1' } })];
      world.script['orders/1'] = [503];
      await world.deploy(nodeOf());
      await world.send(ORDER);
      const item = await world.openCase(world.route);
      assert.equal((await world.red.get(`cases/${item.id}`)).writes[0].status, 'unclear', item.cause);
    });
  }

  it('do not take an earlier version for the one that the check looks for', async () => {
    world.script.a = [undefined, 503, undefined, LOST];
    await world.deploy([world.callNode('a', [], checkOf('versions'))]);
    await world.send(ORDER, { ...ORDER, amount: 20 }, { ...ORDER, amount: 30 });
    for (const booked of [1, 2]) {
      const item = await until(async () => {
        const found = await world.asks('outcome-unknown');
        return world.booked().length === booked && found;
      });
      assert.match(item.cause, /would also find/);
      await world.reprocess(item);
    }
    await world.reaches({ completed: 3 });
    assert.deepEqual(
      world.booked('a').map(({ amount }) => amount),
      [10, 20, 30],
    );
  });

  for (const [reply, checkField, isClear] of [
    [json({ total: 0 }), 'total', true],
    [json({ exists: 'false' }), 'exists', true],
    [json({ items: [], page: 1 }), '', false],
    [json({ exists: false }), '', false],
    [json({ items: [{ number: 1 }] }), 'items[0].nummer', false],
    [{ headers: { 'content-type': 'text/xml' }, body: '<?xml version="1.0"?><orders/>' }, '', false],
  ]) {
    it(`find nothing in the check’s reply ${JSON.stringify(reply.body)}`, async () => {
      world.script = { a: [500], find: [reply] };
      await world.deploy([world.callNode('a', [], { ...checkOf('empty'), checkField })], { attempts: 2 });
      await world.send(ORDER);
      if (isClear) await world.completes();
      else assert.match((await world.asks('attempts-exhausted')).cause, /does not show whether/);
      assert.deepEqual(world.booked(), isClear ? ['a'] : []);
    });
  }

  it('leave a lost write to its check, although its sibling is refused', async () => {
    world.script = { a: [LOST], b: [422] };
    await world.deploy([world.callNode('a', [], checkOf('sibling')), world.callNode('b')], {
      first: ['a', 'b'],
      connection: { timeout: 1 },
    });
    await world.send(ORDER);
    const item = await world.asks('target-refused');
    assert.equal(item.call, null);
    await world.reprocess(item);
    await world.completes();
    assert.deepEqual(world.booked().sort(), ['a', 'b']);
  });

  it('give a slow target time, and tell if it has booked twice after all', async () => {
    const later = Promise.withResolvers();
    world.script.a = [(book) => later.promise.then(book)];
    await world.deploy([world.callNode('a', [], checkOf('slow'))], { connection: { timeout: 0.25 } });
    await world.send(ORDER);
    await sleep(900);
    assert.equal(world.sentTo('a').length, 1);
    await world.completes();
    later.resolve();
    await world.reprocess(await world.asks('booked-twice'));
    await world.completes();
    assert.deepEqual(world.booked(), ['a', 'a']);
  });

  for (const [body, path, code] of [
    ['payload', '/order'],
    ['reply', '/order', 'request-changed'],
    ['payload', '/known', 'request-changed'],
  ]) {
    it(`recognise a write that a retry comes to by another way, with ${body} to ${path}`, async () => {
      world.script = { customer: [404, json({ known: true }), json({ known: true })], last: [503] };
      await world.deploy([
        world.callNode('a', [], { method: 'GET', path: '/customer', expect: [404], wires: [['known'], ['create']] }),
        world.callNode('known', 'last', { path, body }),
        world.callNode('create', 'new'),
        world.callNode('new', 'last', { path: '/order', body }),
        world.callNode('last'),
      ]);
      await world.send(ORDER);
      if (code) await world.confirm(await world.asks(code));
      await world.completes();
      assert.deepEqual(world.booked(), ['create', 'order', 'last']);
    });
  }

  it('ask after a 502, although the target has answered another order with 503', async () => {
    world.script.a = [503, (book) => (book(), 502)];
    await world.deploy([world.callNode('a')], { retryDelay: 600 });
    await world.send({ id: 1 });
    await world.reaches({ retrying: 1 });
    await world.send({ id: 2 });
    assert.equal((await world.asks('outcome-unknown')).key, '2');
  });

  it('ask after a 502 that follows a time in which the target could not be reached', async () => {
    const gone = await startTarget();
    await gone.close();
    await world.deploy([world.callNode('a')], { connection: { url: gone.url }, attempts: 100 });
    await world.send({ id: 1 });
    await until(async () => (await world.operations(`route=${world.route}`))[0].attempts > 1);
    const back = await startTarget(() => 502, Number(new URL(gone.url).port));
    try {
      await world.asks('outcome-unknown');
      assert.equal(back.calls.filter(({ url }) => url === '/a').length, 1);
    } finally {
      await back.close();
    }
  });

  for (const [how, code] of [
    ['at once', 'return [{ ...msg, payload: "debit" }, { ...msg, payload: "credit" }];'],
    ['one by one', 'node.send([{ ...msg, payload: "debit" }]);\nreturn [null, { ...msg, payload: "credit" }];'],
  ]) {
    it(`take no branch for another that posts to the same URL, if a node sends to both ${how}`, async () => {
      world.script.look = [503];
      const both = fn('a', code, []);
      await world.deploy([
        { ...both, outputs: 2, wires: [['look'], ['pause']] },
        world.callNode('look', 'debit', { method: 'GET' }),
        fn(
          'pause',
          'if (msg.dispatch?.attempt > 1) await new Promise((go) => setTimeout(go, 300));\nreturn msg;',
          'credit',
        ),
        world.callNode('debit', [], { path: '/post' }),
        world.callNode('credit', [], { path: '/post' }),
      ]);
      await world.send(ORDER);
      await world.completes();
      assert.deepEqual(world.booked('post').sort(), ['credit', 'debit']);
    });
  }

  it('ask about a part that has changed, although its sibling has not', async () => {
    world.script = { a: [9, 8].map((stock) => json([{ stock: 5 }, { stock }])), line: [undefined, CUT] };
    await world.deploy([
      world.callNode('a', 'b', { method: 'GET' }),
      fn('b', 'return [msg.reply.map((payload) => ({ payload }))];', 'line'),
      world.callNode('line'),
    ]);
    await world.send(ORDER);
    await world.confirm(await world.asks('outcome-unknown'));
    await world.asks('request-changed');
    assert.equal(world.booked('line').length, 2);
  });

  const COMPANY = { body: 'payload.id', headers: [{ name: 'X-Company', value: '{{amount}}' }] };
  for (const [what, nodes, shown] of [
    ['a header', () => [world.callNode('a', 'b', COMPANY)], /x-company: 20/],
    ['a PUT’s header', () => [world.callNode('a', 'b', { ...COMPANY, method: 'PUT' })], /x-company: 20/],
    ['a PUT’s path', () => [world.callNode('a', 'b', { method: 'PUT', path: '/a/{{amount}}' })], /a\/20/],
    [
      'HTTP Request’s header',
      () => [
        fn('a', 'msg.headers = { "X-Company": msg.payload.amount };\nmsg.payload = {};\nreturn msg;', 'post'),
        world.requestNode('post', 'b'),
      ],
      /x-company: 20/,
    ],
  ]) {
    it(`ask after an edit that has changed ${what}`, async () => {
      world.script.b = [422];
      await world.deploy([...nodes(), world.callNode('b')]);
      await world.send(ORDER);
      await world.reprocess(await world.asks('target-refused'), { payload: { ...ORDER, amount: 20 } });
      const { writes } = await world.asks('sent-before-edit');
      assert.match(JSON.stringify(writes[0].wanted), shown);
    });
  }

  it('ask nothing about an upload that an edit has not changed', async () => {
    world.script.b = [422];
    const upload = { body: 'payload.file', headers: [{ name: 'Content-Type', value: 'multipart/form-data' }] };
    const order = { ...ORDER, file: { name: 'Müller' } };
    await world.deploy([world.callNode('a', 'b', upload), world.callNode('b')]);
    await world.send(order);
    await world.reprocess(await world.asks('target-refused'), { payload: { ...order, amount: 20 } });
    await world.completes();
    assert.deepEqual(world.booked(), ['a', 'b']);
  });
});
