const assert = require('node:assert/strict');
const { setTimeout: sleep } = require('node:timers/promises');
const { numbered } = require('../../support/flows/connection-flows');
const { httpIn, node, route, tab } = require('../../support/flows/flows');
const { routeAt, startInstances, stopInstances } = require('../../support/node-red/instances');
const { startTarget } = require('../../support/servers/target');
const { emptySchema } = require('../../support/store/postgres');
const { until } = require('../../support/wait');

describe('A connection on two instances', () => {
  let schema, target, instances;
  /** Each instance has a route of its own, so neither can do the other's work. */
  const flowsOf = (id) =>
    tab(
      httpIn('/in', id),
      route(id, 'post', { each: '$[*]' }),
      node('post', 'dispatch-call', { connection: 'erp', path: `/${id}` }),
      { id: 'erp', type: 'dispatch-connection', url: target.url, concurrency: 3 },
    );
  const completed = (count) =>
    until(async () =>
      (await Promise.all(['a', 'b'].map((id) => routeAt(instances[0], id)))).every(
        ({ counts }) => counts.completed === count,
      ),
    );
  const send = (count) => Promise.all(instances.map((instance) => instance.post('/in', numbered(count))));

  before(async function () {
    schema = await emptySchema(this);
    target = await startTarget();
    instances = await startInstances(schema.location, ['a', 'b'].map(flowsOf));
  });
  after(async () => {
    await stopInstances(instances);
    target?.close();
    await schema?.remove();
  });

  it('has one concurrency, of which each gets a part', async () => {
    let [open, most] = [0, 0];
    target.answer = async () => {
      most = Math.max(most, ++open);
      await sleep(40);
      open -= 1;
      return 200;
    };
    await send(80);
    await completed(80);
    assert.equal(most, 3);
    assert.equal(new Set(target.calls.slice(0, 80).map(({ url }) => url)).size, 2);
  });

  it('has one pause', async () => {
    await instances[0].api('PUT', 'connections/erp/automation', { on: false });
    await sleep(1000);
    await send(5);
    await until(async () => (await instances[1].get('connections')).items[0].backlog === 10);
    assert.equal(target.calls.length, 160);
    await instances[1].api('PUT', 'connections/erp/automation', { on: true });
    await completed(85);
  });

  it('has one `Retry-After`', async () => {
    const answers = [{ status: 429, headers: { 'retry-after': '2' } }];
    target.answer = () => answers.shift() ?? 200;
    target.calls.length = 0;
    await instances[0].post('/in', numbered(1));
    await until(async () => (await instances[1].get('connections')).items[0].state === 'waiting');
    await sleep(500);
    await instances[1].post('/in', numbered(1));
    await completed(86);
    assert.ok(target.calls[1].at - target.calls[0].at >= 2000);
  });
});
