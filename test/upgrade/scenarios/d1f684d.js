// Work at steps, children of retrying operations, leaked passwords, cursors, and keys that are UUIDs in capitals.
const assert = require('node:assert/strict');
const { setTimeout: sleep } = require('node:timers/promises');
const { call, fn, httpIn, node, result, route, signal, split, step, tab } = require('../../support/flows/flows');
const { until } = require('../../support/wait');
const { startOutside, uuid } = require('../outside');

const BUSY = { status: 503, headers: { 'retry-after': '30' }, body: { error: 'Busy' } };
const CENTURY = 3_155_760_000;
const LINES = [{ sku: 'A' }, { sku: 'B' }, { sku: 'C' }];

const header = (keyValue, valueType, valueValue) => ({ keyType: 'other', keyValue, valueType, valueValue });
const http = (id, to = 'end', ...headers) =>
  call(id, '${OUTSIDE}', to, { ret: 'obj', headers: [header('x-call', 'other', id), ...headers] });
const keyedHttp = (id, to) => http(id, to, header('idempotency-key', 'msg', 'dispatch.idempotencyKey'));
const entry = (id, to, properties) => [httpIn(`/${id}`, id, { id: `${id}-in` }), route(id, to, properties)];
const withKey = { key: 'id' };

const stepFlows = [
  entry('signalled', 'signalled-order', withKey),
  keyedHttp('signalled-order', 'callback'),
  step('callback', 'add-signal', { wait: 'signal', signal: 'shipped', waitLimit: CENTURY }),
  fn('add-signal', 'msg.payload = { ...msg.payload, signal: msg.signal }; return msg', 'signalled-confirm'),
  keyedHttp('signalled-confirm'),
  httpIn('/shipped', 'shipped', { id: 'shipped-in' }),
  signal('shipped', [], { value: 'id' }),

  entry('impatient', 'short-wait', withKey),
  step('short-wait', 'impatient-confirm', { wait: 'signal', signal: 'shipped', waitLimit: 0.2 }),
  keyedHttp('impatient-confirm'),

  entry('timed', 'pause', withKey),
  step('pause', 'timed-confirm', { wait: 'time', seconds: 30 }),
  keyedHttp('timed-confirm'),

  entry('approved', 'approval', withKey),
  step('approval', 'approved-confirm', { wait: 'approval' }),
  keyedHttp('approved-confirm'),
].flat();

/** A route that stores children at `<id>-lines` through `<id>-maker`, and makes a call beside that. */
const family = (id, maker, properties) => [
  ...entry(id, [`${id}-maker`, `${id}-call`]),
  maker(`${id}-maker`, `${id}-lines`),
  keyedHttp(`${id}-call`),
  route(`${id}-lines`, `${id}-line`, properties),
  keyedHttp(`${id}-line`),
];
const code = (func) => (id, to) => fn(id, func, to);
const LIST = 'return [msg.payload.map((payload) => ({ payload }))]';
const FAMILIES = {
  'list-of-one': LINES.slice(0, 1),
  'list-of-three': LINES,
  'same-msg': { id: 'M-1' },
  'split-lines': LINES,
  'uuid-child': { id: uuid(40) },
};

const childFlows = [
  family('list-of-one', code(LIST)),
  family('list-of-three', code(LIST)),
  family('same-msg', code('return msg')),
  family('split-lines', split),
  family('uuid-child', code('return msg'), withKey),
  entry('parts', 'parts-split'),
  split('parts-split', 'parts-call'),
  keyedHttp('parts-call'),
].flat();

const RENAME = 'msg.payload = { id: msg.payload.id, word: msg.payload.password }; return msg';
const leakFlows = [
  entry('leak-large', 'leak-large-rename', withKey),
  fn('leak-large-rename', RENAME, 'leak-large-call'),
  http('leak-large-call'),
  entry('leak-step', 'leak-step-rename', withKey),
  fn('leak-step-rename', RENAME, 'before-login'),
  step('before-login', 'leak-step-call'),
  http('leak-step-call'),
].flat();

const reader = (id, to, properties) => [
  node(id, 'dispatch-trigger', { name: id, wires: [[`${id}-ask`], []], ...properties }),
  fn(`${id}-ask`, 'return { payload: msg.run }', `${id}-read`),
  http(`${id}-read`, to),
];
const MARK = 'msg.payload = { key: msg.dispatch.key, record: msg.dispatch.deleted ? null : msg.payload }; return msg';
const synced = (id, properties) => [
  ...entry(id, `${id}-mark`, { ...withKey, ...properties }),
  fn(`${id}-mark`, MARK, `${id}-write`),
  http(`${id}-write`),
];
const incremental = { runType: 'incremental', changeFilter: 'changed' };

const keyFlows = [
  reader('changes', 'single', incremental),
  reader('nightly', 'single'),
  synced('single'),
  reader('north', 'shared', incremental),
  reader('south', 'shared', incremental),
  synced('shared'),
  reader('capitals', 'guids', { vanished: 'send', shrinkLimit: 100 }),
  synced('guids'),
  reader('changing', 'respelt', { vanished: 'send', shrinkLimit: 100 }),
  synced('respelt'),
  synced('ordered'),
  synced('versioned', { version: 'version' }),
  synced('delivered', { deliveryId: 'header:x-delivery-id' }),
  synced('listed', { deliveryId: 'header:x-delivery-id', each: '$[*]' }),
  synced('pairs', { key: ['id', 'store'] }),
].flat();

const flows = tab(stepFlows, childFlows, leakFlows, keyFlows, result('end'));

const rows = (prefix, ...days) =>
  days.map((day) => ({ id: `${prefix}${day}`, changed: `2026-03-${String(day).padStart(2, '0')}T00:00:00.000Z` }));

/** What the sources hold at the end. */
const sources = () => ({
  'changes-read': rows('C', 1, 2, 3),
  'nightly-read': rows('C', 1, 2, 3),
  'north-read': rows('N', 10, 20),
  'south-read': rows('S', 1, 2, 3, 21),
  'capitals-read': [1, 2, 3].map((number) => ({ id: uuid(number) })),
  'changing-read': [{ id: uuid(10).toLowerCase() }],
});

function refusal(name, body) {
  if (name.startsWith('leak-')) return { status: 422, body: { error: `Nobody signs in with ${body.word}` } };
  if (name === 'signalled-confirm') return { 'S-case': 422, 'S-retry': BUSY }[body.id];
  if (name === 'parts-call') return body.sku === 'B' ? BUSY : undefined;
  if (name === 'respelt-write') return body.record ? undefined : BUSY;
  if (name === 'ordered-write') return body.record.refused ? 422 : undefined;
  return name.endsWith('-call') ? BUSY : undefined;
}

function driverOf(red) {
  const api = async (...request) => {
    const { status, body } = await red.api(...request);
    assert.ok(status < 300, JSON.stringify(body));
    return body;
  };
  const send = async (to, body, headers) => assert.equal((await red.post(`/${to}`, body, headers)).status, 202);
  const reach = (id, status, count = 1) =>
    until(
      async () => (await red.get(`operations?route=${id}&status=${status}`)).items.length === count,
      `${count} of ${id} to be ${status}`,
    );
  async function run(id, trigger, status = 'completed') {
    const started = await api('POST', `routes/${id}/runs`, { trigger });
    await until(async () => (await red.get(`runs/${started.id}`)).status === status, `a run of ${trigger}`);
  }
  return { api, send, reach, run };
}

async function leaveWorkAtSteps({ send, reach }) {
  for (const id of ['S-wait', uuid(30), 'K', 'S-case', 'S-retry']) await send('signalled', { id, version: 1 });
  await reach('signalled', 'waiting', 5);
  for (const id of ['K', 'S-case', 'S-retry', 'S-early']) await send('shipped', { id, parcel: `P-${id}` });
  for (const status of ['completed', 'clarification', 'retrying']) await reach('signalled', status);
  for (const [id, key, status] of [
    ['impatient', 'I-1', 'clarification'],
    ['approved', 'A-1', 'clarification'],
    ['timed', 'T-1', 'waiting'],
  ]) {
    await send(id, { id: key });
    await reach(id, status);
  }
}

async function leaveChildren({ send, reach }) {
  for (const [id, body] of Object.entries(FAMILIES)) {
    await send(id, body);
    await reach(id, 'retrying');
    await reach(`${id}-lines`, 'completed', body.length ?? 1);
  }
  await send('parts', LINES);
  await reach('parts', 'retrying');
}

async function leakPasswords({ api, send, reach }) {
  for (const [id, more] of [
    ['leak-large', { notes: 'All is well. '.repeat(1500) }],
    ['leak-step', {}],
  ]) {
    const password = `opensesame-${id}`;
    await send(id, { id, password, ...more });
    await reach(id, 'clarification');
    assert.ok((await api('GET', `cases?route=${id}`)).items[0].cause.includes(password), `${id} has not leaked`);
  }
}

async function leaveRuns({ reach, run }, outside) {
  for (const trigger of ['changes', 'nightly']) await run('single', trigger);
  // South begins at north's cursor, and so delivers one of its four rows.
  for (const trigger of ['north', 'south']) await run('shared', trigger);
  await reach('shared', 'completed', 3);
  await run('guids', 'capitals');
  outside.sources['changing-read'] = [{ id: uuid(10) }];
  await run('respelt', 'changing');
  outside.sources = sources();
  await run('respelt', 'changing', 'processing');
  await reach('respelt', 'completed', 2);
  await reach('respelt', 'retrying');
}

async function leaveKeys({ api, send, reach }) {
  await send('ordered', { id: uuid(21), number: 1, refused: true });
  await reach('ordered', 'clarification');
  await api('PUT', 'routes/ordered/automation', { on: false });
  await send('ordered', { id: uuid(21).toLowerCase(), number: 2 });
  const spellings = [uuid(20), uuid(20).toLowerCase(), uuid(20), uuid(20).replace('ABC', 'abc')];
  for (const [index, id] of spellings.entries()) await send('ordered', { id, number: index + 1 });

  await send('versioned', { id: uuid(22), version: 5 });
  await send('versioned', { id: uuid(23), version: 10 });
  await send('versioned', { id: uuid(23).toLowerCase(), version: 8 });
  await reach('versioned', 'completed', 3);

  await send('delivered', { id: uuid(24) }, { 'x-delivery-id': uuid(25) });
  await send('listed', [{ id: 'L-1' }, { id: 'L-2' }], { 'x-delivery-id': uuid(26) });
  await send('pairs', { id: uuid(27), store: 'KIEL' });
  for (const [id, count] of Object.entries({ delivered: 1, listed: 2, pairs: 1 })) await reach(id, 'completed', count);
}

async function work(red, outside) {
  Object.assign(outside, { sources: sources(), refusal });
  const driver = driverOf(red);
  for (const leave of [leaveKeys, leakPasswords, leaveRuns, leaveWorkAtSteps, leaveChildren])
    await leave(driver, outside);
  // By then a heartbeat has seen that no attempt is under way.
  await sleep(2500);
}

module.exports = Object.assign(() => ({ flows, startOutside, work }), { sources });
