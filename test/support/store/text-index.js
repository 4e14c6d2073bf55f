// What the tests of the text index share.
const { driverFor } = require('../../../dist/lib/store/drivers');

/** Brings the text index up to date at once. `engine` may be a clockwork. */
async function indexAll(engine) {
  while (await engine.commit('indexTexts', { rest: 0 }));
}

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const saying = (text) => ({ outcome: 'clarify', problem: { code: 'target-said', class: 'target', params: { text } } });
const send = (engine, route, payloads) =>
  engine.commit('accept', {
    arrivals: payloads.flatMap((payload) => route.plan({ record: { payload, headers: {}, properties: {} } }).arrivals),
  });

async function openReader(store) {
  const database = await driverFor(store.location).open(store.location, 'reader');
  store.cleanUps.push(() => database.close());
  return database;
}

module.exports = { indexAll, openReader, saying, send, times };
