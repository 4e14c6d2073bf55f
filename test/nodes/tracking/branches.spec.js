// What a Switch or a Function does with a failed message, and what lifts the failure.
const assert = require('node:assert/strict');
const {
  branch,
  call,
  dispatch,
  fn,
  fork,
  gather,
  join,
  node,
  result,
  route,
  split,
  step,
} = require('../../support/flows/flows');
const { onEachNodeRed, outcomes } = require('../../support/flows/traced-flows');
const { freePort } = require('../../support/node-red/node-red');
const { startTarget } = require('../../support/servers/target');
const { until } = require('../../support/wait');

const RETRIED = ['retry', 'retry'];
/** A Switch. Each of `cases` is a rule with the node that it leads to. */
const choose = (id, cases, properties) =>
  node(id, 'switch', {
    name: id,
    property: 'statusCode',
    checkall: 'false',
    rules: cases.map(([rule]) => ({ vt: 'num', ...rule })),
    wires: cases.map(([, to]) => [to].flat()),
    ...properties,
  });
const ELSE = { t: 'else' };
const twoWays = (id, code, first, second) => fn(id, code, [], { outputs: 2, wires: [[first].flat(), [second].flat()] });
const keep = (id, to) => fn(id, 'msg.order = msg.payload; return msg', to);

onEachNodeRed('A failed message', (world) => {
  const { called, causeOf, http, through } = world;
  let chat;
  before(async () => (chat = await startTarget()));
  beforeEach(() => (chat.calls.length = 0));
  after(() => chat.close());
  const alert = (to) => call('alert', chat.url, to);
  const ends = async (expected, ...given) => {
    const operation = await through(...given);
    assert.deepEqual(outcomes(operation), expected);
    return operation;
  };
  /** The node `a`, or another, gets these statuses in turn. */
  const answer = (statuses, id = 'a') =>
    (world.target.answer = (_, { url }) => (url.endsWith(`?${id}`) ? (statuses.shift() ?? 200) : 200));

  describe('in “update, and on 404 create”', () => {
    const forks = {
      'a Switch': (to) =>
        branch('s', 'statusCode', [
          [404, 'create'],
          ['else', to],
        ]),
      'a Switch with !=': (to) =>
        choose(
          's',
          [
            [{ t: 'neq', v: 404 }, to],
            [{ t: 'eq', v: 404 }, 'create'],
          ],
          { checkall: 'true' },
        ),
      'a Switch with JSONata': (to) =>
        choose(
          's',
          [
            [{ t: 'true' }, 'create'],
            [ELSE, to],
          ],
          { property: 'statusCode = 404', propertyType: 'jsonata' },
        ),
      'a Function': (to) => twoWays('s', 'return msg.statusCode === 404 ? [msg, null] : [null, msg]', 'create', to),
      'a dispatch that forwards': (to) =>
        dispatch(
          's',
          [
            { id: 'new', to: 'new', when: [[{ field: 'msg:statusCode', op: 'eq', value: '404' }]] },
            { id: 'rest', to: 'rest', when: [] },
          ],
          [['create'], [to]],
          { mode: 'forward' },
        ),
    };
    for (const [kind, make] of Object.entries(forks)) {
      const upsert = (status, properties) => [
        http('a', status, 's', { method: 'PUT', ...properties }),
        make('next'),
        http('create', 201, 'next'),
        http('next', 200, 'end'),
      ];

      it(`goes on only after 404, with ${kind}`, async () => {
        await ends(RETRIED, upsert(500));
        await ends(RETRIED, upsert('', { url: `http://127.0.0.1:${await freePort()}` }));
        assert.match(
          await causeOf(await ends(['clarify'], upsert(422))),
          /“s” sends this failure the same way as a success/,
        );
        assert.deepEqual([called('create'), called('next')], [[], []]);
        await ends(['completed'], upsert(404));
        assert.deepEqual([called('create').length, called('next').length], [1, 1]);
      });
    }

    it('reaches no step and no route after 500', async () => {
      for (const next of [step('next', 'end'), route('next', 'end')]) {
        const { children } = await ends(RETRIED, [
          http('a', 500, 's'),
          forks['a Switch']('next'),
          http('create', 201, 'next'),
          next,
        ]);
        assert.deepEqual(children, []);
      }
    });

    it('is retried if the create, or a node before it, fails for the time being', async () => {
      const update = [http('a', 404, 's'), branch('s', 'statusCode', [[404, 'b']])];
      await ends(RETRIED, [...update, http('b', 503, 'end')]);
      await ends(RETRIED, [...update, fn('b', 'throw new Error("boom")', 'create'), http('create', 201, 'end')]);
    });

    it('completes although a copy goes to a chat, or the create is a batch', async () => {
      const update = (to) => [http('a', 404, 's'), branch('s', 'statusCode', [[404, to]])];
      await ends(['completed'], [...update(['alert', 'create']), alert('end'), http('create', '201/60', 'end')]);
      const id = await world.behindRoute([...update('j'), gather('j', 3, 'create'), http('create', 201, 'end')], {
        each: '$[*]',
      });
      await world.send([1, 2, 3]);
      assert.deepEqual((await world.ended(id, 3)).map(outcomes), Array(3).fill(['completed']));
    });

    it('passes a step, and is lifted behind it only by the same system', async () => {
      const update = [http('a', 404, 's'), branch('s', 'statusCode', [[404, 'Checked']])];
      await ends(['completed', 'completed'], [...update, step('Checked', 'create'), http('create', 201, 'end')]);
      const told = await ends(['completed', 'clarify'], [...update, step('Checked', 'alert'), alert('end')]);
      assert.match(await causeOf(told), /status 404.* before the step “Checked”/);
      await ends(['clarify'], [...update, step('Checked', 'end')]);
    });

    it('completes where both calls share one node behind link calls', async () => {
      world.target.answer = (_, { url }) => (url.startsWith('/update') ? 404 : 200);
      const by = (id, path, to) => [
        fn(id, `msg.path = "${path}"; return msg`, `${id} call`),
        node(`${id} call`, 'link call', { links: ['in'], to }),
      ];
      await ends(
        ['completed'],
        [
          ...by('a', 'look', 'u'),
          ...by('u', 'update', 's'),
          branch('s', 'statusCode', [[404, 'c']]),
          ...by('c', 'create', 'end'),
          node('in', 'link in', { to: 'erp' }),
          http('erp', '{{path}}', 'back'),
          node('back', 'link out', { mode: 'return', wires: [] }),
        ],
      );
    });
  });

  describe('that is temporary', () => {
    const told = (rule, properties) => [
      http('a', 503, 's'),
      choose(
        's',
        [
          [{ t: 'eq', v: 200 }, 'end'],
          [rule, 'alert'],
        ],
        properties,
      ),
      alert('end'),
    ];

    it('goes on by a rule that names it, and its failure stands', async () => {
      for (const rule of [
        { t: 'eq', v: 503 },
        { t: 'gte', v: 500 },
        { t: 'gt', v: 299 },
        { t: 'btwn', v: 500, v2: 599, v2t: 'num' },
        { t: 'regex', v: '^[^2]', vt: 'str' },
        { t: 'jsonata_exp', v: 'statusCode >= 500', vt: 'jsonata' },
      ]) {
        chat.calls.length = 0;
        await ends(RETRIED, told(rule));
        assert.equal(chat.calls.length, 1, rule.t);
      }
    });

    it('does not go on by otherwise or !=, or through a Function', async () => {
      for (const rule of [ELSE, { t: 'neq', v: 200 }, { t: 'jsonata_exp', v: 'statusCode != 200', vt: 'jsonata' }])
        assert.match(await causeOf(await ends(RETRIED, told(rule))), /not by “otherwise” or !=/);
      const f = twoWays('f', 'return msg.statusCode >= 500 ? [msg] : [null, msg]', 'alert', 'end');
      assert.match(
        await causeOf(await ends(RETRIED, [http('a', 503, 'f'), f, alert('end')])),
        /a Function lets no temporary failure go on/,
      );
      assert.equal(chat.calls.length, 0);
    });
  });

  it('is not lifted by an alert to another system, whose cause says what to change', async () => {
    const told = (to) => [
      http('a', 422, 's'),
      branch('s', 'statusCode', [
        [200, 'end'],
        ['else', 'alert'],
      ]),
      alert(to),
    ];
    assert.match(
      await causeOf(await ends(['clarify'], told('end'))),
      /status 422\. “s” let the message go on, but no later call to the same system succeeded/,
    );
    await ends(['clarify'], told([]));
    await ends(['skipped'], [...told('skip'), result('skip', { outcome: 'skipped' })]);
    assert.equal(chat.calls.length, 3);
  });

  it('is not lifted by a call that a success leads to as well, unless the target has it already', async () => {
    const noted = (to) => [
      choose('s', [
        [{ t: 'gte', v: 400 }, 'note'],
        [ELSE, to],
      ]),
      fork('note', to),
      http('confirm', 200, 'end'),
    ];
    await ends(['clarify'], [http('a', 422, 's'), ...noted('confirm')]);
    await ends(['completed'], [http('a', 409, 's'), ...noted('confirm')]);
    await ends(['completed'], [http('a', 403, 's', { method: 'GET' }), ...noted('confirm')]);
    const lines = [split('a', 'b'), http('b', 'by-body', 's'), ...noted('j'), join('j', 'confirm')];
    await ends(['clarify'], lines, [200, 422, 200]);
    await ends(RETRIED, lines, [200, 503, 200]);
  });

  it('is not lifted by a sign-in, a deletion, or a look-up that shows nothing', async () => {
    const then = (status, method) => [
      http('a', status, 's'),
      branch('s', 'statusCode', [[status, 'b']]),
      http('b', '', 'end', { method }),
    ];
    world.target.answer = (_, { url }) => (url.endsWith('?b') ? { body: found } : parseInt(url.slice(1)));
    let found = { access_token: 'fresh' };
    await ends(['clarify'], then(401, 'POST'));
    found = { items: [{ id: 1 }] };
    await ends(['clarify'], then(422, 'DELETE'));
    await ends(['clarify'], then(422, 'GET'));
    await ends(['completed'], then(409, 'GET'));
    await ends(['completed'], then(504, 'GET'));
    found = { count: 0, items: [] };
    await ends(['clarify'], then(409, 'GET'));
    await ends(RETRIED, then(504, 'GET'), {}, { repeat: 'always' });
  });

  it('that its reply shows goes on through a Function as through a Switch', async () => {
    world.target.answer = (_, { url }) => (url.endsWith('?a') ? { body: { ok: false, error: 'unknown' } } : 200);
    const upsert = (node) => [http('a', '', 's', { ret: 'obj' }), node, http('create', 201, 'end')];
    await ends(['completed'], upsert(twoWays('s', 'return msg.payload.error ? [msg] : [null, msg]', 'create', 'end')));
    await ends(['clarify'], upsert(twoWays('s', 'return [msg]', 'create', 'end')));
  });

  it('is lifted by the branch alone after 404 to a GET, and after no other', async () => {
    const lookUp = (status, method) => [
      http('a', status, 's', { method }),
      branch('s', 'statusCode', [[status, 'end']]),
    ];
    await ends(['completed'], lookUp(404, 'GET'));
    await ends(['clarify'], lookUp(404, 'DELETE'));
    await ends(['clarify'], lookUp(403, 'GET'));
    // A write has failed, and the look for it finds nothing.
    await ends(RETRIED, [
      http('a', 500, 's'),
      branch('s', 'statusCode', [[500, 'look']]),
      http('look', 404, 't', { method: 'GET' }),
      branch('t', 'statusCode', [[404, 'end']]),
    ]);
  });

  it('does not act behind a Function with one output, or one that sends by all', async () => {
    const debug = node('debug', 'debug', { active: false, wires: [] });
    for (const f of [
      fn('f', 'node.log(msg.statusCode); return msg', 'b'),
      fn('f', 'return { payload: `failed with ${msg.statusCode}` }', 'b'),
      twoWays('f', 'return [msg, { payload: msg.statusCode }]', 'b', 'debug'),
      twoWays('f', 'node.send([msg]); node.send([null, { payload: msg.statusCode }])', 'b', 'debug'),
    ]) {
      const operation = await ends(['clarify'], [http('a', 422, 'f'), f, http('b', 200, 'end'), debug]);
      assert.match(await causeOf(operation), /“f” reads the status, but picks no output of its own/);
    }
    assert.deepEqual(called('b'), []);
  });

  it('takes only the outputs of a Switch that are meant for it, where several match', async () => {
    const s = choose(
      's',
      [
        [{ t: 'gte', v: 400 }, 'alert'],
        [{ t: 'nnull' }, 'b'],
      ],
      { checkall: 'true' },
    );
    await ends(['clarify'], [http('a', 422, 's'), s, alert([]), http('b', 200, 'end')]);
    assert.deepEqual([chat.calls.length, called('b')], [1, []]);
  });

  it('leaves a Switch’s sequences and previous value as they are', async () => {
    const repairing = branch(
      's',
      'statusCode',
      [
        [404, 'create'],
        ['else', 'end'],
      ],
      { repair: true },
    );
    await ends(
      ['completed'],
      [split('a', 'b'), http('b', 'by-body', 's'), repairing, http('create', 201, 'end')],
      [404, 200, 404],
    );
    assert.equal(called('create').length, 2);
    world.target.calls.length = 0;
    const seen = fn('seen', 'delete msg.statusCode; return msg', 'b');
    const changes = choose('s', [
      [{ t: 'neq', vt: 'prev' }, 'seen'],
      [ELSE, 'fine'],
    ]);
    const id = await world.behindRoute(
      [http('a', 409, 's'), changes, seen, http('b', 200, 'end'), result('fine', { outcome: 'completed' })],
      { concurrency: 1 },
    );
    await world.send({}, {}, {});
    await world.ended(id, 3);
    assert.equal(called('b').length, 1);
  });

  describe('in a retry loop of the flow’s own', () => {
    const COUNT = 'msg.payload = msg.order; return (msg.tries = (msg.tries ?? 0) + 1) < 3 ? [msg] : [null, msg]';
    const loops = {
      'a Switch': [
        choose('s', [
          [{ t: 'gte', v: 500 }, 'count'],
          [ELSE, 'end'],
        ]),
        twoWays('count', COUNT, 'b', 'alert'),
      ],
      'a Switch with otherwise': [
        choose('s', [
          [{ t: 'lt', v: 300 }, 'end'],
          [ELSE, 'count'],
        ]),
        twoWays('count', COUNT, 'b', 'alert'),
      ],
      'a Function': [
        twoWays('s', 'return msg.statusCode < 300 ? [msg] : [null, msg]', 'end', 'count'),
        twoWays('count', COUNT, 'b', 'alert'),
      ],
      'a Function that stamps each try': [
        twoWays('s', 'return msg.statusCode < 300 ? [msg] : [null, msg]', 'end', 'count'),
        twoWays('count', COUNT.replace('msg.order', '{ ...msg.order, at: Math.random() }'), 'b', 'alert'),
      ],
    };
    for (const [kind, nodes] of Object.entries(loops)) {
      it(`completes only if a try succeeds, with ${kind}`, async () => {
        const headers = [
          { keyType: 'other', keyValue: 'key', valueType: 'msg', valueValue: 'dispatch.idempotencyKey' },
        ];
        const flow = [keep('a', 'b'), http('b', '', 's', { headers }), ...nodes, alert('end')];
        answer([500, 500], 'b');
        const { idempotencyKey } = await ends(['completed'], flow);
        assert.deepEqual(
          world.target.calls.map(({ headers }) => headers.key),
          Array(3).fill(idempotencyKey),
        );
        answer(Array(6).fill(500), 'b');
        await ends(RETRIED, flow);
        assert.equal(called('b').length, 9);
      });
    }

    it('completes where a Catch node leads back to the call', async () => {
      world.target.answer = () => (world.target.calls.length === 1 ? Promise.reject(new Error('reset')) : 200);
      const nodes = [http('a', '', 'end', { senderr: true }), node('c', 'catch', { to: 'a' })];
      await ends(['completed'], nodes, {}, { effects: { a: 'repeatable' } });
      // Not even the flow's own loop repeats a write that may have arrived.
      world.target.calls.length = 0;
      assert.deepEqual([(await through(nodes)).reason, world.target.calls.length], ['outcome-unknown', 1]);
    });

    it('completes where a refused record is mended and sent again', async () => {
      answer([422]);
      await ends(
        ['completed'],
        [
          http('a', '', 's'),
          branch('s', 'statusCode', [
            [422, 'mend'],
            ['else', 'end'],
          ]),
          fn('mend', 'msg.payload = { n: 2 }; return msg', 'a'),
        ],
      );
    });
  });

  describe('in a loop over an order’s lines is not lifted by the next line', () => {
    const NEXT =
      'msg.rest ??= msg.payload; if (!msg.rest.length) return [null, msg]; msg.payload = msg.rest.shift(); return [msg]';

    it('where a Switch collects the errors', async () => {
      for (const first of ['b', 'look']) {
        const nodes = [
          twoWays('a', NEXT, first === 'b' ? 'b' : 'line', 'end'),
          fn('line', 'msg.line = msg.payload; return msg', 'look'),
          http('look', 200, 'back'),
          fn('back', 'msg.payload = msg.line; return msg', 'b'),
          http('b', 'by-body', 's'),
          branch('s', 'statusCode', [
            [200, 'a'],
            ['else', 'note'],
          ]),
          fork('note', 'a'),
        ];
        await ends(['clarify'], nodes, [422, 200]);
      }
    });

    it('where the Function notes each status', async () => {
      const nodes = [
        twoWays('a', `(msg.seen ??= []).push(msg.statusCode); ${NEXT}`, 'b', 'end'),
        http('b', 'by-body', 'a'),
      ];
      await ends(['clarify'], nodes, [422, 200, 201]);
      await ends(['clarify'], nodes, [200, 422, 201]);
    });
  });

  it('keeps a run from being in step', async () => {
    const trigger = node('t', 'dispatch-trigger', { wires: [['source'], []] });
    const source = fn('source', 'msg.payload = [{ id: 1 }, { id: 2 }]; return msg', 'rows');
    const upsert = [
      http('a', 500, 's'),
      branch('s', 'statusCode', [
        [404, 'create'],
        ['else', 'log'],
      ]),
      http('create', 201, 'log'),
      http('log', 200, 'end'),
    ];
    await world.red.deploy([
      { id: 'tab', type: 'tab' },
      trigger,
      source,
      route('rows', 'a', { key: 'id', attempts: 1 }),
      ...upsert,
      result('end'),
    ]);
    const { body } = await world.red.api('POST', 'routes/rows/runs', { type: 'full' });
    await world.ended('rows', 2);
    const run = await until(async () => {
      const found = await world.red.get(`runs/${body.id}`);
      return found.status === 'completed' && found;
    });
    assert.deepEqual([run.inStep, called('log')], [false, []]);
  });
});
