// A Function is judged by what it does, however its code is written. DISPATCH_SEED picks other spellings.
const assert = require('node:assert/strict');
const fc = require('fast-check');
const { fn, fork, httpIn, node, result, route, split, step, tab } = require('../../support/flows/flows');
const { onEachNodeRed, outcomes } = require('../../support/flows/traced-flows');
const { until } = require('../../support/wait');

const SEED = Number(process.env.DISPATCH_SEED ?? 1);
const SPELLINGS = 12;

/** Code that does nothing, and looks as if it did. */
const NOISE = [
  '',
  '// if (msg.statusCode === 404) node.send(msg); node.done();\n',
  '/* for (const line of lines) node.send(line); setTimeout(() => node.error("x")) */',
  'void "*/*";',
  'void "/*"; void "http://x//";',
  'void `msg.statusCode, msg.dispatch.idempotencyKey, return [[`;',
  'if (false) Promise.resolve().then(() => node.send(msg));',
  'void { ...msg }; void RED.util.cloneMessage(msg); void JSON.stringify(msg);',
  'await null;',
];
const STATUS = [
  'const status = msg.statusCode;',
  'const { statusCode: status } = msg;',
  'const status = msg["status" + "Code"];',
  'const m = msg; const status = Reflect.get(m, "statusCode");',
  'const status = RED.util.getMessageProperty(msg, "statusCode");',
  'await new Promise((resolve) => setTimeout(resolve, 5)); const status = msg?.statusCode;',
];
/** Each sends `out`, which lists the messages of each port. */
const SEND = [
  'return out;',
  'node.send(out);',
  'node.send(out, false); return null;',
  'const { send } = node; send(out); node.done();',
  'setTimeout(() => node.send(out), 5);',
  'const later = setTimeout; later(() => { node["send"](out); node.done(); }, 5);',
  'Promise.resolve().then(() => 0).then(() => 0).then(() => setTimeout(() => node.send(out), 5));',
  'out.forEach((list, port) => [list].flat().forEach((each) => each && node.send([...Array(port).fill(null), each])));',
];
const LIST = [
  'const list = items.map((payload) => ({ payload }));',
  'const list = (items || []).map((payload) => ({ payload }));',
  'const list = []; for (const payload of items) list.push({ payload });',
  'const list = Array.from(items, function (payload) { return { payload }; });',
];

const spelled = (...parts) =>
  fc
    .tuple(...parts.flatMap((part) => [fc.constantFrom(...NOISE), fc.constantFrom(...[part].flat())]))
    .map((pieces) => pieces.join('\n'));

onEachNodeRed('A Function', (world) => {
  const { called, http, through } = world;
  const headers = [{ keyType: 'other', keyValue: 'key', valueType: 'msg', valueValue: 'dispatch.idempotencyKey' }];

  describe('has the same outcome in each spelling', () => {
    let count = 0;

    /**
     * Runs each spelling in a flow of its own, and returns what `summary` makes of each. `flow` names its nodes with
     * `id`, and gets the code and a way to make a call whose `path` the target reads.
     */
    async function inEachSpelling(arbitrary, flow, payload, summary) {
      const codes = await fc.sample(arbitrary, { seed: SEED, numRuns: SPELLINGS });
      const names = codes.map(() => `s${++count}`);
      const idIn = (name) => (own) => `${name}-${own}`;
      await world.red.deploy(
        tab(
          result('end'),
          names.flatMap((name, index) => [
            httpIn(`/${name}`, name),
            route(name, idIn(name)('a'), { attempts: 2 }),
            ...flow(idIn(name), codes[index]),
          ]),
        ),
      );
      await Promise.all(names.map((name) => world.red.post(`/${name}`, payload)));
      const found = [];
      for (const [index, name] of names.entries()) {
        const [operation] = await world.ended(name);
        found.push([await summary(operation, idIn(name)), codes[index]]);
      }
      return found;
    }
    const allAre = (found, expected) => found.forEach(([summary, code]) => assert.deepEqual(summary, expected, code));
    const two = (id, code, first, second) => fn(id, code, [], { outputs: 2, wires: [[first], [second]] });

    for (const [status, expected] of [
      [404, [['completed'], 1, 1]],
      [422, [['clarify'], 0, 0]],
      [503, [['retry', 'retry'], 0, 0]],
      [200, [['completed'], 0, 1]],
    ]) {
      it(`of one that creates on 404, after ${status}`, async () => {
        const code = spelled(STATUS, 'const out = status === 404 ? [msg, null] : [null, msg];', SEND);
        const flow = (id, text) => [
          http(id('a'), status, id('f')),
          two(id('f'), text, id('create'), id('next')),
          http(id('create'), 201, id('next')),
          http(id('next'), 200, 'end'),
        ];
        const summary = (operation, id) => [
          outcomes(operation),
          called(id('create')).length,
          called(id('next')).length,
        ];
        allAre(await inEachSpelling(code, flow, {}, summary), expected);
      });
    }

    it('of one that only logs the status, and of one that branches on something else', async () => {
      const summary = (operation, id) => [outcomes(operation), called(id('b'))];
      const logs = spelled(STATUS, 'node.trace(status); const out = [msg];', SEND);
      allAre(
        await inEachSpelling(
          logs,
          (id, text) => [http(id('a'), 422, id('f')), fn(id('f'), text, id('b')), http(id('b'), 200, 'end')],
          {},
          summary,
        ),
        [['clarify'], []],
      );
      const other = spelled('const out = msg.topic ? [null, msg] : [msg, null];', SEND);
      allAre(
        await inEachSpelling(
          other,
          (id, text) => [http(id('a'), 422, id('f')), two(id('f'), text, id('b'), 'end'), http(id('b'), 200, 'end')],
          {},
          summary,
        ),
        [['clarify'], []],
      );
    });

    for (const lists of [
      [
        [1, 2, 3],
        [1, 2, 3],
      ],
      [[1, 2, 3], [3]],
      [[1], [2, 1]],
      [[1], [1]],
    ]) {
      it(`of one that makes children of ${lists[0]}, and on the retry of ${lists[1]}`, async () => {
        world.target.answer = (_, { url }) => ({ body: lists[called(url.split('?')[1]).length - 1] });
        const code = spelled('const items = msg.payload;', LIST, 'const out = [list];', SEND);
        const flow = (id, text) => [
          http(id('a'), '', [id('f'), id('once')], { ret: 'obj', method: 'GET' }),
          fn(id('f'), text, id('child')),
          fn(id('once'), 'if (msg.dispatch.attempt === 1) throw new Error("once")'),
          route(id('child'), 'end'),
        ];
        const all = [...new Set(lists.flat())];
        const summary = async (_, id) =>
          (await world.ended(id('child'), all.length)).map(({ status, record }) => status + record.payload);
        allAre(
          await inEachSpelling(code, flow, {}, summary),
          all.map((item) => `completed${item}`),
        );
      });
    }

    it('of one that makes three calls of a list', async () => {
      const code = spelled('const items = msg.payload;', LIST, 'const out = [list];', SEND);
      const flow = (id, text) => [fn(id('a'), text, id('b')), http(id('b'), 'by-body', 'end', { headers })];
      const keysOf = (id) =>
        world.target.calls.filter(({ url }) => url.endsWith(`?${id('b')}`)).map((call) => call.headers.key);
      const summary = (operation, id) => [outcomes(operation), keysOf(id).length, new Set(keysOf(id)).size];
      allAre(await inEachSpelling(code, flow, [200, 503, 201], summary), [['retry', 'retry'], 4, 3]);
    });

    it('of one before a step, which keeps the idempotency key unless it has read it', async () => {
      const rules = [{ t: 'set', p: 'payload', pt: 'msg', to: '$uppercase(dispatch.idempotencyKey)', tot: 'jsonata' }];
      const flow = (id, text) => [
        node(id('a'), 'change', { rules, to: id('f') }),
        fn(id('f'), text.replaceAll('JSON.stringify(msg)', '0'), id('s')),
        step(id('s'), id('b')),
        http(id('b'), 200, 'end', { headers }),
      ];
      const keepsKey = (_, id) =>
        world.target.calls.some(
          ({ body, headers }) => body === called(id('b'))[0] && headers.key === body.toLowerCase(),
        );
      allAre(
        await inEachSpelling(spelled('node.trace(msg.dispatch.attempt); const out = [msg];', SEND), flow, {}, keepsKey),
        true,
      );
      const reads = [
        'node.trace(msg.dispatch.idempotencyKey);',
        'const { idempotencyKey } = msg["dis" + "patch"];',
        'msg.copy = { ...msg.dispatch };',
      ];
      allAre(await inEachSpelling(spelled(reads, 'const out = [msg];', SEND), flow, {}, keepsKey), false);
    });
  });

  const thrice = {
    timers: 'for (const n of [1, 2, 3]) setTimeout(() => node.send({ payload: n }), (n - 1) * 400)',
    'a chain of timers':
      'const send = (n) => { node.send({ payload: n }); if (n < 3) setTimeout(() => send(n + 1), 400); }; send(1)',
    'an interval':
      'let n = 0; const timer = setInterval(() => { node.send({ payload: ++n }); if (n === 3) clearInterval(timer); }, 300)',
  };
  for (const [kind, code] of Object.entries(thrice)) {
    it(`sends all of three messages from ${kind}, although a deploy comes after the first`, async () => {
      const nodes = [fn('a', code, 'b'), http('b', 200, 'end')];
      const id = await world.behindRoute(nodes);
      await world.send({});
      await until(() => called('b').length > 0);
      await world.red.deploy(tab(route(id, 'a'), result('end'), nodes));
      assert.equal((await world.ended(id))[0].status, 'completed');
      assert.deepEqual(called('b'), [1, 2, 3]);
    });
  }

  it('is retried where a deploy cuts its timers off', async () => {
    const code =
      'node.send({ payload: 1 }); setTimeout(() => node.send({ payload: 2 }), msg.dispatch.attempt === 1 ? 60000 : 0)';
    const nodes = [fn('a', code, 'b'), http('b', 200, 'end')];
    const id = await world.behindRoute(nodes);
    await world.send({});
    await until(() => called('b').length > 0);
    await world.red.deploy(tab(route(id, 'a'), result('end'), nodes));
    assert.deepEqual(
      [outcomes((await world.ended(id))[0]), called('b')],
      [
        ['unknown', 'completed'],
        [1, 2],
      ],
    );
  });

  it('has not succeeded late where a deploy cuts its timers off after the attempt has ended', async () => {
    const code = 'for (const delay of [10, 60000]) setTimeout(() => node.send({ payload: delay }), delay)';
    const nodes = [fn('a', code, 'b'), http('b', 200, 'end')];
    const settings = { timeout: 1, retryDelay: 600 };
    const id = await world.behindRoute(nodes, settings);
    await world.send({});
    const status = async () => (await world.operations(`route=${id}`))[0].status;
    await until(async () => (await status()) === 'retrying');
    await world.red.deploy(tab(route(id, 'a', settings), result('end'), nodes));
    await new Promise((resolve) => setTimeout(resolve, 500));
    assert.equal(await status(), 'retrying');
  });

  it('holds up no attempt with a timer that has other business', async () => {
    for (const timer of [
      'setTimeout(() => flow.set("token"), 3600e3)',
      'setInterval(() => 0, 50)',
      'clearTimeout(setTimeout(() => 0, 9000))',
    ])
      assert.deepEqual(outcomes(await through([fn('a', `${timer}; return msg`, 'end')], {}, { timeout: 5 })), [
        'completed',
      ]);
  });

  it('is waited for where it sends from a module’s callback', async () => {
    const libs = [{ var: 'timers', module: 'node:timers' }];
    const later = fn('f', 'timers.setTimeout(() => node.send(msg), msg.payload === 200 ? 0 : 300)', 'b', { libs });
    const { attemptLog } = await through([split('a', 'f'), later, http('b', 'by-body', 'end')], [200, 500]);
    assert.deepEqual(
      attemptLog.map(({ outcome, late }) => [outcome, late]),
      Array(2).fill(['retry', null]),
    );
  });

  it('shows a failed message to its code as it is', async () => {
    const show = fn('f', 'node.send([{ payload: JSON.parse(JSON.stringify({ ...msg })) }, null])', [], {
      outputs: 2,
      wires: [['clear'], []],
    });
    await through([
      http('a', 422, 'f'),
      show,
      fn('clear', 'return { payload: [Object.keys(msg), msg.payload], statusCode: 200 }', 'b'),
      http('b', 200, 'end'),
    ]);
    assert.doesNotMatch(JSON.stringify(called('b')), /witness/i);
    assert.equal(called('b')[0][1].statusCode, 422);
  });

  it('asks about a lone child that a retry makes of another item, but not about one of a reply with a new id', async () => {
    const childrenAfter = async (code, replies, count) => {
      world.target.calls.length = 0;
      world.target.answer = () => ({ body: replies[called('a').length - 1] });
      const child = `lone${count}`;
      await through([
        http('a', '', 'x', { ret: 'obj', method: 'GET' }),
        fork('x', 'f', 'once'),
        fn('f', code, child),
        fn('once', 'if (msg.dispatch.attempt === 1) throw new Error("once")'),
        route(child, 'end'),
      ]);
      return (await world.ended(child, count)).map(({ status, reason }) => reason ?? status);
    };
    assert.deepEqual(await childrenAfter('return [msg.payload.map((payload) => ({ payload }))]', [[1], [2]], 2), [
      'completed',
      'part-changed',
    ]);
    assert.deepEqual(await childrenAfter('return { payload: { erp: msg.payload.id } }', [{ id: 1 }, { id: 2 }], 1), [
      'completed',
    ]);
  });
});
