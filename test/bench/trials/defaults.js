// Orders over HTTP into a Node-RED with default settings, until the last one is completed.
const { setTimeout: sleep } = require('node:timers/promises');
const { call, dispatch, node, rawIn, result, route, rule, step, tab } = require('../../support/flows/flows');
const { withNodeRed } = require('../node-red');
const { sendCounted } = require('../senders');
const { CALLS } = require('../target');
const { orderText, times } = require('../workload');

/** Asking costs Node-RED time that no peer spends, so it asks seldom until the end is near. */
const completedOn = (red, id) => async (total) => {
  for (let first; ;) {
    const { completed } = (await red.get('routes')).items.find((each) => each.id === id).counts;
    if (completed >= total) return;
    const now = performance.now();
    first ??= { now, completed };
    // The end is never put further off than the time that has passed, since a few answers say little about the rate.
    const passed = now - first.now;
    const left = passed * Math.min(1, (total - completed) / (completed - first.completed));
    await sleep(Math.max(10, Math.min(left / 3, 500)));
  }
};

function toRoute(red, id, { count, senders = 64, bytes }) {
  const target = { port: red.port, path: `/${id}`, status: 202, senders };
  return sendCounted({ ...target, count, bodyOf: orderText(bytes), finished: completedOn(red, id) });
}

/** Three recorded pieces of work: two end at a step, and the last at the result. */
const steppedRoute = (id) => [
  rawIn(`/${id}`, id),
  route(id, `${id} first`, { key: 'id' }),
  step(`${id} first`, `${id} second`),
  step(`${id} second`, `${id} end`),
  result(`${id} end`),
];

const steps = ({ database, ...load }) =>
  withNodeRed(tab(steppedRoute('orders')), database, (red) => toRoute(red, 'orders', load));

/** The real job: three recorded calls to `target`. */
function calls({ database, target, calls: names = CALLS, ...load }) {
  const flows = tab(
    rawIn('/orders', 'orders'),
    route('orders', names[0], { key: 'id' }),
    { id: 'target', type: 'dispatch-connection', url: target },
    names.map((name, index) =>
      node(name, 'dispatch-call', { connection: 'target', path: `/${name}`, to: names[index + 1] }),
    ),
  );
  return withNodeRed(flows, database, (red) => toRoute(red, 'orders', load));
}

/** One call by HTTP Request, which keeps its connections alive. */
function httpRequest({ target, calls: [name], ...load }) {
  const flows = tab(
    rawIn('/orders', 'orders'),
    route('orders', name, { key: 'id' }),
    call(name, `${target}/${name}`, 'end', { ret: 'obj', persist: true }),
    result('end'),
  );
  return withNodeRed(flows, undefined, (red) => toRoute(red, 'orders', load));
}

/** Each instance has a route and a sender of its own. Returns the slowest sender's wait. */
async function instances({ database, instances: number, ...load }) {
  const ids = times(number, (index) => `orders${index}`);
  const starting = ids.map(() => Promise.withResolvers());
  const waits = await Promise.all(
    ids.map((id, index) =>
      withNodeRed(tab(steppedRoute(id)), database, async (red) => {
        starting[index].resolve();
        await Promise.all(starting.map(({ promise }) => promise));
        return (await toRoute(red, id, load)).wait;
      }),
    ),
  );
  return Math.max(...waits);
}

function quickTarget({ database, concurrency, ...load }) {
  const flows = tab(rawIn('/orders', 'orders'), route('orders', 'end', { key: 'id', concurrency }), result('end'));
  return withNodeRed(flows, database, (red) => toRoute(red, 'orders', load));
}

function stored(load) {
  const choice = dispatch('choice', [rule('orders', 'type', 'type-1')], [['orders']]);
  const flows = tab(rawIn('/orders', 'choice'), choice, route('orders', 'end', { key: 'id' }), result('end'));
  return withNodeRed(flows, undefined, (red) => toRoute(red, 'orders', load));
}

/** Stock nodes that read the order, route it and answer briefly, and store nothing. */
function switched({ count, senders, bytes }) {
  const flows = tab(
    rawIn('/orders', 'parse'),
    node('parse', 'json', { property: 'payload', action: 'obj', to: 'switch' }),
    node('switch', 'switch', { property: 'payload.type', rules: [{ t: 'eq', v: 'type-1', vt: 'str' }], to: 'brief' }),
    node('brief', 'change', { rules: [{ t: 'set', p: 'payload', pt: 'msg', to: 'ok', tot: 'str' }], to: 'answer' }),
    node('answer', 'http response', { wires: [] }),
  );
  return withNodeRed(flows, undefined, ({ port }) =>
    sendCounted({ port, status: 200, senders, count, bodyOf: orderText(bytes), finished: () => undefined }),
  );
}

module.exports = { calls, httpRequest, instances, quickTarget, steps, stored, switched };
