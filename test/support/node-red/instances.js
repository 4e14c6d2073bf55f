// Several Node-RED processes on one PostgreSQL schema.
const { call, fn, httpIn, result, route } = require('../flows/flows');
const { NodeRed } = require('./node-red');

const SIGN = `msg.payload = { ...msg.payload, by: env.get('INSTANCE'), attempt: msg.dispatch.attempt }; return msg;`;

/** A route at `/<id>` that calls the target, and tells it the instance's number in `by`. */
const signedRoute = (id, target, properties) => [
  httpIn(`/${id}`, id),
  route(id, `${id}-sign`, { repeat: 'always', ...properties }),
  fn(`${id}-sign`, SIGN, `${id}-call`),
  call(`${id}-call`, target.url, `${id}-end`, { ret: 'obj' }),
  result(`${id}-end`),
];

/** Starts one instance for each of `flows`, all at the same time. They are numbered from 0. */
async function startInstances(location, flows) {
  const starts = await Promise.allSettled(
    flows.map((own, number) =>
      NodeRed.start({ flows: own, env: { DISPATCH_DATABASE: location, INSTANCE: String(number) } }),
    ),
  );
  const instances = starts.flatMap(({ value }) => value ?? []);
  if (instances.length === flows.length) return instances;
  await stopInstances(instances);
  throw starts.find(({ reason }) => reason).reason;
}

const stopInstances = (instances = []) => Promise.all(instances.map((instance) => instance.stop()));

const routeAt = async (instance, id) => (await instance.get('routes')).items.find((found) => found.id === id);

module.exports = { routeAt, signedRoute, startInstances, stopInstances };
