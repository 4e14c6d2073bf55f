// Flows and helpers for tests of the API. An order says itself how its target answers: `{id, status}`.
const { until } = require('../wait');

const TARGET = `
  const order = typeof msg.payload === 'object' ? msg.payload : { status: msg.payload.includes('refuse') ? 422 : 200 };
  global.set('received', [...(global.get('received') ?? []), msg.payload]);
  msg.statusCode = global.get('mended') ? 200 : (order.status ?? 200);
  msg.payload = order.login ? 'Nobody has ' + order.login.password : 'Unknown customer';
  return msg;`;

const SOURCE = `
  const all = ['007', '008'].map((id, index) => ({ id, changed: '2026-01-0' + (index + 1) + 'T00:00:00Z' }));
  msg.payload = all.filter(({ id }) => !msg.run.keys || msg.run.keys.includes(id));
  return msg;`;

const CONTROL = `
  global.set('mended', msg.payload.mended);
  msg.payload = global.get('received') ?? [];
  return msg;`;

const node = (id, type, to, properties) => ({ id, type, z: 'tab', x: 0, y: 0, wires: to ? [[to]] : [], ...properties });
const endpoint = (name, to, raw = true) =>
  node(`${name}-in`, 'http in', to, { url: `/${name}`, method: 'post', skipBodyParsing: raw });
const code = (id, to, func) => node(id, 'function', to, { func, outputs: 1 });
const rules = [{ id: 'r1', name: 'Orders', to: 'orders', when: [[{ field: 'type', op: 'eq', value: 'order' }]] }];

const flows = [
  { id: 'tab', type: 'tab' },
  endpoint('shop', 'shop'),
  node('shop', 'dispatch', 'orders', { name: 'Shop', rules }),
  endpoint('orders', 'orders'),
  node('orders', 'dispatch-route', 'target', { name: 'Orders', key: 'id', attempts: 2, retryDelay: 0.01 }),
  endpoint('documents', 'documents'),
  node('documents', 'dispatch-route', 'target', { name: 'Documents "A\\B"' }),
  node('trigger', 'dispatch-trigger', 'source', { schedule: '0 0 1 1 *', changeFilter: 'changed' }),
  code('source', 'customers', SOURCE),
  node('customers', 'dispatch-route', 'target', { name: 'Customers', key: 'id' }),
  code('target', 'result', TARGET),
  node('result', 'dispatch-result'),
  endpoint('control', 'control', false),
  code('control', 'control-out', CONTROL),
  node('control-out', 'http response'),
];

/** Sends a message, and returns its operation's detail once that has the status. */
async function send(red, route, body, status, headers) {
  const answer = await red.post(`/${route}`, body, headers);
  const id = answer.body.operation ?? (await red.get(`operations?route=${route}&limit=1`)).items[0].id;
  return reaches(red, `operations/${id}`, status);
}

const reaches = (red, call, status) =>
  until(async () => {
    const found = await red.get(call);
    return found.status === status && found;
  }, `${call} to be ${status}`);

/** Returns the id of the case that the message becomes. */
const openCase = async (red, route, body, headers) => (await send(red, route, body, 'clarification', headers)).case;

/** What the target has received, unmasked. With `mended` it accepts everything from now on. */
const received = async (red, mended = false) => (await red.post('/control', { mended })).body;

module.exports = { flows, node, openCase, reaches, received, rules, send };
