const assert = require('node:assert/strict');
const fs = require('node:fs');
const { fn, node, result, split } = require('../../support/flows/flows');
const { outcomes, tracedWorld } = require('../../support/flows/traced-flows');

describe('What an attempt makes of replies', () => {
  const world = tracedWorld();
  const { causeOf, http, through } = world;

  describe('Its calls', () => {
    it('are kept in order, with node, status, duration and reply', async () => {
      world.target.answer = async (_, { url }) => {
        if (url.endsWith('?a')) return { status: 201, body: { document: 'SO-88' } };
        await new Promise((resolve) => setTimeout(resolve, 50));
        return { status: 422, body: 'No' };
      };
      const [{ calls, path }] = (await through([http('a', '', 'f'), fn('f', 'return {}', 'b'), http('b', '', 'end')]))
        .attemptLog;
      assert.deepEqual(
        calls.map(({ node: { id }, status, reply, outcome }) => [id, status, reply, outcome]),
        [
          ['a', 201, '{"document":"SO-88"}', 'succeeded'],
          ['b', 422, 'No', 'failed'],
        ],
      );
      assert.ok(calls[1].duration >= 49);
      assert.deepEqual(path.slice(1), ['a', 'f', 'b', 'end']);
    });

    it('are bounded in number and size, and include a failed one beyond the bound', async () => {
      world.target.answer = (n) => ({ status: n === 70 ? 422 : 200, body: 'x'.repeat(10_000) });
      const parts = Array.from({ length: 80 }, (_, n) => n);
      const [{ calls, omittedCalls }] = (await through([split('a', 'b'), http('b', '', 'end')], parts)).attemptLog;
      assert.deepEqual([calls.length, omittedCalls, calls.at(-1).status], [51, 29, 422]);
      assert.ok(calls.every(({ reply }) => reply.length === 501));
    });

    it('include one that had no reply at the timeout', async () => {
      const [{ calls }] = (await through([http('a', '200/5000', 'end')], {}, { timeout: 1, attempts: 1 })).attemptLog;
      assert.deepEqual([calls[0].outcome, calls[0].status], ['unfinished', null]);
    });

    it('never bring a token into the store', async () => {
      world.target.answer = () => ({ body: { access_token: 'f00dfeedc0ffee', expires_in: 60 } });
      const [{ calls }] = (await through([http('a', '', 'end')])).attemptLog;
      assert.match(calls[0].reply, /expires_in/);
      for (const file of ['dispatch.sqlite', 'dispatch.sqlite-wal']) {
        assert.ok(!fs.readFileSync(`${world.red.userDir}/${file}`).includes('f00dfeedc0ffee'));
      }
    });
  });

  describe('Reply rules', () => {
    const when = (field, value, op = 'eq') => [[{ field, op, value }]];
    const ruled = (replyRules, properties) => [http('a', '', 'ruled', properties), result('ruled', { replyRules })];

    it('come before the status', async () => {
      world.target.answer = () => (world.target.calls.length === 1 ? 401 : 409);
      const rules = [
        { when: when('msg:statusCode', '401'), outcome: 'retry' },
        { when: when('msg:statusCode', 409), outcome: 'completed' },
      ];
      assert.deepEqual(outcomes(await through(ruled(rules))), ['retry', 'completed']);
    });

    it('mark the call whose reply they refuse as failed, and no other', async () => {
      world.target.answer = () => ({ body: { success: world.target.calls.length === 1 } });
      const replyRules = [{ when: when('success', 'false'), outcome: 'clarify' }];
      const operation = await through([http('a', '', 'b'), http('b', '', 'ruled'), result('ruled', { replyRules })]);
      assert.deepEqual(
        operation.attemptLog[0].calls.map(({ status, outcome }) => `${status} ${outcome}`),
        ['200 succeeded', '200 failed'],
      );
    });

    it('read JSON and XML, whether HTTP Request gives text, an object or bytes', async () => {
      const replies = [
        [{ errors: [{ text: 'No stock' }, { text: 'No price' }] }, 'errors[*].text'],
        ['<a:Reply xmlns:a="urn:a"><a:Error>No stock</a:Error><a:Error>No price</a:Error></a:Reply>', '//Error'],
      ];
      for (const [body, field] of replies) {
        world.target.answer = () => ({ body });
        for (const ret of ['txt', 'obj', 'bin']) {
          const operation = await through(
            ruled([{ when: when(field, undefined, 'exists'), outcome: 'failed', reason: field }], { ret }),
          );
          assert.deepEqual([operation.status, operation.reason], ['failed', 'No stock; No price']);
        }
      }
    });

    it('open a case for a reply that they cannot read, unless its status decides', async () => {
      const rules = [{ when: when('success', 'false'), outcome: 'clarify' }];
      world.target.answer = () => ({ body: '{"success": fal' });
      assert.match(await causeOf(await through(ruled(rules))), /cannot tell whether/);
      world.target.answer = () => ({ status: 503, body: '{"success": fal' });
      assert.deepEqual(outcomes(await through(ruled(rules))), ['retry', 'retry']);
    });

    it('lift no failure before the last call', async () => {
      const rules = [{ when: when('msg:statusCode', '200'), outcome: 'completed' }];
      const nodes = [
        fn('a', 'throw new Error("boom")', 'end'),
        node('c', 'catch', { to: 'alert' }),
        http('alert', 200, 'ruled'),
        result('ruled', { replyRules: rules }),
      ];
      assert.deepEqual(outcomes(await through(nodes)), ['retry', 'retry']);
    });

    it('that have a mistake open a case that names it', async () => {
      for (const rule of [{ when: when('$.a[', '1') }, { wen: when('a', '1') }]) {
        const operation = await through(ruled([{ ...rule, outcome: 'completed' }]));
        assert.equal((await world.caseOf(operation)).error.code, 'misconfigured');
      }
    });
  });
});
