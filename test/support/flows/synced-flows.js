// Triggers that read sources over HTTP, and routes that write to a target, for a world from `onEachStore`.
const { until } = require('../wait');
const { call, fn, httpIn, node, result, route, tab } = require('./flows');

const MARK = 'msg.payload = { key: msg.dispatch.key, record: msg.dispatch.deleted ? null : msg.payload }; return msg';

/** Each test has a route id of its own, `sync.id`. `sync.sources` has each trigger's rows, filtered as by a database. */
function syncedFlows(world) {
  let count = 0;
  const bodiesTo = (path) => world.target.calls.filter(({ url }) => url === `/${path}`).map(({ body }) => body);
  const sync = {
    reader: (id, properties, to = sync.id, source = id) => [
      node(id, 'dispatch-trigger', { name: id, wires: [[`${id}-ask`], []], ...properties }),
      fn(`${id}-ask`, 'return { payload: msg.run }', `${id}-read`),
      call(`${id}-read`, `${world.target.url}/${source}`, to, { ret: 'obj' }),
    ],
    /** The route also takes messages at `/in`. */
    deploy: (properties, ...nodes) =>
      world.red.deploy(
        tab(
          httpIn('/in', sync.id),
          route(sync.id, 'mark', { key: 'id', ...properties }),
          fn('mark', MARK, 'write'),
          call('write', `${world.target.url}/target`, 'end'),
          result('end'),
          ...nodes,
        ),
      ),
    start: (body, on = sync.id) => until(() => world.call('POST', `routes/${on}/runs`, body)),
    ended: ({ id }) =>
      until(async () => [await world.red.get(`runs/${id}`)].find(({ endedAt }) => endedAt), `run ${id} to end`),
    run: async (body = {}, on) => sync.ended(await sync.start(body, on)),
    lastRun: async () => sync.ended((await world.red.get(`runs?route=${sync.id}`)).items[0]),
    openCases: async () => (await world.red.get(`cases?route=${sync.id}&status=open`)).items,
    asked: bodiesTo,
    written: () => bodiesTo('target').flatMap(({ record }) => record ?? []),
    deleted: () => bodiesTo('target').flatMap(({ key, record }) => (record ? [] : key)),
    keysSeen: () => bodiesTo('target').map(({ key }) => key),
  };

  beforeEach(() => {
    Object.assign(sync, { id: `synced${++count}`, sources: {}, answer: () => 200 });
    world.target.answer = async (body, { url }) => {
      if (url === '/target') return sync.answer(body);
      const { since, keys } = body;
      const rows = await sync.sources[url.slice(1)];
      return { body: rows.filter(({ id, at }) => (since === null || at >= since) && (!keys || keys.includes(id))) };
    };
  });
  return sync;
}

module.exports = { syncedFlows };
