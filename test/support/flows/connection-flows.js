// Flows on connections to a target whose answers each test decides.
const assert = require('node:assert/strict');
const { onEachStore } = require('../node-red/on-each-store');
const { until } = require('../wait');
const { call: httpRequest, httpIn, node, route, tab } = require('./flows');

const json = (body, status = 200, headers = {}) => ({
  status,
  headers: { 'content-type': 'application/json', ...headers },
  body,
});
const numbered = (count, more = () => ({})) => Array.from({ length: count }, (_, id) => ({ id, ...more(id) }));

/** Each test has ids of its own, since the store remembers a connection's state. */
function connectionWorld(world) {
  let count = 0;
  beforeEach(() => {
    count += 1;
    Object.assign(world, { erp: `erp${count}`, route: `orders${count}`, stock: `stock${count}` });
    world.target.answer = () => 200;
  });
  return Object.assign(world, {
    connection: (properties) => ({
      id: world.erp,
      type: 'dispatch-connection',
      name: 'ERP',
      url: world.target.url,
      ...properties,
    }),
    callNode: (id, properties) =>
      node(id, 'dispatch-call', { name: id, connection: world.erp, path: `/${id}`, ...properties }),
    /** A route that takes lists at `/in`. */
    orders: (to, properties) => [
      httpIn('/in', world.route),
      route(world.route, to, { key: 'id', each: '$[*]', ...properties }),
    ],
    /** Posts each alert to the target's `/alert`. */
    alerting: () => [
      node('alerts', 'dispatch-clarification', { to: 'tell', routes: [world.route] }),
      node('whole', 'change', {
        rules: [{ t: 'set', p: 'payload.topic', pt: 'msg', to: 'topic', tot: 'msg' }],
        to: 'post alert',
      }),
      node('tell', 'junction', { to: 'whole' }),
      httpRequest('post alert', `${world.target.url}/alert`, []),
    ],
    alerts: () => world.sentTo('/alert').map(({ body }) => body),
    deploy: (...nodes) => world.red.deploy(tab(...nodes)),
    sentTo: (path) => world.target.calls.filter(({ url }) => url.split('?')[0] === path),
    view: async () => (await world.red.get('connections')).items.find(({ id }) => id === world.erp),
    /** Waits until the connection's view has these properties. */
    shows: (expected) =>
      until(async () => {
        const view = await world.view();
        assert.deepEqual(Object.fromEntries(Object.keys(expected).map((name) => [name, view[name]])), expected);
        return view;
      }, JSON.stringify(expected)),
    /** Waits until the route has these counts, and no others. */
    counts: (expected, id = world.route, limit) =>
      until(
        async () => {
          const { counts } = await world.card(id);
          assert.deepEqual(Object.fromEntries(Object.entries(counts).filter(([, number]) => number > 0)), expected);
          return true;
        },
        JSON.stringify(expected),
        limit,
      ),
    /** Starts a full run, and returns it once it has ended. */
    async run(id = world.stock, request = { type: 'full' }) {
      const started = await world.call('POST', `routes/${id}/runs`, request);
      return until(async () => {
        const run = await world.red.get(`runs/${started.id}`);
        assert.ok(run.endedAt, JSON.stringify(run));
        return run;
      });
    },
  });
}

const withConnections = (title, declare, only) =>
  onEachStore(title, (world, kind) => declare(connectionWorld(world), kind), only);

module.exports = { json, numbered, withConnections };
