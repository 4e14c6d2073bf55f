// Flows that deal with their failures, or only look odd, and must end as their designer means them to.
const assert = require('node:assert/strict');
const path = require('node:path');
const { branch, delay, fn, fork, gather, join, node, result, route, split } = require('../../support/flows/flows');
const { onEachNodeRed, outcomes } = require('../../support/flows/traced-flows');
const { freePort } = require('../../support/node-red/node-red');
const { until } = require('../../support/wait');

const numbers = (length) => Array.from({ length }, (_, n) => n);
const exec = (id, command, wires) => node(id, 'exec', { command, addpay: '', wires });
const sink = (id, type) => node(id, type, { wires: [] });

onEachNodeRed(
  'A sound flow',
  (world) => {
    const { called, causeOf, http, through } = world;
    const completes = async (...given) => {
      const operation = await through(...given);
      assert.deepEqual(outcomes(operation), ['completed']);
      return operation;
    };

    describe('completes where', () => {
      it('it refreshes a token behind a Switch on the status, and calls again', async () => {
        world.target.answer = (_, { url }) => (url.endsWith('?a') && called('token').length === 0 ? 401 : 200);
        await completes([
          http('a', '', 'log'),
          fn('log', 'node.trace(msg.statusCode); return msg', 's'),
          branch('s', 'statusCode', [
            [401, 'token'],
            ['else', 'end'],
          ]),
          http('token', '', 'a'),
        ]);
        assert.equal(called('a').length, 2);
      });

      it('a Function with two outputs branches on the status', async () => {
        const upsert = fn('f', 'return msg.statusCode === 404 ? [null, { payload: 1 }] : [msg]', [], {
          outputs: 2,
          wires: [['end'], ['b']],
        });
        await completes([
          http('a', 404, ['f', 'debug']),
          node('debug', 'debug', { wires: [] }),
          upsert,
          http('b', 201, 'end'),
        ]);
      });

      it('a Switch branches on a network error, or on a return code, and the branch clears it', async () => {
        const nobody = { url: `http://127.0.0.1:${await freePort()}` };
        const fallback = (p) => [
          node('c', 'change', { rules: [{ t: 'delete', p, pt: 'msg' }], to: 'b' }),
          http('b', 200, 'end'),
        ];
        await completes([
          http('a', '', 's', nobody),
          branch('s', 'statusCode', [['ECONNREFUSED', 'c']]),
          ...fallback('statusCode'),
        ]);
        await completes([exec('a', 'exit 1', [['s'], [], []]), branch('s', 'rc.code', [[1, 'c']]), ...fallback('rc')]);
      });

      it('a Switch branches on a return code, and the same program then succeeds', async () => {
        const again = exec('b', 'test 1 = 1', [['end'], [], []]);
        await completes([exec('a', 'test 1 = 2', [['s'], [], []]), branch('s', 'rc.code', [[1, 'b']]), again]);
        await completes([exec('a', 'test 1 = 2', [[], [], ['s']]), branch('s', 'payload.code', [[1, 'b']]), again]);
      });

      it('a node clears the status', async () => {
        await completes([
          http('a', 404, 'c'),
          node('c', 'change', { rules: [{ t: 'delete', p: 'statusCode', pt: 'msg' }], to: 'b' }),
          http('b', 200, 'end'),
        ]);
        await completes([http('a', 409, 'f'), fn('f', 'return { statusCode: 200 }', 'end')]);
      });

      it('a result node makes a side branch optional', async () => {
        await completes([
          fork('a', 'b', 'c'),
          http('b', 200, 'end'),
          http('c', '500/30', 'fine'),
          result('fine', { outcome: 'completed' }),
        ]);
      });

      it('a Switch drops some parts, also one that renumbers them for a Join', async () => {
        await completes([split('a', 's'), branch('s', 'payload', [[2, 'end']])], [1, 2, 3]);
        await completes(
          [split('a', 's'), branch('s', 'payload', [[2, 'j']], { repair: true }), join('j', 'end')],
          [1, 2, 2, 3],
        );
      });

      it('a rate limit drops the alert on a side branch', async () => {
        const limit = node('d', 'delay', {
          pauseType: 'rate',
          rate: 1,
          nbRateUnits: 1,
          rateUnits: 'minute',
          drop: true,
          to: 'alert',
        });
        const id = await world.behindRoute([fork('a', 'd', 'end'), limit, http('alert', 200)]);
        await world.send({}, {});
        assert.deepEqual((await world.ended(id, 2)).map(outcomes), [['completed'], ['completed']]);
        assert.equal(called('alert').length, 1);
      });

      it('a Function sends later, and only when it has', async () => {
        const later = fn('f', 'setTimeout(() => node.send({ payload: msg.payload }), msg.payload.wait)', 'b');
        await completes([split('a', 'f'), later, http('b', 200, 'end')], [{ wait: 0 }, { wait: 200 }]);
        assert.equal(called('b').length, 2);
        const beside = await through([fork('a', 'f', 'audit'), route('audit', 'end'), later, http('b', 500, 'end')], {
          wait: 100,
        });
        assert.deepEqual(outcomes(beside), ['retry', 'retry']);
      });

      it('a Function awaits a promise, and then sends only some parts', async () => {
        const code =
          'const keep = await Promise.resolve(msg.payload)\n  .then((n) => n === 1);\nif (keep) node.send(msg)';
        await completes([split('a', 'f'), fn('f', code, 'end')], [1, 2]);
      });

      it('a watchdog is called off, or a Batch keeps an overlap', async () => {
        const watchdog = node('t', 'trigger', { op1type: 'nul', op2: 'late', duration: 60, units: 's', to: 'late' });
        const nodes = [
          fork('a', 't', 'b'),
          watchdog,
          result('late', { outcome: 'clarify' }),
          http('b', 200, ['off', 'end']),
          fn('off', 'return { reset: true }', 't'),
        ];
        await completes(nodes);
        await completes(
          [split('a', 'w'), node('w', 'batch', { mode: 'count', count: 2, overlap: 1, to: 'j' }), join('j', 'end')],
          [1, 2, 3],
        );
      });

      it('branches meet in a Join before a route, in another order on the retry', async () => {
        const slowOnAttempt = (id, attempt) =>
          fn(
            id,
            `if (msg.dispatch.attempt === ${attempt}) await new Promise((r) => setTimeout(r, 40)); return msg`,
            'j',
          );
        const failsOnce = fn('f', 'if (msg.dispatch.attempt === 1) throw new Error("once")');
        const nodes = [
          fork('a', 'x', 'y', 'f'),
          slowOnAttempt('x', 1),
          slowOnAttempt('y', 2),
          failsOnce,
          gather('j', 2, 'joined', { timeout: 5 }),
          route('joined', 'end'),
        ];
        const operation = await through(nodes);
        assert.deepEqual([outcomes(operation), operation.children.length], [['retry', 'completed'], 1]);
      });

      it('a Function calls node.done() on only one of its paths', async () => {
        const code =
          'if (!msg.payload.wait) return msg; node.send(msg); setTimeout(() => { node.send(msg); node.done(); }, 100)';
        await completes([fn('a', code, 'b'), http('b', 200, 'end')], { wait: 1 });
        assert.equal(called('b').length, 2);
        await completes([fn('a', code, 'end')]);
      });
    });

    describe('with a link call', () => {
      const linkCall = (inner, timeout = 30) => [
        node('a', 'link call', { links: ['in'], timeout, to: 'b' }),
        http('b', 200, 'end'),
        node('in', 'link in', { to: 'inner' }),
        node('back', 'link out', { mode: 'return', wires: [] }),
        inner,
      ];

      it('goes on after the return, unless the called flow has failed', async () => {
        await completes(linkCall(http('inner', 200, 'back')));
        const { attemptLog } = await through(linkCall(http('inner', 422, 'back')));
        assert.match(attemptLog[0].error.message, /“inner” failed, so “b” was not run/);
        assert.equal(called('b').length, 1);
      });

      it('may end in the called flow, and is not troubled by the timeout of the call', async () => {
        const from = world.red.log.length;
        const { id } = await completes(linkCall(fork('inner', 'end'), 1));
        await until(() => world.red.log.includes('timeout', from));
        await world.send({});
        assert.equal((await world.red.get(`operations/${id}`)).status, 'completed');
      });
    });

    describe('with the nodes of other packages', () => {
      for (const type of ['old-style', 'old-style-fresh', 'ignores-done', 'done-on-error', 'mentions-done']) {
        it(`waits for ${type}, also beside a quicker branch`, async () => {
          const operation = await completes(
            [fork('a', 'x', 'end'), node('x', type, { to: 'b' }), http('b', 200, 'end')],
            { wait: 100 },
          );
          assert.deepEqual(
            operation.attemptLog[0].calls.map((call) => call.node.id),
            ['x', 'b'],
          );
        });
      }

      it('does not wait for one that never gives a sign', async () => {
        await completes(
          [
            fork('a', 'x', 'y', 'z', 'end'),
            sink('x', 'old-style-sink'),
            sink('y', 'ignores-done-sink'),
            node('z', 'old-style-sink'),
          ],
          {},
          { timeout: 6 },
        );
      });

      it('waits for one that is slow to call done', async () => {
        const operation = await through(
          [fork('a', 'x', 'end'), sink('x', 'calls-done-sink')],
          { fail: true, wait: 2500 },
          { attempts: 1 },
        );
        assert.deepEqual(outcomes(operation), ['retry']);
      });

      it('opens a case when one without an output or done later reports an error without the message', async () => {
        const casesOf = async (type, count) => {
          const id = await world.behindRoute([fork('a', 'x', 'end'), sink('x', type)], { each: '$[*]' });
          await world.send([false, true, false].map((fail) => ({ fail, wait: 200 })));
          await until(async () => (await world.operations(`route=${id}&status=clarification`)).length === count);
          return (await world.ended(id, 3)).map((operation) => operation.case !== null);
        };
        assert.deepEqual(await casesOf('fails-later-sink', 1), [false, true, false]);
        assert.deepEqual(await casesOf('fails-later-pooled', 3), [true, true, true]);
      });

      it('sees their failures on a side branch', async () => {
        for (const failing of [
          sink('x', 'calls-done-sink'),
          node('x', 'old-style'),
          node('x', 'done-on-error'),
          node('x', 'sets-error'),
        ]) {
          const operation = await through([fork('a', 'x', 'end'), failing], { fail: true, wait: 50 });
          assert.deepEqual(outcomes(operation), ['retry', 'retry'], failing.type);
        }
      });
    });

    describe('that drops messages', () => {
      it('opens a case at once after a Switch, while the others flow', async () => {
        const tenth = fn('a', 'msg.rest = msg.payload % 10; return msg', 's');
        const id = await world.behindRoute(
          [
            tenth,
            branch(
              's',
              'rest',
              [
                [0, []],
                ['else', 'end'],
              ],
              { name: 'Not every tenth' },
            ),
          ],
          { each: '$[*]' },
        );
        await world.send(numbers(200));
        const operations = await world.ended(id, 200);
        for (const { record, status } of operations)
          assert.equal(status, record.payload % 10 ? 'completed' : 'clarification');
        assert.match(await causeOf(operations[0]), /“Not every tenth” dropped a message/);
      });

      it('opens a case at once after a Filter', async () => {
        const id = await world.behindRoute([node('a', 'rbe', { to: 'end' })]);
        await world.send([1], [1]);
        assert.deepEqual((await world.ended(id, 2)).map(outcomes), [['completed'], ['clarify']]);
      });

      it('waits after a Function, but with no slot and as no sign of an outage', async () => {
        const id = await world.behindRoute([fn('a', 'return msg.payload < 30 ? null : msg', 'end')], {
          each: '$[*]',
          timeout: 6,
          attempts: 1,
          concurrency: 2,
        });
        await world.send(numbers(40));
        const operations = await world.ended(id, 40);
        const [dropped, passed] = [operations.slice(0, 30), operations.slice(30)];
        assert.ok(dropped.every(({ status, attempts }) => status === 'clarification' && attempts === 1));
        assert.ok(passed.every(({ status, updatedAt }) => status === 'completed' && updatedAt < dropped[0].updatedAt));
      });
    });

    describe('that joins several operations', () => {
      const keyed = fn('k', 'msg.headers = { "idempotency-key": msg.dispatch.idempotencyKey }; return msg', 'b');

      for (const concurrency of [100, 10]) {
        it(`delivers them in one call, with concurrency ${concurrency}`, async () => {
          const id = await world.behindRoute([gather('a', 100, 'b'), http('b', 200, 'end')], {
            each: '$[*]',
            concurrency,
          });
          await world.send(numbers(200));
          const operations = await world.ended(id, 200);
          assert.deepEqual(
            called('b').map(({ length }) => length),
            [100, 100],
          );
          for (const operation of operations)
            assert.deepEqual([outcomes(operation), operation.attemptLog[0].calls.length], [['completed'], 1]);
        });
      }

      it('retries them all, under a key that is the same only for the same batch', async () => {
        world.target.answer = () => (world.target.calls.length === 1 ? 503 : 200);
        const id = await world.behindRoute([gather('a', 3, 'k'), keyed, http('b', '', 'end')], { each: '$[*]' });
        await world.send(numbers(3));
        for (const operation of await world.ended(id, 3)) assert.deepEqual(outcomes(operation), ['retry', 'completed']);
        await world.send(numbers(3));
        const operations = await world.ended(id, 6);
        const [first, repeat, other] = world.target.calls.map(({ headers }) => headers['idempotency-key']);
        assert.equal(first, repeat);
        assert.equal(new Set([first, other, ...operations.map(({ idempotencyKey }) => idempotencyKey)]).size, 8);
      });

      it('delivers the good ones at once, where one has failed before the Join', async () => {
        const nodes = [http('a', 'by-body', 'j'), gather('j', 2, 'b'), http('b', 200, 'end')];
        const id = await world.behindRoute(nodes, { each: '$[*]' });
        await world.send([200, 422, 200]);
        assert.deepEqual(
          (await world.ended(id, 3)).map(({ status }) => status),
          ['completed', 'clarification', 'completed'],
        );
        assert.deepEqual([called('a').length, called('b').map(({ length }) => length)], [3, [2]]);
      });

      it('does not complete one that the Join leaves out', async () => {
        const id = await world.behindRoute(
          [gather('a', 2, 'b', { property: 'payload.ids[0]' }), http('b', 200, 'end')],
          { each: '$[*]' },
        );
        await world.send([{ ids: [7] }, {}, { ids: [8] }]);
        assert.deepEqual((await world.ended(id, 3)).map(outcomes), [['completed'], ['clarify'], ['completed']]);
      });

      it('does not complete one whose place in an object another has taken', async () => {
        const byTopic = gather('j', '', 'b', { build: 'object', key: 'topic', timeout: '0.2' });
        const id = await world.behindRoute(
          [fn('a', 'msg.topic = "same"; return msg', 'j'), byTopic, http('b', 200, 'end')],
          { each: '$[*]' },
        );
        await world.send([1, 2]);
        assert.deepEqual((await world.ended(id, 2)).map(outcomes), [['retry', 'completed'], ['completed']]);
        assert.deepEqual(called('b'), [{ same: 2 }, { same: 1 }]);
      });
    });

    it('lets a Catch node decide, although HTTP Request also sends its failed message on', async () => {
      const nobody = http('a', '', 'end', { url: `http://127.0.0.1:${await freePort()}` });
      const operation = await through([
        nobody,
        node('c', 'catch', { to: 'skip' }),
        result('skip', { outcome: 'skipped' }),
      ]);
      assert.deepEqual(outcomes(operation), ['skipped']);
    });

    it('lets a late success cancel a retry that is not due', async () => {
      const id = await world.behindRoute([delay('a', 300, 'b'), http('b', 200, 'end')], {
        timeout: 0.1,
        retryDelay: 60,
      });
      await world.send({});
      const [{ status, attemptLog }] = await world.ended(id);
      assert.deepEqual(
        [status, attemptLog.length, attemptLog[0].late.outcome, attemptLog[0].calls.length],
        ['completed', 1, 'completed', 1],
      );
    });
  },
  { settings: { nodesDir: path.join(__dirname, 'foreign-nodes') } },
);
