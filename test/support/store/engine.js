// The real engine on a real database, with the test in the place of the flows.
const { Engine } = require('../../../dist/lib/engine/engine');
const { readSettings } = require('../../../dist/lib/engine/settings');
const { RoutePlanner } = require('../../../dist/lib/intake/route-planner');
const { readPolicy } = require('../../../dist/lib/model/config/node-settings');
const { until } = require('../wait');

const COMPLETED = { outcome: 'completed' };
const BUSY = { outcome: 'retry', problem: { code: 'target-failed', class: 'target', params: { status: 503 } } };
const REFUSED = {
  outcome: 'clarify',
  problem: { code: 'target-refused', class: 'target', params: { status: 422 } },
  reply: { status: 422, text: 'no' },
};

/** `store` comes from `onEachDatabase`, which closes the engine after the test. */
function openEngine(store, settings = {}) {
  const engine = new Engine(readSettings({ ...settings, database: store.location }, '.', {}));
  store.cleanUps.push(() => engine.close());
  return engine;
}

/**
 * Adds a route. `target(payload, claim)` gives each attempt's result; without a result the attempt stays open.
 * `options` has the route's `id`, `name`, `key`, `version` and intake properties, and its policy in milliseconds.
 */
function addRoute(
  engine,
  { id = 'route', name = id, key, version, deliveryId, schema, each, searchFields, ...policy } = {},
  target = () => COMPLETED,
) {
  const planner = new RoutePlanner(
    id,
    { key, version, deliveryId, schema, each, searchFields },
    engine.settings.maxMessageBytes,
  );
  const route = {
    id,
    kind: 'route',
    name,
    policy: { ...readPolicy({ key, version, order: policy.order }), retryDelay: 5, ...policy },
    planner,
    startProblem: () => undefined,
    fedByDispatch: () => false,
    begin(attempt) {
      route.attempts.push(attempt);
      const result = route.target(attempt.record().payload, attempt.claim);
      void Promise.resolve(result).then((given) => given && attempt.end(given));
    },

    target,
    plan: (incoming) => ({ arrivals: planner.plan(incoming) }),
    /** Every attempt that has begun. */
    attempts: [],
    payloads: () => route.attempts.map((attempt) => attempt.record().payload),
    async send(payload, headers = {}) {
      const { arrivals } = route.plan({ record: { payload, headers, properties: {} } });
      return (await engine.commit('accept', { arrivals }))[0];
    },
    state: async () => (await engine.read('allRoutes')).find((state) => state.id === id),
    /** Waits until the route has exactly these counts. */
    reaches: (counts) =>
      until(async () => {
        const found = (await route.state()).counts;
        if (Object.entries(counts).every(([status, count]) => found[status] === count)) return true;
        throw new Error(`The counts are ${JSON.stringify(found)}`);
      }, JSON.stringify(counts)),
  };
  route.remove = engine.add(route);
  engine.resume();
  return route;
}

const operationOf = async (engine, id) => (await engine.read('operationsWithRecords', [id]))[0].operation;
const caseOf = async (engine, id) => (await engine.read('caseWithRecord', id)).item;

module.exports = { BUSY, COMPLETED, REFUSED, addRoute, caseOf, openEngine, operationOf };
