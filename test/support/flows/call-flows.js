// Flows that write to a target which knows no idempotency key, and so books whatever it is sent.
const assert = require('node:assert/strict');
const { onEachStore } = require('../node-red/on-each-store');
const { until } = require('../wait');
const { call: httpRequest, httpIn, node, result, route, tab } = require('./flows');

/** For `world.script`: the request is booked, and its connection is cut before the answer. */
const CUT = Symbol('cut');
/** Likewise, and it is not booked. */
const LOST = Symbol('lost');

function callWorld(world) {
  let count = 0;
  const pathOf = ({ url }) => url.split('?')[0].slice(1);
  beforeEach(() => {
    world.books = [];
    world.script = {};
    world.target.answer = async (body, call) => {
      const path = pathOf(call);
      if (path === '') return world.script.probe?.shift() ?? 200;
      if (path.startsWith('find/')) {
        const [, book, id] = path.split('/');
        const found = world.books.find((each) => each.path === book && String(each.body.id) === id);
        return (
          world.script.find?.shift() ?? { headers: JSON_TYPE, body: { items: found ? [{ number: found.number }] : [] } }
        );
      }
      const step = world.script[path]?.shift();
      const booking = { path, body, number: `N${world.books.length + 1}` };
      const book = () => (world.books.push(booking), { headers: JSON_TYPE, body: { number: booking.number } });
      if (step === CUT) book();
      if (step === CUT || step === LOST) throw new Error('The connection is cut');
      return typeof step === 'function' ? step(book, body) : (step ?? book());
    };
  });
  return Object.assign(world, {
    /** A call node whose path is its id. */
    callNode: (id, to, properties) =>
      node(id, 'dispatch-call', { name: id, connection: 'erp', path: `/${id}`, to, ...properties }),
    requestNode: (id, to, properties) =>
      httpRequest(id, `${world.target.url}/${id}`, to, { ret: 'obj', ...properties }),
    flowsFor: (id, nodes, { connection, first = 'a', ...properties } = {}) =>
      tab(
        httpIn('/in', id),
        route(id, first, { key: 'id', attempts: 3, ...properties }),
        result('end'),
        { id: 'erp', type: 'dispatch-connection', name: 'ERP', url: world.target.url, ...connection },
        nodes,
      ),
    /** Deploys `nodes` behind a new route, whose first node is `a`. `world.route` is its id. */
    async deploy(nodes, properties) {
      world.route = `calls${++count}`;
      await world.redeploy(nodes, properties);
    },
    redeploy: (nodes, properties) => world.red.deploy(world.flowsFor(world.route, nodes, properties)),
    /** Waits until the route has these counts of operations that stand for their record, and returns them. */
    async reaches(counts) {
      return until(async () => {
        const operations = await world.operations(`route=${world.route}&view=records`);
        const found = Object.fromEntries(
          Object.entries(Object.groupBy(operations, ({ status }) => status)).map(([status, { length }]) => [
            status,
            length,
          ]),
        );
        assert.deepEqual(
          found,
          counts,
          JSON.stringify(operations.map(({ status, explanation }) => [status, explanation?.message])),
        );
        return operations;
      }, JSON.stringify(counts));
    },
    async completes() {
      const [{ id }] = await world.reaches({ completed: 1 });
      return world.red.get(`operations/${id}`);
    },
    /** Waits for the one open case, and returns it in detail. */
    async asks(code) {
      const { id } = await world.openCase(world.route);
      const item = await world.red.get(`cases/${id}`);
      assert.equal(item.error.code, code, item.cause);
      return item;
    },
    confirm: ({ id }, body = {}) => world.call('POST', `cases/${id}/confirm`, body),
    /** The paths of what the target has booked, or the bodies at one path. */
    booked: (path) =>
      path
        ? world.books.filter((each) => each.path === path).map(({ body }) => body)
        : world.books.map((each) => each.path),
    sentTo: (path) => world.target.calls.filter((call) => pathOf(call) === path),
    async crash() {
      await world.red.kill();
      await world.red.launch();
    },
  });
}

const JSON_TYPE = { 'content-type': 'application/json' };

const withCalls = (title, declare, only) => onEachStore(title, (world, kind) => declare(callWorld(world), kind), only);

module.exports = { CUT, JSON_TYPE, LOST, withCalls };
