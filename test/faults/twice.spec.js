// A target that knows no idempotency key books nothing twice, through crashes and deploys.
const assert = require('node:assert/strict');
const { withCalls } = require('../support/flows/call-flows');
const { fn, node } = require('../support/flows/flows');
const { until } = require('../support/wait');

const orders = (count) => Array.from({ length: count }, (_, id) => ({ id }));
const PATHS = ['a', 'b', 'c'];

withCalls('Writes through crashes', (world) => {
  const counts = async () => (await world.card(world.route)).counts;
  const openCases = async () => (await world.red.get(`cases?route=${world.route}&status=open&limit=500`)).items;
  const keep = (id, to) => fn(id, 'msg.payload = msg.order ??= msg.payload; return msg;', to);

  /** Answers each question from the target's books, until all orders are completed. Returns how many there were. */
  async function answerUntilCompleted(total) {
    let asked = 0;
    await until(
      async () => {
        for (const item of await openCases()) {
          const hasArrived = item.call && world.booked(item.call.node).some(({ id }) => String(id) === item.key);
          asked += item.call ? 1 : 0;
          await (hasArrived ? world.confirm(item) : world.reprocess(item));
        }
        return (await counts()).completed === total;
      },
      'all orders to complete',
      50_000,
    );
    return asked;
  }

  for (const kind of ['callNode', 'requestNode']) {
    it(`book none of 600 calls twice (${kind})`, async () => {
      let count = 0;
      const flaky = (book) => {
        count += 1;
        if (count % 11 === 0) return 503;
        const answer = book();
        if (count % 37 === 0) throw new Error('The connection is cut');
        return answer;
      };
      for (const path of PATHS) world.script[path] = Array(1000).fill(flaky);
      const write = (id, to) => [
        keep(`to-${id}`, id),
        world[kind](id, to, { check: `/find/${id}/{{id}}`, checkField: 'items[0].number' }),
      ];
      await world.deploy([write('a', 'to-b'), write('b', 'to-c'), write('c', 'end')].flat(), {
        first: 'to-a',
        each: '$[*]',
        attempts: 8,
        connection: { timeout: 1 },
      });
      await world.send(orders(200));
      for (const booked of [100, 250, 400]) {
        await until(() => world.books.length >= booked);
        await world.crash();
      }
      const asked = await answerUntilCompleted(200);
      for (const path of PATHS)
        assert.deepEqual(
          world.booked(path).toSorted((a, b) => a.id - b.id),
          orders(200),
          path,
        );
      assert.equal(asked > 0, kind === 'requestNode');
    });

    it(`ask after a crash only about calls that had left or were about to (${kind})`, async () => {
      await world.deploy([world[kind]('a', 'end')], { each: '$[*]', concurrency: 5 });
      // The process dies at a moment when it has claimed far more than it has sent.
      world.script.a = [...Array(200), (book) => (world.red.process.kill('SIGKILL'), book())];
      await world.send(orders(400));
      await until(() => !world.red.running);
      await world.red.launch();
      await until(async () =>
        Object.entries(await counts()).every(
          ([status, count]) => !count || ['completed', 'clarification'].includes(status),
        ),
      );
      const { clarification } = await counts();
      assert.ok(clarification >= 1 && clarification <= 5, `${clarification} cases`);
      const repeated = (await world.operations(`route=${world.route}`)).filter(
        ({ status, attempts }) => status === 'completed' && attempts > 1,
      );
      for (const { id } of repeated.slice(0, 20))
        assert.notEqual((await world.red.get(`operations/${id}`)).attemptLog[0].outcome, 'unknown');
      await answerUntilCompleted(400);
      assert.equal(world.books.length, 400);
    });
  }

  it('make one POST with `attempts: 1`, at a crash or a deploy, also where the route repeats always', async () => {
    const hang = (book) => (book(), new Promise(() => undefined));
    world.script = { a: [hang, hang], b: [hang, hang] };
    await world.deploy(
      [node('both', 'junction', { to: ['a', 'b'] }), world.callNode('a'), world.requestNode('b', 'end')],
      { first: 'both', attempts: 1 },
    );
    await world.send({ id: 1 });
    await until(() => world.books.length === 2);
    await world.crash();
    await world.asks('outcome-unknown');

    const nodes = [world.requestNode('b', 'end')];
    const properties = { first: 'b', attempts: 1, repeat: 'always' };
    await world.deploy(nodes, properties);
    await world.send({ id: 2 });
    await until(() => world.books.length === 3);
    await world.redeploy(nodes, properties);
    assert.match((await world.asks('outcome-unknown')).cause, /only try was interrupted/);
    assert.equal(world.books.length, 3);
  });
});
