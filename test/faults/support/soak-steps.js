// The soak's route with steps: customer, order, the target's callback, an approval, and a confirmation.
const assert = require('node:assert/strict');
const { setTimeout: sleep } = require('node:timers/promises');
const { call, fn, rawIn, result, route, signal, step } = require('../../support/flows/flows');
const { startTarget } = require('../../support/servers/target');

const CALLS = ['customer', 'order', 'confirm'];
const PREPARE = `const { key: id, idempotencyKey } = msg.dispatch;
  return { headers: { 'idempotency-key': idempotencyKey }, signal: msg.signal, payload: { id, signal: msg.signal, approval: msg.approval } }`;

function steppedRoute(url) {
  const calling = (name, to) => [fn(`before ${name}`, PREPARE, name), call(name, `${url}/${name}`, to)];
  return [
    route('stepped', 'before customer', { key: 'id' }),
    ...calling('customer', 'known'),
    step('known', 'before order'),
    ...calling('order', 'booked'),
    step('booked', 'approved', { wait: 'signal', signal: 'callback' }),
    step('approved', 'before confirm', { wait: 'approval' }),
    ...calling('confirm', 'confirmed'),
    result('confirmed'),
    rawIn('/callback', 'callback'),
    signal('callback', [], { value: 'id' }),
  ];
}

/** It calls back for each order that it takes, sometimes before it has answered, and only until that is acknowledged. */
async function startSteppedTarget(answer, nodeRed, load) {
  const calledBack = new Set();
  async function callBack(id) {
    calledBack.add(id);
    await sleep((calledBack.size % 3) * 20);
    while (
      !load.ended &&
      (
        await nodeRed()
          .post('/callback', { id })
          .catch(() => undefined)
      )?.status !== 202
    )
      await sleep(100);
  }
  const target = await startTarget(async (body, { url }) => {
    const status = await answer({ id: url + body.id });
    if (url === '/order' && status === 201 && !calledBack.has(body.id)) void callBack(body.id);
    return status;
  });
  const find = (path, id) =>
    target.calls
      .filter(({ url, body, status }) => url === path && body.id === id && status === 201)
      .map(({ body }) => body);
  return Object.assign(target, { find });
}

function accountForSteps(acknowledged, calls, { operations }) {
  const orders = acknowledged.filter(({ way }) => way === 'stepped');
  const completed = operations.filter(({ route: id, status }) => id === 'stepped' && status === 'completed');
  assert.equal(completed.length, orders.length);
  const byOrder = Map.groupBy(calls, ({ body }) => body.id);
  for (const { id } of orders) {
    const own = byOrder.get(id);
    const sequence = own.map(({ url }) => CALLS.indexOf(url.slice(1)));
    assert.deepEqual(sequence, sequence.toSorted(), `${id} repeated a step after the next had begun`);
    for (const name of CALLS) {
      const taken = own.filter(({ url, status }) => url === `/${name}` && status === 201);
      assert.equal(taken.length, 1, `the ${name} of ${id} was booked ${taken.length} times`);
    }
    const { signal: received, approval } = own.at(-1).body;
    assert.deepEqual([received, Boolean(approval)], [{ id }, true]);
  }
  return { 'orders through steps': orders.length };
}

module.exports = { accountForSteps, startSteppedTarget, steppedRoute };
