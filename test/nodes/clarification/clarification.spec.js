const assert = require('node:assert/strict');
const { flows, node, openCase, reaches, received, send } = require('../../support/flows/orders');
const { NodeRed } = require('../../support/node-red/node-red');
const { until } = require('../../support/wait');

const code = (id, to, func) => node(id, 'function', to, { func, outputs: 1 });
const keep = (name, value) => code(name, null, `flow.set('${name}', [...(flow.get('${name}') ?? []), ${value}]);`);

const around = (routes) => [
  ...flows,
  node('cases', 'dispatch-clarification', null, { routes, wires: [['events'], ['answer']] }),
  keep('events', '{ topic: msg.topic, ...msg.payload }'),
  node('status', 'status', 'statuses', { scope: ['cases'] }),
  keep('statuses', 'msg.status.text'),
  node('ask-in', 'http in', 'ask', { url: '/ask', method: 'post' }),
  code('ask', 'cases', 'return { req: msg.req, res: msg.res, ...JSON.parse(JSON.stringify(msg.payload)) };'),
  node('catch', 'catch', 'answer', { scope: ['cases'] }),
  code('answer', 'control-out', 'msg.payload = { ...msg, req: 0, res: 0, error: msg.error?.message }; return msg;'),
  node('seen-in', 'http in', 'seen', { url: '/seen', method: 'post' }),
  code('seen', 'control-out', 'msg.payload = flow.get(msg.payload.name) ?? []; return msg;'),
];

describe('The clarification node', () => {
  let red;
  before(async () => (red = await NodeRed.start({ flows: around(['orders', 'shop']) })));
  after(() => red?.stop());
  beforeEach(() => received(red));

  const ask = async (msg) => (await red.post('/ask', msg)).body;
  const seen = async (name) => (await red.post('/seen', { name })).body;
  const shows = (text) => until(async () => (await seen('statuses')).at(-1) === text, text);
  const eventsOf = (test, count) =>
    until(async () => {
      const events = (await seen('events')).filter(test);
      return events.length >= count && events;
    });

  it('announces each change of a case in order, masked, and counts the open ones', async () => {
    await shows('no open cases');
    const elsewhere = await openCase(red, 'documents', 'refuse');
    const id = await openCase(red, 'orders', { id: 'A', status: 422, password: 'hunter2' });
    await shows('1 open');
    const edit = { id: 'A', password: '********' };
    const { payload } = await ask({ action: 'reprocess', case: id, edit, note: 'Mended', user: 'clerk' });
    assert.equal(payload.status, 'reprocessing');

    const events = await eventsOf((event) => event.id === id, 3);
    assert.deepEqual(
      events.map(({ topic, status }) => `${topic} ${status}`),
      ['opened open', 'edited reprocessing', 'resolved resolved'],
    );
    assert.deepEqual(events[0].record.payload, { id: 'A', status: 422, password: '********' });
    assert.match(events[0].cause, /refused the record with status 422/);
    assert.deepEqual([events[2].trail[1].user, events[2].trail[1].note], ['clerk', 'Mended']);
    assert.deepEqual((await received(red)).at(-1), { id: 'A', password: 'hunter2' });
    assert.doesNotMatch(JSON.stringify(await seen('events')), /hunter2/);
    assert.ok(!(await seen('events')).some((event) => event.id === elsewhere));
    await shows('no open cases');
  });

  it('lists the open cases of its routes, page by page', async () => {
    const ids = [
      await openCase(red, 'orders', { id: 4711, status: 422 }),
      await openCase(red, 'shop', { type: 'refund' }),
      await openCase(red, 'orders', { id: 'C', status: 422 }),
    ].reverse();
    const list = async (filter) => {
      const { payload, next } = await ask({ action: 'list', filter });
      return [payload.map(({ id }) => id), next];
    };
    assert.deepEqual(await list(), [ids, null]);
    assert.deepEqual(await list({ limit: 2 }), [ids.slice(0, 2), ids[1]]);
    assert.deepEqual(await list({ limit: 2, before: ids[1] }), [[ids[2]], null]);
    assert.deepEqual(await list({ key: 4711 }), [[ids[2]], null]);
    assert.deepEqual(await list({ route: 'documents' }), [[], null]);
  });

  it('closes a row of the list, and tells the second who tries', async () => {
    const id = await openCase(red, 'orders', { id: 'D', status: 422 });
    const { payload: row } = await ask({ topic: 'get', case: String(id) });
    const { payload, socket } = await ask({ action: 'close', payload: row, socket: 'kept' });
    assert.deepEqual([payload.status, socket], ['closed', 'kept']);
    assert.match((await ask({ action: 'close', case: id })).error, /came first/);
  });

  it('defers a case, so that the later records of its key go first', async () => {
    const id = await openCase(red, 'orders', { id: 'E', status: 422 });
    const later = await send(red, 'orders', { id: 'E' }, 'queued');
    const { waitingBehind, behind } = (await ask({ action: 'get', case: id })).payload;
    assert.deepEqual([waitingBehind, behind[0].operation], [1, later.id]);
    const { payload } = await ask({ action: 'defer', case: id });
    assert.deepEqual([payload.status, payload.deferred, payload.waitingBehind], ['open', true, 0]);
    await reaches(red, `operations/${later.id}`, 'completed');
  });

  it('raises an error that names what is wrong with a request', async () => {
    const elsewhere = await openCase(red, 'documents', 'refuse');
    assert.match((await ask({ action: 'close', case: elsewhere })).error, /does not cover/);
    assert.match(
      (await ask({ action: 'delete' })).error,
      /list, get, reprocess, confirm, approve, defer, close, assign, comment, not "delete"/,
    );
    assert.match((await ask({ action: 'close' })).error, /msg\.case/);
    assert.match((await ask({ action: 'list', filter: { status: 'opne' } })).error, /"opne"/);
    await reaches(red, `cases/${elsewhere}`, 'open');
  });

  it('announces the start and end of an outage, and covers all routes if it names none', async () => {
    await red.deploy(around([]).map((one) => (one.id === 'documents' ? { ...one, retryDelay: 0.2 } : one)));
    await Promise.all(Array.from({ length: 25 }, (_, id) => red.post('/documents', { id, status: 503 })));
    const isOutage = ({ topic }) => topic.startsWith('outage');
    const [started] = await eventsOf(isOutage, 1);
    assert.deepEqual([started.topic, started.route], ['outage-started', 'documents']);
    assert.match(started.cause, /503/);
    await received(red, true);
    assert.deepEqual((await eventsOf(isOutage, 2))[1], { ...started, topic: 'outage-ended', ended: 'recovered' });
  });
});
