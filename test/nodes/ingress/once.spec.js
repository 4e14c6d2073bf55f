// Nothing is booked twice, and nothing is dropped as a repeat that is none.
const assert = require('node:assert/strict');
const { setTimeout: sleep } = require('node:timers/promises');
const { dispatch, fn, fork, gather, httpIn, result, route, rule, split, tab } = require('../../support/flows/flows');
const { onEachStore } = require('../../support/node-red/on-each-store');
const { until } = require('../../support/wait');

const withKey = (to) => fn('a', 'msg.headers = { "idempotency-key": msg.dispatch.idempotencyKey }; return msg', to);

onEachStore('Once', (world) => {
  const { http, called, behindRoute, send, ended, openCase, reprocess } = world;
  const keysSent = () => new Set(world.target.calls.map(({ headers }) => headers['idempotency-key']));
  let children = 0;
  const childRoute = (properties) => route(`child${++children}`, 'end', properties);
  const payloadsOf = async (count) => (await ended(`child${children}`, count)).map(({ record }) => record.payload);

  describe('Reprocess keeps the idempotency key', () => {
    const answers = { 'a timeout': () => sleep(600, 201), 504: () => 504 };
    for (const [first, refusal, body] of [
      ['a timeout', 401, {}],
      [504, 409, {}],
      [504, 422, { payload: { n: 2 } }],
    ]) {
      it(`after ${first} and ${refusal}${body.payload ? ', also with an edit' : ''}`, async () => {
        world.target.answer = () => [answers[first], () => refusal, () => 200][world.target.calls.length - 1]();
        // A recorded write would get the late answer, or be asked about after the edit.
        const repeats = body.payload || first !== 504 ? { repeat: 'always' } : { effects: { b: 'repeatable' } };
        const id = await behindRoute([withKey('b'), http('b', '', 'end')], { timeout: 0.4, ...repeats });
        await send({ n: 1 });
        await reprocess(await openCase(id), body);
        assert.equal((await ended(id, 2))[1].status, 'completed');
        assert.deepEqual([world.target.calls.length, keysSent().size], [3, 1]);
      });
    }

    const flows = {
      'a call that succeeded': () => [withKey('b'), http('b', 201, 'c'), http('c', 422, 'end')],
      'a 504 in the branch beside a refusal': () => [withKey(['b', 'c']), http('b', 504, 'end'), http('c', 422, 'end')],
    };
    for (const [what, nodes] of Object.entries(flows)) {
      it(`after ${what}`, async () => {
        const id = await behindRoute(nodes(), { repeat: 'always' });
        await send({ n: 1 });
        await reprocess(await openCase(id));
        const [first, second] = await ended(id, 2);
        assert.deepEqual([called('b').length, second.idempotencyKey], [2, first.idempotencyKey]);
      });
    }
  });

  describe('Reprocess stores no line again', () => {
    const lines = [1, 2, 3].map((line) => ({ order: 7, line }));
    for (const [what, properties] of Object.entries({
      'without a key': {},
      'with a key': { key: 'line' },
      'with one key for all': { key: 'order' },
    })) {
      for (const edits of [false, true]) {
        it(`${what}${edits ? ', after an edit' : ''}`, async () => {
          world.target.answer = (body) => ({ status: body.line === 3 && !body.mended ? 422 : 200, body });
          const child = childRoute(properties);
          const id = await behindRoute([split('a', 'check'), http('check', '', child.id), child]);
          await send(lines);
          const item = await openCase(id);
          const mended = edits ? lines.with(2, { ...lines[2], mended: true }) : lines;
          world.target.answer = (body) => ({ body });
          await reprocess(item, edits ? { payload: mended } : {});
          assert.equal((await ended(id, 2))[1].status, 'completed');
          assert.deepEqual(new Set(await payloadsOf(3)), new Set(mended));
        });
      }
    }
  });

  describe('Reprocess of a failed hand-over gives the route beside it no second record', () => {
    let dispatches = 0;
    const flowsOf = (id, child, wires, status = 200) =>
      tab(
        httpIn('/in', id),
        dispatch(id, [rule('first', 'n', '1'), rule('second', 'n', '1')], wires, { match: 'all' }),
        http('a', status, 'end'),
        result('end'),
        child,
        route(`${child.id} beside`, 'end'),
      );

    /** Reprocesses the dispatch's case under each of the wirings in turn. */
    async function reprocessUnder(wirings, body) {
      const [id, child] = [`handing${++dispatches}`, childRoute({ key: 'n' })];
      const beside = [`${child.id} beside`];
      await world.red.deploy(flowsOf(id, child, [[child.id, 'a'], beside], 422));
      await send({ n: 1 });
      await ended(child.id);
      for (const wires of wirings(child.id)) {
        const item = await openCase(id);
        await world.red.deploy(flowsOf(id, child, [wires, beside]));
        await reprocess(item, body);
      }
      assert.equal((await ended(id, wirings(child.id).length + 1)).at(-1).status, 'completed');
      await ended(beside[0], 1);
      return child.id;
    }

    for (const [what, wirings] of Object.entries({
      'once its node is mended': (child) => [[child, 'a']],
      'once its node is unwired': (child) => [[child]],
      'after a case for an output without wires': (child) => [[], [child, 'a']],
    })) {
      it(what, async () => {
        await reprocessUnder(wirings);
        assert.deepEqual(await payloadsOf(1), [{ n: 1 }]);
      });
    }

    it('and asks where the record was edited', async () => {
      const child = await reprocessUnder((id) => [[id, 'a']], { payload: { n: 1, mended: true } });
      assert.equal((await openCase(child)).error.code, 'sent-before-edit');
    });
  });

  describe('a retry that fetches a shorter list stores what is left', () => {
    const LOOP = `msg.rest ??= msg.payload;
      if (msg.rest.length === 0) return [null, msg];
      msg.payload = msg.rest.shift();
      return [msg, null]`;
    const makers = {
      'a Split': (to) => [split('parts', to)],
      'a Split, and a timestamp after it': (to) => [
        split('parts', 'stamp'),
        fn('stamp', 'msg.payload.at = Math.random(); return msg', to),
      ],
      'a Function that returns a list': (to) => [
        fn('parts', 'return [msg.payload.map((payload) => ({ payload }))]', to),
      ],
      'a Function that sends from a loop': (to) => [
        fn('parts', 'for (const payload of msg.payload) node.send({ payload })', to),
      ],
      'a Split, and a Join into groups': (to) => [
        split('parts', 'group'),
        gather('group', 1, 'first'),
        fn('first', 'return { payload: msg.payload[0] }', to),
      ],
    };

    /** The first attempt fetches `first`, of which the last gets 503. The second fetches `second`. */
    async function fetchTwice(nodes, first, second) {
      world.target.answer = (body, { url }) => {
        const isRetry = called('a').length > 1;
        if (url.endsWith('?a')) return { body: isRetry ? second : first };
        return { status: !isRetry && body.id === first.at(-1).id ? 503 : 200, body };
      };
      const id = await behindRoute([http('a', '', 'parts', { ret: 'obj', method: 'GET' }), ...nodes]);
      await world.red.post('/in', { n: 1 }, { 'x-id': id });
      assert.equal((await ended(id))[0].status, 'completed');
    }
    const [a, b, c] = ['a', 'b', 'c'].map((id) => ({ id }));

    for (const [what, make] of Object.entries(makers)) {
      for (const second of [[c], [c, a]]) {
        it(`of ${what}, with ${second.length} left`, async () => {
          const child = childRoute({ deliveryId: 'header:x-id' });
          await fetchTwice([...make('b'), http('b', '', child.id), child], [a, b, c], second);
          assert.deepEqual((await payloadsOf(3)).map(({ id }) => id).sort(), ['a', 'b', 'c']);
        });
      }
    }

    it('of a loop', async () => {
      const child = childRoute();
      const loop = fn('parts', LOOP, [], { outputs: 2, wires: [['b'], ['end']] });
      await fetchTwice([loop, http('b', '', [child.id, 'parts']), child], [a, b, c], [c]);
      assert.deepEqual(await payloadsOf(3), [a, b, c]);
    });

    it('of the further route’s `each`', async () => {
      const child = childRoute({ each: '$[*]' });
      const failsOnce = fn('x', 'if (msg.dispatch.attempt === 1) throw new Error("once"); return msg', 'end');
      await fetchTwice([fork('parts', child.id, 'x'), failsOnce, child], [a, b], [c, b]);
      assert.deepEqual(await payloadsOf(3), [a, b, c]);
    });

    it('but asks about a part whose key it has stored with other content', async () => {
      const child = childRoute({ key: 'order' });
      const [created, paid] = ['created', 'paid'].map((id) => ({ order: 7, id }));
      await fetchTwice([split('parts', 'b'), http('b', '', child.id), child], [created, paid], [paid]);
      const item = await openCase(child.id);
      assert.match(item.cause, /a record with this key and other content/);
      await reprocess(item);
      assert.deepEqual(await payloadsOf(3), [created, paid, paid]);
    });
  });

  it('follows a message that is sent in a list with holes', async () => {
    const sparse = fn('a', 'const ports = []; ports[1] = msg; return ports', [], { outputs: 2, wires: [[], ['end']] });
    assert.equal((await world.through([sparse])).status, 'completed');
  });

  it('knows a part by its key where a Function stamps it anew in each attempt', async () => {
    const child = childRoute({ key: 'id' });
    const stamped = fn('a', 'return [msg.payload.map((id) => ({ payload: { id, at: Math.random() } }))]', 'b');
    const failsOnce = fn(
      'b',
      'if (msg.payload.id === 2 && msg.dispatch.attempt === 1) throw new Error("once"); return msg',
      child.id,
    );
    await world.through([stamped, failsOnce, child], [1, 2, 3]);
    assert.deepEqual(
      (await ended(child.id, 3)).map(({ key, status }) => key + status),
      ['1completed', '3completed', '2completed'],
    );
  });

  it('tells messages apart that differ only in a property beside the payload', async () => {
    const child = childRoute();
    const notify = fn(
      'a',
      'return [(msg.dispatch.attempt === 1 ? ["X", "Y"] : ["Z", "X", "Y"]).map((to) => ({ ...msg, to }))]',
      [child.id, 'x'],
    );
    await world.through([
      notify,
      fn('x', 'if (msg.dispatch.attempt === 1) throw new Error("once"); return msg', 'end'),
      child,
    ]);
    assert.deepEqual(
      (await ended(child.id, 3)).map(({ record }) => record.properties.to),
      ['X', 'Y', 'Z'],
    );
  });

  it('knows the keyed parts of a batch that a retry puts together differently', async () => {
    const child = childRoute({ key: 'id' });
    world.target.answer = () => (called('b').length === 1 ? 503 : 200);
    const nodes = [
      gather('a', 2, ['parts', 'b'], { timeout: 0.5 }),
      split('parts', child.id),
      http('b', '', 'end'),
      child,
    ];
    const id = await behindRoute(nodes, { retryDelay: 0.3 });
    await send({ id: 1 }, { id: 2 });
    await until(() => called('b').length === 1);
    await send({ id: 3 });
    await ended(id, 3);
    assert.ok(called('b')[1].some((each) => each.id === 3));
    assert.deepEqual(await payloadsOf(3), [{ id: 1 }, { id: 2 }, { id: 3 }]);
  });

  for (const [what, edit, properties] of [
    ['its content', { id: 1, status: 200 }, {}],
    ['its key', { id: 2, status: 200 }, { key: 'id' }],
  ]) {
    it(`asks before it sends a child again after an edit of ${what}`, async () => {
      const child = childRoute(properties);
      const id = await behindRoute([fork('a', child.id, 'b'), http('b', 'by-body/50', 'end'), child]);
      await send({ id: 1, status: 422 });
      await reprocess(await openCase(id), { payload: edit });
      assert.equal((await openCase(child.id)).error.code, 'sent-before-edit');
    });
  }

  describe('a delivery id', () => {
    const deliveryId = 'header:x-id';
    const post = async (body, id = 'one') => (await world.red.post('/in', body, { 'x-id': id })).body;
    const statusesOf = async (...bodies) => {
      const answers = [];
      for (const body of bodies) answers.push(await post(body));
      return answers.map(({ status, items }) => status ?? items.map((item) => item.status).join());
    };

    for (const key of ['id', '']) {
      it(`hides no other order, ${key ? 'with' : 'without'} a key`, async () => {
        const id = await behindRoute([http('a', 200, 'end')], { deliveryId, key });
        const statuses = await statusesOf({ id: 100, n: 1 }, { id: 101 }, { id: 101 }, '{"n": 1, "id": 100}');
        assert.deepEqual(statuses, ['accepted', 'clarification', 'duplicate', 'duplicate']);
        const item = await openCase(id);
        assert.match(item.cause, /A different record has come under the delivery id “one” before/);
        await reprocess(item);
        assert.equal((await post({ id: 101 })).status, 'duplicate');
        await ended(id, 6);
        assert.deepEqual(
          called('a').map((order) => order.id),
          [100, 101],
        );
      });
    }

    it('goes by the keys of a dispatch’s routes, whatever else a repeat has changed', async () => {
      const target = childRoute({ key: 'id' });
      await world.red.deploy(
        tab(httpIn('/in', 'd'), dispatch('d', [rule('all')], [[target.id]], { deliveryId }), target, result('end')),
      );
      assert.deepEqual(await statusesOf({ id: 100, sent: 1 }, { id: 100, sent: 2 }, { id: 101 }), [
        'accepted',
        'duplicate',
        'clarification',
      ]);
      assert.equal((await payloadsOf(1)).length, 1);
    });

    it('knows the items of a request in another order', async () => {
      await behindRoute([http('a', 200, 'end')], { deliveryId, each: 'items' });
      assert.deepEqual(await statusesOf({ items: ['a', 'b', 'c'] }, { items: ['c', 'd', 'a'] }), [
        'accepted,accepted,accepted',
        'duplicate,clarification,duplicate',
      ]);
    });

    it('tells the events of one key apart in a request that comes again with one more', async () => {
      await behindRoute([http('a', 200, 'end')], { deliveryId, each: 'items', key: 'id' });
      const events = (...names) => ({ items: names.map((name) => ({ id: 7, name })) });
      assert.deepEqual(await statusesOf(events('made', 'paid', 'paid'), events('shipped', 'made', 'paid', 'paid')), [
        'accepted,accepted,accepted',
        'clarification,duplicate,duplicate,duplicate',
      ]);
    });

    it('is shared by the messages that a Function makes of a request', async () => {
      const target = childRoute({ deliveryId, key: 'id' });
      const each = fn('f', 'return [msg.payload.map((payload) => ({ ...msg, payload }))]', target.id);
      await world.red.deploy(tab(httpIn('/in', 'f'), each, target, result('end')));
      for (const _ of [1, 2]) await post([{ id: 1, n: 1 }, { id: 1, n: 2 }, { id: 2 }]);
      assert.deepEqual(
        (await ended(target.id, 6)).map(({ reason }) => reason),
        [null, null, null, 'duplicate', 'duplicate', 'duplicate'],
      );
    });

    it('hides neither an invoice behind its order, nor a correction behind an invalid record', async () => {
      const [orders, invoices] = [childRoute({ key: 'id' }), childRoute({ key: 'id' })];
      const rules = ['order', 'invoice'].map((type) => rule(type, 'type', type));
      const d = dispatch('both', rules, [[orders.id], [invoices.id]], {
        deliveryId,
        schema: '{"required": ["total"]}',
      });
      await world.red.deploy(tab(httpIn('/in', 'both'), d, orders, invoices, result('end')));
      const order = { id: 1, type: 'order', total: 5 };
      assert.deepEqual(await statusesOf(order, { ...order, type: 'invoice' }), ['accepted', 'clarification']);
      await post({ ...order, total: undefined }, 'two');
      assert.equal((await post(order, 'two')).code, 'delivery-id-reused');
    });

    it('still knows a record that a clerk has edited', async () => {
      const id = await behindRoute([http('a', 'by-body', 'end')], { deliveryId });
      await post({ status: 422 });
      await reprocess(await openCase(id), { payload: { status: 200 } });
      assert.equal((await post({ status: 422 })).status, 'duplicate');
    });

    it('is none if it names nothing', async () => {
      await behindRoute([http('a', 200, 'end')], { deliveryId: 'event' });
      for (const event of [true, 'undefined', 'null', {}, '\u200b']) {
        assert.deepEqual(await statusesOf({ event }, { event }), ['accepted', 'accepted']);
      }
    });
  });
});
