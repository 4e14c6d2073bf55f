// Requests a second against a Node-RED process, from 64 connections, with 100 rules.
const assert = require('node:assert/strict');
const { dispatch, httpIn, node, result, route, tab } = require('../../support/flows/flows');
const { NodeRed } = require('../../support/node-red/node-red');
const { until } = require('../../support/wait');
const { sendAll } = require('../senders');
const { OUTPUTS, order, outputOf, picks, rules, times } = require('../workload');

const CONNECTIONS = 64;
const RULES = 100;
const BODIES = picks(RULES, RULES).map((index) => JSON.stringify(order(index, '#')).split('#'));

async function load(port, status, state, milliseconds) {
  const [began, before] = [performance.now(), state.sent];
  const next = () =>
    performance.now() - began < milliseconds && { body: BODIES[state.sent % RULES].join(state.sent++) };
  await sendAll({ port, senders: CONNECTIONS, status, next });
  return ((state.sent - before) * 1000) / (performance.now() - began);
}

async function measure(flows, status, check = () => ({})) {
  const red = await NodeRed.start({ flows, nodeArgs: process.execArgv });
  try {
    const state = { sent: 0 };
    await load(red.port, status, state, 3000);
    return { rate: await load(red.port, status, state, 8000), ...(await check(red, state.sent)) };
  } finally {
    await red.kill('SIGTERM');
    await red.stop();
  }
}

function withSwitch() {
  const equal = (index) => ({ t: 'eq', v: `type-${index}`, vt: 'str' });
  const choice = node('switch', 'switch', {
    property: 'payload.type',
    checkall: 'false',
    rules: times(RULES, equal),
    wires: times(RULES, () => ['out']),
  });
  return measure(tab(httpIn('/orders', 'switch'), choice, node('out', 'http response')), 200);
}

function withDispatch() {
  const routes = times(OUTPUTS, (index) => route(`route${index}`, 'end', { key: 'id' }));
  const choice = dispatch(
    'dispatch',
    rules('equality', RULES),
    routes.map(({ id }) => [id]),
  );
  return measure(tab(httpIn('/orders', 'dispatch'), choice, routes, result('end')), 202, async (red, sent) => {
    const { queued, running } = (await red.get('summary')).operations;
    await until(async () => (await red.get('summary')).operations.completed === 2 * sent);
    for (const { id, route: taken } of (await red.get('operations?limit=50')).items.filter(({ parent }) => parent)) {
      const { type } = (await red.get(`operations/${id}`)).record.payload;
      assert.equal(taken, `route${outputOf(Number(type.slice('type-'.length)))}`);
    }
    return { backlog: queued + running };
  });
}

module.exports = { withDispatch, withSwitch };
