// Connections under load, in Node-RED with default settings. The targets are in this process.
const assert = require('node:assert/strict');
const { once } = require('node:events');
const fs = require('node:fs');
const http = require('node:http');
const { setTimeout: sleep } = require('node:timers/promises');
const { fn, httpIn, node, route, tab } = require('../../support/flows/flows');
const { withNodeRed } = require('../node-red');
const { order, times } = require('../workload');

/** `onCall` gets the path, and returns whether to answer. */
async function serve(onCall) {
  const server = http.createServer((request, response) =>
    request.resume().on('end', () => onCall(request.url) !== false && response.end()),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return `http://127.0.0.1:${server.address().port}`;
}

const connection = (properties) => ({ id: 'erp', type: 'dispatch-connection', ...properties });
const calling = (id, properties) => [
  httpIn(`/${id}`, id),
  route(id, `${id} call`, { key: 'id', each: '$[*]', retryDelay: '', ...properties }),
  node(`${id} call`, 'dispatch-call', { connection: 'erp', path: `/${id}` }),
];

async function post(red, id, count, recordOf = (index) => order(1, index)) {
  for (let from = 0; from < count; from += 1000) {
    const records = times(Math.min(1000, count - from), (index) => recordOf(from + index));
    assert.equal((await red.post(`/${id}`, records)).status, 202);
  }
}

/** The calls a second that two instances make together, each for a route of its own, and the most in any one second. */
async function sharedRate({ database, rate }) {
  const calls = [];
  const url = await serve(() => calls.push(performance.now()));
  const start = (id, work) => withNodeRed(tab(calling(id), connection({ url, rate })), database, work);
  return start('a', (a) =>
    start('b', async (b) => {
      await Promise.all([post(a, 'a', 20 * rate), post(b, 'b', 20 * rate)]);
      await sleep(2000);
      const before = calls.length;
      await sleep(10_000);
      const measured = (calls.length - before) / 10;
      return {
        rate: measured,
        most: Math.max(...calls.map((at, index) => index - calls.findIndex((each) => each > at - 1000) + 1)),
      };
    }),
  );
}

/** The longest that a live order takes to reach the target, from the start of a run until all of that is parked. */
async function behindRun({ records, rate }) {
  let arrived;
  const url = await serve((path) => (path === '/live' ? arrived() : true));
  const page = `const from = msg.run.page ?? 0;
    msg.payload = Array.from({ length: 1000 }, (_, index) => ({ id: from + index }));
    if (from + 1000 < ${records}) msg.nextPage = from + 1000;
    return msg;`;
  const run = [
    node('trigger', 'dispatch-trigger', { to: 'page' }),
    fn('page', page, 'stock'),
    ...calling('stock', { each: '' }),
  ];
  return withNodeRed(tab(calling('live'), run, connection({ url, rate })), undefined, async (red) => {
    const { id } = (await red.api('POST', 'routes/stock/runs', { type: 'full' })).body;
    const isParked = async () => {
      const [{ counts }, { items }] = await Promise.all([red.get(`runs/${id}`), red.get('connections')]);
      return counts.completed + items[0].backlog > records - 100;
    };
    let longest = 0;
    for (let number = 0, after = 0; after < 10; number++) {
      const began = performance.now();
      await Promise.all([new Promise((resolve) => (arrived = resolve)), red.post('/live', [order(1, number)])]);
      longest = Math.max(longest, performance.now() - began);
      await sleep(200);
      if (await isParked()) after += 1;
    }
    return longest;
  });
}

/** The calls a second that 180 of 200 partners get, from a backlog that has as much for each. */
async function partners({ count, hanging }) {
  let [answered, isHanging] = [0, false];
  const isLast = (index) => index % 10 === 9;
  const urls = await Promise.all(times(200, (index) => serve(() => (isLast(index) ? !isHanging : ++answered))));
  const flows = tab(calling('hooks'), connection({ url: '{{partner}}', origins: ['http://127.0.0.1:*'] }));
  return withNodeRed(flows, undefined, async (red) => {
    async function round(name, records) {
      await red.api('PUT', 'routes/hooks/automation', { on: false });
      await post(red, 'hooks', records, (index) => ({ ...order(1, `${name}${index}`), partner: urls[index % 200] }));
      const [began, goal] = [performance.now(), answered + records * 0.9];
      await red.api('PUT', 'routes/hooks/automation', { on: true });
      while (answered < goal) await sleep(10);
      return (records * 900) / (performance.now() - began);
    }
    await round('warm', count / 4);
    await sleep(200);
    isHanging = hanging;
    const rate = await round('timed', count);
    await red.kill();
    return rate;
  });
}

/** Node-RED's memory once a fifth of the records wait for a connection that is paused, and once all do. */
async function parked({ records }) {
  return withNodeRed(tab(calling('orders'), connection({ url: await serve(() => true) })), undefined, async (red) => {
    await red.api('PUT', 'connections/erp/automation', { on: false });
    const megabytes = [];
    for (let part = 0; part < 5; part++) {
      await post(red, 'orders', records / 5, (index) => order(1, `${part}-${index}`));
      while ((await red.get('connections')).items[0].backlog < ((part + 1) * records) / 5) await sleep(200);
      megabytes.push(
        Number(/VmRSS:\s*(\d+)/.exec(fs.readFileSync(`/proc/${red.process.pid}/status`, 'utf8'))[1]) / 1024,
      );
    }
    return { first: megabytes[0], last: megabytes[4] };
  });
}

module.exports = { behindRun, parked, partners, sharedRate };
