// A write that has succeeded, or whose outcome is unknown, is repeated only if that is safe or a person says so.
const assert = require('node:assert/strict');
const { setTimeout: sleep } = require('node:timers/promises');
const { CUT, JSON_TYPE, LOST, withCalls } = require('../../support/flows/call-flows');
const {
  branch,
  fn,
  fork,
  gather,
  httpIn,
  join,
  node,
  result,
  route,
  signal,
  split,
  step,
} = require('../../support/flows/flows');
const { until } = require('../../support/wait');

const ORDER = { id: 4711, amount: 24000, lines: [{ id: 'x' }, { id: 'y' }, { id: 'z' }] };
const toLines = (to) => [fn('a', 'msg.payload = msg.payload.lines; return msg;', 'split'), split('split', to)];
/** HTTP Request replaces the payload. */
const keep = (id, to) => fn(id, 'msg.payload = msg.order ??= msg.payload; return msg;', to);
const keysOf = (calls) => calls.map(({ headers }) => headers['idempotency-key']);

withCalls('Recorded writes', (world) => {
  for (const kind of ['callNode', 'requestNode']) {
    describe(`of ${kind === 'callNode' ? 'a call' : 'HTTP Request'}`, () => {
      const write = (...given) => world[kind](...given);
      const two = () => [keep('a', 'one'), write('one', 'b'), keep('b', 'two'), write('two', 'end')];

      it('are answered from the record in a retry, and after Reprocess from the start', async () => {
        world.script.two = [503, 422];
        await world.deploy(two());
        await world.send(ORDER);
        const item = await world.asks('target-refused');
        assert.deepEqual(
          item.writes.map(({ node: id, status }) => `${id} ${status}`),
          ['one succeeded', 'two failed'],
        );
        assert.equal(/earlier reply was used/.test(item.cause), kind === 'requestNode');
        await world.reprocess(item, { fromStart: true });
        const { attemptLog } = await world.completes();
        assert.deepEqual(world.booked(), ['one', 'two']);
        const [first, second] = attemptLog[0].calls;
        assert.deepEqual([first.recorded, second.recorded], [true, false]);
        assert.deepEqual(JSON.parse(first.request.body), ORDER);
        assert.match(first.reply, /"number":"N1"/);
      });

      it('are made anew for the nodes that a person names', async () => {
        world.script.two = [422];
        await world.deploy(two());
        await world.send(ORDER);
        const item = await world.asks('target-refused');
        assert.equal((await world.red.api('POST', `cases/${item.id}/reprocess`, { again: ['three'] })).status, 400);
        await world.reprocess(item, { again: ['one'] });
        await world.completes();
        assert.deepEqual(world.booked(), ['one', 'one', 'two']);
      });

      it('are each made once in branches and Splits', async () => {
        world.script = { line: [undefined, 503], other: [503] };
        await world.deploy(
          [
            fork('start', 'a', 'other', 'left', 'right'),
            toLines('line'),
            write('line', 'end'),
            write('other', 'end'),
            keep('left', 'both'),
            keep('right', 'both'),
            write('both', 'end'),
          ].flat(),
          { first: 'start' },
        );
        await world.send(ORDER);
        await world.completes();
        assert.deepEqual(world.booked().sort(), ['both', 'both', 'line', 'line', 'line', 'other']);
        assert.deepEqual(
          world
            .booked('line')
            .map(({ id }) => id)
            .sort(),
          ['x', 'y', 'z'],
        );
      });

      it('are each made once in a loop, also over equal items', async () => {
        world.script.line = [undefined, undefined, 503];
        const next =
          'msg.left ??= [...msg.payload.lines]; msg.payload = msg.left.shift(); return msg.payload ? [msg, null] : [null, msg];';
        await world.deploy([
          node('a', 'function', { func: next, outputs: 2, wires: [['line'], ['end']] }),
          write('line', 'a'),
        ]);
        await world.send({ id: 1, lines: [{ id: 'x' }, { id: 'x' }, { id: 'y' }, { id: 'x' }] });
        await world.completes();
        assert.deepEqual(
          world
            .booked('line')
            .map(({ id }) => id)
            .sort(),
          ['x', 'x', 'x', 'y'],
        );
      });

      it('are made in each round of a loop through a step', async () => {
        const count =
          'msg.round = (msg.round ?? 0) + 1; msg.payload = { id: 1 }; return msg.round <= 3 ? [msg, null] : [null, msg];';
        world.script.remind = [undefined, 503];
        await world.deploy([
          node('a', 'function', { func: count, outputs: 2, wires: [['remind'], ['end']] }),
          write('remind', 'pause'),
          step('pause', 'a'),
        ]);
        await world.send(ORDER);
        await world.completes();
        assert.equal(world.booked().length, 3);
      });

      it('ask a person when no answer came, and go on with the reply that is given', async () => {
        world.script.one = [CUT];
        const use = fn('b', 'msg.payload = { of: (msg.reply ?? msg.payload).number }; return msg;', 'two');
        await world.deploy([keep('a', 'one'), write('one', 'b'), use, write('two', 'end')]);
        await world.send(ORDER);
        const item = await world.asks('outcome-unknown');
        assert.deepEqual([item.call.node, item.call.name], ['one', 'one']);
        await world.confirm(item, { reply: { number: 'N1' } });
        await world.completes();
        assert.deepEqual(world.booked(), ['one', 'two']);
        assert.deepEqual(world.booked('two'), [{ of: 'N1' }]);
      });

      it('are sent again when the person says so', async () => {
        world.script.one = [504];
        await world.deploy(two());
        await world.send(ORDER);
        await world.reprocess(await world.asks('outcome-unknown'));
        await world.completes();
        assert.deepEqual(world.booked(), ['one', 'two']);
      });

      it('let a late answer resolve the case', async () => {
        const { promise, resolve } = Promise.withResolvers();
        world.script.one = [(book) => promise.then(book)];
        await world.deploy(two(), kind === 'callNode' ? { connection: { timeout: 0.1 } } : { timeout: 0.3 });
        await world.send(ORDER);
        const { id } = await world.asks('outcome-unknown');
        resolve();
        await world.completes();
        assert.deepEqual(world.booked(), ['one', 'two']);
        assert.deepEqual(
          (await world.red.get(`cases/${id}`)).trail.map(({ action }) => action),
          ['opened', 'answered', 'resolved'],
        );
      });

      it('are retried without a question if they never left', async () => {
        const nowhere = 'http://127.0.0.1:1';
        await world.deploy([write('a', 'end', { url: nowhere })], { connection: { url: nowhere } });
        await world.send(ORDER);
        assert.match((await world.asks('attempts-exhausted')).cause, /All 3 tries.*ECONNREFUSED/);
      });

      it('say after an edit that the target holds the earlier amount', async () => {
        const large = branch('large', 'order.amount', [
          [24000, 'approve'],
          ['else', 'end'],
        ]);
        await world.deploy([
          keep('a', 'one'),
          write('one', 'booked'),
          step('booked', 'large'),
          large,
          step('approve', 'end', { wait: 'approval' }),
        ]);
        await world.send(ORDER);
        await world.reprocess(await world.asks('approval'), { payload: { ...ORDER, amount: 240 } });
        const item = await world.asks('sent-before-edit');
        const [{ request, wanted }] = item.writes;
        assert.deepEqual(
          [request, wanted].map(({ body }) => JSON.parse(body).amount),
          [24000, 240],
        );
        await world.confirm(item);
        await world.completes();
        assert.deepEqual(world.booked('one'), [ORDER]);
      });

      it('send the edited request if the person wants it, and ask nothing about an unchanged one', async () => {
        world.script.two = [422];
        const only = fn(
          'a',
          'msg.order = msg.payload; msg.payload = { id: msg.order.id, at: new Date() }; return msg;',
          'head',
        );
        await world.deploy([
          only,
          write('head', 'c'),
          keep('c', 'one'),
          write('one', 'b'),
          keep('b', 'two'),
          write('two', 'end'),
        ]);
        await world.send(ORDER);
        await world.reprocess(await world.asks('target-refused'), { payload: { ...ORDER, amount: 240 } });
        const item = await world.asks('sent-before-edit');
        assert.equal(item.call.node, 'one');
        await world.reprocess(item);
        await world.completes();
        assert.deepEqual(world.booked(), ['head', 'one', 'one', 'two']);
      });

      it('tell of a line that an edit has changed or removed, and send one that it has added', async () => {
        world.script.line = [undefined, undefined, 422];
        await world.deploy([toLines('line'), write('line', 'end')].flat(), { concurrency: 1 });
        await world.send(ORDER);
        const refused = await world.asks('target-refused');
        const [first, second] = world.booked('line');
        await world.reprocess(refused, { payload: { ...ORDER, lines: [second] } });
        const item = await world.asks('sent-before-edit');
        assert.match(item.cause, /no longer sends/);
        assert.deepEqual(JSON.parse(item.writes.find(({ id }) => id === item.call.write).request.body), first);
        await world.reprocess(item, { payload: { ...ORDER, lines: [{ id: 'new' }, first, second] } });
        await world.completes();
        assert.deepEqual(world.booked('line'), [first, second, { id: 'new' }]);
      });

      it('keep a batch’s members out of later batches', async () => {
        world.script.two = [503];
        await world.deploy([gather('a', 3, 'one', { timeout: '0.3' }), write('one', 'two'), write('two', 'end')], {
          retryDelay: 0.1,
        });
        await world.send({ id: 1 }, { id: 2 }, { id: 3 });
        await until(() => world.sentTo('two').length > 0);
        await world.send({ id: 4 });
        await world.reaches({ completed: 4 });
        assert.deepEqual(
          world
            .booked('one')
            .flat()
            .map(({ id }) => id)
            .sort(),
          [1, 2, 3, 4],
        );
        // HTTP Request passes the reply on, which is the same for the whole batch.
        if (kind === 'requestNode')
          assert.equal(new Set(world.booked('two').map(({ number }) => number)).size, world.booked('two').length);
        else
          assert.deepEqual(
            world
              .booked('two')
              .flat()
              .map(({ id }) => id)
              .sort(),
            [1, 2, 3, 4],
          );
      });

      it('do so behind a Batch node too', async () => {
        world.script.two = [503];
        const batch = node('a', 'batch', { mode: 'count', count: 2, overlap: 0, to: 'join' });
        await world.deploy([batch, join('join', 'one'), write('one', 'two'), write('two', 'end')]);
        await world.send({ id: 1 }, { id: 2 });
        await world.reaches({ completed: 2 });
        assert.deepEqual(world.booked('one'), [[{ id: 1 }, { id: 2 }]]);
      });

      it('are not repeated in a flow that has been imported again', async () => {
        world.script.two = [422];
        await world.deploy(two());
        await world.send(ORDER);
        const item = await world.asks('target-refused');
        const like = (id, to) => ({ ...write(id, to), id: `${id}-copy` });
        await world.deploy([keep('a', 'one-copy'), like('one', 'b'), keep('b', 'two-copy'), like('two', 'end')]);
        await world.reprocess(item, { route: world.route });
        await world.completes();
        assert.deepEqual(world.booked(), ['one', 'two']);
      });

      describe('with idempotency keys', () => {
        const connection = { idempotencyHeader: 'Idempotency-Key' };
        const keyed = (id, to) =>
          fn(
            id,
            `msg.payload = msg.order ??= msg.payload; msg.headers = { 'idempotency-key': msg.dispatch.idempotencyKey }; return msg;`,
            to,
          );
        const flow = (hasStep) =>
          [
            keyed('a', 'one'),
            write('one', hasStep ? 'between' : 'b'),
            hasStep ? [step('between', 'b')] : [],
            keyed('b', 'two'),
            write('two', 'end'),
          ].flat();

        for (const hadStep of [false, true]) {
          it(`give each call its own, which stays when a step is ${hadStep ? 'deleted' : 'added'}`, async () => {
            world.script.two = [503];
            await world.deploy(flow(hadStep), { connection, attempts: 1 });
            await world.send(ORDER);
            const item = await world.asks('attempt-failed');
            await world.redeploy(flow(!hadStep), { connection });
            await world.reprocess(item, { fromStart: true });
            await world.completes();
            const [one, two, again] = keysOf(world.target.calls);
            assert.deepEqual([world.target.calls.length, one === two, again], [3, false, two]);
          });
        }

        it('give the calls of another route keys of their own', async () => {
          world.script.two = [503];
          const other = [
            route('other', 'c', { key: 'id' }),
            keyed('c', 'three'),
            write('three', 'between2'),
            step('between2', 'd', { name: 'between' }),
            keyed('d', 'four'),
            write('four', 'end'),
          ];
          await world.deploy([...flow(true), ...other], { connection, attempts: 1 });
          await world.send(ORDER);
          await world.reprocess(await world.asks('attempt-failed'), { route: 'other', fromStart: true });
          await until(() => world.booked('four').length > 0);
          assert.equal(new Set(keysOf(world.target.calls)).size, 4);
        });
      });
    });
  }

  describe('with a check', () => {
    // The store remembers the checks of earlier tests.
    let tests = 0;
    const checked = (to = []) =>
      world.callNode('a', to, { check: `/find/a/{{id}}?test=${++tests}`, checkField: 'items[0].number' });

    it('go on with the check’s reply if the write has arrived', async () => {
      world.script.a = [CUT];
      await world.deploy([checked('b'), world.callNode('b', [], { path: '/b?of={{msg:reply.items[0].number}}' })]);
      await world.send(ORDER);
      assert.equal((await world.completes()).writes[0].confirmedBy, 'check');
      assert.deepEqual([world.booked(), world.sentTo('b')[0].url], [['a', 'b'], '/b?of=N1']);
    });

    it('are sent again only once the timeout has passed', async () => {
      world.script.a = [LOST];
      await world.deploy([checked()], { connection: { timeout: 0.5 } });
      await world.send(ORDER);
      await world.completes();
      const [first, second] = world.sentTo('a');
      assert.ok(second.at - first.at > 400, `after ${second.at - first.at} ms`);
      assert.deepEqual(world.booked(), ['a']);
    });

    it('ask it after a 500, which the target may give after it has booked', async () => {
      world.script.a = [(book) => (book(), 500)];
      await world.deploy([checked()]);
      await world.send(ORDER);
      await world.completes();
      assert.deepEqual(world.booked(), ['a']);
    });

    for (const [what, answer] of [
      ['an error', 500],
      ['a sign-in page', { headers: { 'content-type': 'text/html' }, body: '<html>Sign in</html>' }],
      ['XML', { body: '<items/>' }],
    ]) {
      it(`ask a person in the end if it is answered with ${what}`, async () => {
        world.script = { a: [CUT], find: Array(5).fill(answer) };
        await world.deploy([checked()], { connection: { timeout: 0.1 } });
        await world.send(ORDER);
        assert.match((await world.asks('outcome-unknown')).cause, /check could not tell/);
        assert.deepEqual(world.booked(), ['a']);
      });
    }
  });

  it('are repeated under their key where the target honours one, and as a PUT', async () => {
    world.script = { a: [CUT], b: [CUT] };
    await world.deploy([world.callNode('a', 'b'), world.callNode('b', [], { method: 'PUT' })], {
      connection: { idempotencyHeader: 'idempotency-key' },
    });
    await world.send(ORDER);
    await world.completes();
    assert.deepEqual(world.booked(), ['a', 'a', 'b', 'b']);
    assert.equal(new Set(keysOf(world.target.calls)).size, 2);
  });

  it('send a changed PUT after an edit, without a question', async () => {
    world.script.b = [422];
    await world.deploy([world.callNode('a', 'b', { method: 'PUT' }), world.callNode('b')]);
    await world.send(ORDER);
    await world.reprocess(await world.asks('target-refused'), { payload: { ...ORDER, amount: 240 } });
    await world.completes();
    assert.deepEqual(
      world.booked('a').map(({ amount }) => amount),
      [24000, 240],
    );
  });

  it('ask nothing about a customer that a look-up now finds, unless the edit has changed it', async () => {
    const exists = world.callNode('a', [], {
      method: 'GET',
      path: '/customer',
      expect: [404],
      wires: [['order'], ['create']],
    });
    for (const [edit, isAsked] of [
      [{ amount: 240 }, false],
      [{ customer: { name: 'Meyer' } }, true],
      [{ customer: { name: 'Maier', vat: 'DE1' } }, true],
    ]) {
      world.script = { customer: [404, 200], order: [422] };
      await world.deploy([
        exists,
        world.callNode('create', 'order', { body: 'payload.customer' }),
        world.callNode('order'),
      ]);
      const order = { ...ORDER, customer: { name: 'Maier' } };
      await world.send(order);
      await world.reprocess(await world.asks('target-refused'), { payload: { ...order, ...edit } });
      await (isAsked ? world.asks('sent-before-edit') : world.completes());
    }
  });

  it('ask about parts that cannot be recognised, and do not send them twice', async () => {
    world.script.line = [undefined, 503];
    const random = fn('b', 'return [[1, 2].map((n) => ({ payload: { n, id: Math.random() } }))];', 'line');
    await world.deploy([world.callNode('a', 'b', { method: 'GET' }), random, world.callNode('line')]);
    await world.send(ORDER);
    // The second part has been sent meanwhile, and is not recognised either.
    for (const _ of [1, 2]) await world.confirm(await world.asks('request-changed'));
    await world.completes();
    assert.deepEqual(
      world
        .booked('line')
        .map(({ n }) => n)
        .sort(),
      [1, 2],
    );
  });

  it('do not count a reply that a later rule refuses', async () => {
    world.script.a = [{ headers: JSON_TYPE, body: { state: 'busy' } }];
    const replyRules = [{ when: [[{ field: 'state', op: 'eq', value: 'busy' }]], outcome: 'retry' }];
    await world.deploy([world.callNode('a', 'judged'), result('judged', { replyRules })]);
    await world.send({ ...ORDER, state: 'busy' });
    await world.completes();
    assert.deepEqual([world.sentTo('a').length, world.booked()], [2, ['a']]);
  });

  it('let the accepted records of a batch go on, and send only the refused one again', async () => {
    world.script.one = [
      (_, body) => ({
        headers: JSON_TYPE,
        body: { results: body.map(({ id }) => ({ status: id === 2 ? 422 : 201 })) },
      }),
      () => ({ headers: JSON_TYPE, body: { results: [{ status: 201 }] } }),
    ];
    await world.deploy([
      gather('a', 3, 'one', { timeout: '0.3' }),
      world.callNode('one', 'two', { eachResult: 'results' }),
      world.callNode('two'),
    ]);
    await world.send({ id: 1 }, { id: 2 }, { id: 3 });
    await world.reaches({ completed: 2, clarification: 1 });
    await world.reprocess(await world.asks('target-refused'));
    await world.reaches({ completed: 3 });
    assert.deepEqual(
      world.sentTo('one').map(({ body }) => body.length),
      [3, 1],
    );
    assert.deepEqual(
      world
        .booked('two')
        .flat()
        .map(({ id }) => id)
        .sort(),
      [1, 2, 3],
    );
  });

  it('leave HTTP Request’s sign-ins and look-ups alone, and all of them with `repeat: always`', async () => {
    const token = { headers: JSON_TYPE, body: { access_token: 'abc123def456', token_type: 'Bearer' } };
    const nodes = [
      world.requestNode('a', 'lookup'),
      world.requestNode('lookup', 'one'),
      world.requestNode('one', 'two'),
      world.requestNode('two', 'end'),
    ];
    for (const [properties, sent] of [
      [{ effects: { lookup: 'reads' } }, [2, 2, 1]],
      [{ repeat: 'always' }, [2, 2, 2]],
    ]) {
      world.target.calls.length = 0;
      world.script = { a: [token, token], two: [properties.repeat ? CUT : 503] };
      await world.deploy(nodes, properties);
      await world.send(ORDER);
      const { writes } = await world.completes();
      assert.deepEqual(
        ['a', 'lookup', 'one'].map((path) => world.sentTo(path).length),
        sent,
      );
      assert.deepEqual(
        writes.map(({ node: id }) => id),
        properties.repeat ? [] : ['one', 'two'],
      );
    }
  });

  it('are passed by in a bulk Reprocess over other causes, answered as a group, and never superseded', async () => {
    world.script.a = [CUT, CUT, 422];
    await world.deploy([world.callNode('a')], { order: 'latest', concurrency: 1 });
    await world.send({ id: 1 }, { id: 2 }, { id: 3 });
    await world.reaches({ clarification: 3 });
    await world.send({ id: 1, newer: true });
    async function inBulk(action, filter) {
      const { id } = await world.call('POST', `cases/${action}`, { filter: { route: world.route, ...filter } });
      const { done, passed } = await until(async () => {
        const bulk = await world.red.get(`bulks/${id}`);
        return bulk.status === 'completed' && bulk;
      });
      return { done, passed };
    }
    assert.deepEqual(await inBulk('reprocess'), { done: 1, passed: 2 });
    assert.deepEqual(await inBulk('reprocess'), { done: 0, passed: 2 });
    await world.reaches({ clarification: 2, completed: 1, queued: 1 });
    assert.deepEqual(await inBulk('confirm', { cause: (await world.asks('outcome-unknown')).group }), {
      done: 2,
      passed: 0,
    });
    await until(() => world.booked().length === 4);
    await sleep(50);
    assert.deepEqual(world.booked('a'), [{ id: 1 }, { id: 2 }, { id: 3 }, { id: 1, newer: true }]);
  });

  it('take the way of the first attempt where another call has replaced a failed one', async () => {
    world.script = { a: [404], last: [503] };
    const upsert = branch('found', 'statusCode', [
      [404, 'create'],
      ['else', 'last'],
    ]);
    await world.deploy([
      world.requestNode('a', 'found'),
      upsert,
      world.requestNode('create', 'last'),
      world.requestNode('last', 'end'),
    ]);
    await world.send(ORDER);
    await world.completes();
    assert.deepEqual(world.booked(), ['create', 'last']);
  });

  it('wait for a new signal after a write that is made anew', async () => {
    world.script.b = [422];
    const waits = step('paid', 'show', { wait: 'signal', signal: 'paid' });
    const show = fn('show', 'msg.payload = msg.signal; return msg;', 'b');
    await world.deploy([
      world.callNode('a', 'paid'),
      waits,
      show,
      world.callNode('b'),
      httpIn('/paid', 'hear'),
      signal('hear', [], { signal: 'paid', value: 'id' }),
    ]);
    await world.send({ id: world.route });
    await world.red.post('/paid', { id: world.route, n: 1 });
    await world.reprocess(await world.asks('target-refused'), { again: ['a'] });
    await world.reaches({ waiting: 1 });
    await world.red.post('/paid', { id: world.route, n: 2 });
    await world.completes();
    assert.deepEqual(
      world.booked('b').map(({ n }) => n),
      [2],
    );
  });

  it('send no mask in the place of a credential that a reply has repeated', async () => {
    world.script = { a: [{ headers: JSON_TYPE, body: { link: '/pay/connection-token-9' } }] };
    await world.deploy([world.callNode('a', 'b'), world.callNode('b', [], { body: 'reply' })], {
      connection: { auth: 'bearer', credentials: { secret: 'connection-token-9' } },
    });
    await world.send(ORDER);
    await world.asks('recorded-reply-masked');
    assert.deepEqual(world.sentTo('b'), []);
  });

  it('go with an erasure, also from the other records of a batch', async () => {
    await world.deploy([gather('a', 2, 'one'), world.callNode('one')]);
    world.script.one = [(_, body) => ({ headers: JSON_TYPE, body })];
    await world.send({ id: 'stays' }, { id: 'Erika' });
    const [stays] = await world.reaches({ completed: 2 });
    const shown = async () => JSON.stringify(await world.red.get(`operations/${stays.id}`));
    assert.match(await shown(), /Erika/);
    await world.call('POST', 'erase', { search: 'Erika' });
    assert.doesNotMatch(await shown(), /Erika/);
  });

  it('show no secret of the record, the connection or the reply', async () => {
    const echo = (_, body) => ({
      headers: JSON_TYPE,
      body: {
        said: `${body.password} and ${world.target.calls.at(-1).headers.authorization}`,
        apiKey: 'fresh-key-123',
      },
    });
    world.script = { a: [echo], b: [(...given) => ({ ...echo(...given), status: 422 })] };
    await world.deploy([world.callNode('a', 'b', { path: '/a?note={{password}}' }), world.callNode('b')], {
      connection: { auth: 'bearer', credentials: { secret: 'connection-token-9' } },
    });
    await world.send({ id: 'erase-me', password: 'hunter2hunter2' });
    const item = await world.asks('target-refused');
    const views = [
      item,
      await world.red.get(`operations/${item.operation}`),
      await world.red.get(`operations/${item.operation}/timeline`),
    ];
    assert.equal(world.sentTo('a')[0].headers.authorization, 'Bearer connection-token-9');
    assert.match(item.writes[0].reply.text, /said/);
    assert.doesNotMatch(JSON.stringify(views), /hunter2|connection-token|fresh-key/);
  });
});
