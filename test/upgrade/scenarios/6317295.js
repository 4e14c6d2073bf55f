// That release's examples Web shop and Customer sync, behind a proxy that delays or refuses some of their calls.
const assert = require('node:assert/strict');
const { setTimeout: sleep } = require('node:timers/promises');
const { example } = require('../../support/flows/examples');
const { until } = require('../../support/wait');
const { startProxy } = require('../proxy');

const BUSY = { status: 503, headers: { 'retry-after': '20' }, body: { error: 'Busy' } };

/** Drives the release into the state that `6317295.spec.js` expects. */
async function work(red, proxy, flows) {
  const api = async (...call) => assert.ok((await red.api(...call)).status < 300, call.join());
  const send = async (body, headers) => assert.ok((await red.post('/webshop', body, headers)).status < 500);
  const order = (id, more, headers) => send({ type: 'order', id, customer: 'C-100', ...more }, headers);
  const reach = (route, status, count) =>
    until(async () => (await red.get(`operations?route=${route}&status=${status}`)).items.length === count, status);
  const caseOf = (key) => until(async () => (await red.get(`cases?key=${key}`)).items[0].id);

  await order('101', { note: 'Größe 😀' }, { 'x-delivery-id': 'delivery-1' });
  await reach('shop-orders', 'completed', 1);
  await red.deploy(flows);

  for (const id of ['201', '203', '205']) await order(id, { customer: 'nobody' });
  await reach('shop-orders', 'clarification', 3);
  await api('POST', `cases/${await caseOf('203')}/close`, { note: 'Cancelled by phone' });
  const payload = { type: 'order', id: '205', customer: 'C-205' };
  await api('POST', `cases/${await caseOf('205')}/reprocess`, { payload });
  await reach('shop-orders', 'completed', 2);
  for (const revision of [2, 3]) await order('201', { revision });
  await send('{"type": "order", "id":');

  // A closed backlog leaves entries in the queue that lead to no attempt.
  await api('PUT', 'routes/shop-complaints/automation', { on: false });
  await send({ type: 'complaint', id: 'withdrawn' });
  await api('POST', 'routes/shop-complaints/backlog/close', {});
  for (const id of ['first', 'second', 'third']) await send({ type: 'complaint', id });

  await api('PUT', 'routes/sync-customers/automation', { on: false });
  await api('POST', 'routes/sync-customers/runs', { type: 'full' });
  await until(async () => (await red.get('runs/1')).status === 'completed');

  const edited = flows.map((node) => (node.id === 'shop-orders' ? { ...node, attempts: 3 } : node));
  await api('POST', 'draft', { flows: edited, nodes: ['shop-orders'] });

  proxy.answer = (body, call) => {
    if (call.url === '/crm/customers') return proxy.forward(body, call);
    return body.id === '301' || body.number === '00007' ? BUSY : new Promise(() => undefined);
  };
  await api('POST', 'routes/sync-customers/runs', { type: 'keys', keys: ['00007', '00008'] });
  for (const id of ['301', '401']) for (const revision of [1, 2, 3]) await order(id, { revision });
  await reach('shop-orders', 'retrying', 1);
  await reach('sync-customers', 'retrying', 1);
  // Nine more fill the route's concurrency, and the last three wait in the queue.
  for (let number = 0; number < 12; number++) await order(String(501 + 2 * number));
  await reach('shop-orders', 'running', 10);
  // By then a heartbeat has seen the running attempts.
  await sleep(2500);
}

module.exports = (checkout) => {
  const shop = example('Web shop', checkout);
  const flows = [...shop, ...example('Customer sync', checkout)];
  return { flows, firstFlows: shop, startOutside: startProxy, work: (red, proxy) => work(red, proxy, flows) };
};
