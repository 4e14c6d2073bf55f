// Searches and lists over HTTP, as the screens ask for them.
const assert = require('node:assert/strict');
const { DispatchPlanner } = require('../../../dist/lib/intake/dispatch-planner');
const { rule } = require('../../support/flows/flows');
const { NodeRed } = require('../../support/node-red/node-red');
const { addRoute, openEngine } = require('../../support/store/engine');
const { indexAll } = require('../../support/store/text-index');
const { interleave } = require('../measure');
const { order, times } = require('../workload');

const AT_ONCE = 1000;
const CAUSES = ['total', 'currency', 'buyer', 'address'];

/** A case has a record of 1 KB, which lacks one of four fields. One customer has half of the other records. */
function payloadOf(n, caseNumber) {
  const names = { id: `SO-${n}`, delivery: `D-${n}`, email: `${n}@example.com`, buyer: n % 2 ? `C${n}` : 'Big' };
  const whole = { ...names, total: 1, currency: 'EUR', address: 'Bremen' };
  if (caseNumber === undefined) return whole;
  return { ...order(1), ...whole, buyer: `C${n}`, note: `Parcel P${caseNumber}X`, [CAUSES[caseNumber % 4]]: undefined };
}

/** Half of the operations are a dispatch's hidden ones. The open cases are spread evenly among the others. */
async function fill({ operations, cases, location }) {
  const engine = openEngine({ location, cleanUps: [] }, { maxWaiting: 2 * operations });
  const orders = addRoute(engine, { key: 'id', order: 'none', schema: { required: CAUSES } });
  const searchFields = ['buyer', 'email'].map((field) => ({ name: field, field }));
  const returns = addRoute(engine, { id: 'returns', key: 'id', searchFields });
  const settings = { rules: [rule('orders')], deliveryId: 'delivery', searchFields };
  const planner = new DispatchPlanner('dispatch', settings, 2 ** 20, { at: () => ({ targets: [orders.planner] }) });
  engine.add({ ...orders, id: 'dispatch', kind: 'dispatch', name: 'dispatch', planner });
  await engine.pause(new Set(), 0);
  for (const n of times(10, Number)) await returns.send({ id: `R-${n}`, buyer: 'Big' });
  const every = operations / 2 / cases;
  for (let first = 0, storing; first <= operations / 2; first += AT_ONCE) {
    const arrivals = times(Math.min(AT_ONCE, operations / 2 - first), (index) => first + index).flatMap((n) => {
      const payload = JSON.parse(JSON.stringify(payloadOf(n, n % every ? undefined : n / every)));
      return planner.plan({ record: { payload, headers: {}, properties: {} } });
    });
    await storing;
    storing = arrivals.length > 0 && engine.commit('accept', { arrivals });
  }
  await indexAll(engine);
  await engine.close();
  return { operations };
}

const HISTORY = 'operations?view=records';
const CASES = 'cases?status=open,reprocessing';

/** Each request, with the number of items that it must give in both stores. */
const requestsFor = (last, { group }) => ({
  'a key': [`${HISTORY}&search=so-4711`, 1],
  'a search field, with route and status': [`${HISTORY}&search=4711@Example.com&route=route&status=queued`, 1],
  'a delivery id': [`${HISTORY}&search=D-4711`, 1],
  'a value that half of the records have': [`${HISTORY}&search=big`, 50],
  'that value on a route with ten records': [`${HISTORY}&search=big&route=returns`, 10],
  'that value among the open cases, of which none has it': [`${HISTORY}&search=big&status=clarification`, 0],
  'the records of a dispatch that only hands over': [`${HISTORY}&route=dispatch`, 0],
  'part of a key, with `q`': [`${HISTORY}&q=O-${last / 2 + 11}`, 1],
  'part of a key': [`${HISTORY}&part=O-${last - 89}`, 1],
  'a part that all keys have': [`${HISTORY}&part=SO-`, 50],
  'a part that none has': [`${HISTORY}&part=SO-0815`, 0],
  'a part of two letters that none has': [`${HISTORY}&part=qz`, 0],
  'History by a word in the record of every case': [`${HISTORY}&part=galvanised`, 50],
  'search of cases, a rare text': [`${CASES}&search=parcel p77x`, 1],
  'search of cases, a text that all have': [`${CASES}&search=galvanised`, 50],
  'search of cases, a text that none has': [`${CASES}&search=stainless`, 0],
  'search of cases, two letters that none has': [`${CASES}&search=qz`, 0],
  'search of cases, words of a cause': [`${CASES}&cause=currency`, 50],
  'cases by cause': ['cases/groups', CAUSES.length],
  'the list of cases': [CASES, 50],
  'the list of one cause’s cases': [`${CASES}&route=route&cause=${group}`, 50],
});

/** Milliseconds for each request, on each of the stores. */
async function ask({ stores }) {
  const contenders = {};
  const started = [];
  for (const [name, { operations, location: database }] of Object.entries(stores)) {
    const red = await NodeRed.start({ settings: { dispatch: { database } } });
    started.push(red);
    const requests = requestsFor(operations / 2, (await red.get('cases/groups')).items[0]);
    contenders[name] = async () => {
      const took = {};
      for (const [work, [request, expected]] of Object.entries(requests)) {
        const began = performance.now();
        const { items } = await red.get(request);
        took[work] = performance.now() - began;
        assert.equal(items.length, expected, work);
      }
      return took;
    };
  }
  return interleave(contenders, 31).finally(() => Promise.all(started.map((red) => red.stop())));
}

module.exports = { ask, fill };
