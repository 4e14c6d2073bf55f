// The stores of release 6317295 in the current code. Its scenario shows how they came to hold what is expected here.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { NodeRed, freePort } = require('../support/node-red/node-red');
const { audit } = require('../support/store/audit');
const { onEachDatabase } = require('../support/store/databases');
const { until } = require('../support/wait');
const { loadDump } = require('./dumps');
const { startProxy } = require('./proxy');

const fixture = (name) => fs.readFileSync(path.join(__dirname, '6317295', name), 'utf8');
/** These orders filled the route's concurrency at the kill, and these waited in the queue. */
const RUNNING = ['401', '501', '503', '505', '507', '509', '511', '513', '515', '517'];
const QUEUED = ['519', '521', '523'];

onEachDatabase('A store of release 6317295', (store) => {
  let dump;
  let proxy;
  let red;

  const list = async (call) => (await red.get(call)).items.reverse();
  const statuses = async (filter) => (await list(`operations?${filter}`)).map(({ status }) => status);
  const first = async (filter) => red.get(`operations/${(await list(`operations?${filter}`))[0].id}`);
  const outcomes = async (filter) => (await first(filter)).attemptLog.map(({ outcome }) => outcome);
  const route = async (id) => (await list('routes')).find((found) => found.id === id);
  const backlogIs = (id, backlog) => until(async () => (await route(id)).backlog === backlog, `${id} to drain`);
  const revisions = (key) => proxy.booked().flatMap(({ id, revision }) => (id === key ? [revision] : []));

  beforeEach(async () => {
    dump = fixture(`${store.kind.toLowerCase()}.sql`);
    await loadDump(store, dump);
    const port = await freePort();
    proxy = await startProxy(port);
    store.cleanUps.push(() => proxy.close());
    red = await NodeRed.start({
      port,
      flows: JSON.parse(fixture('flows.json')),
      settings: { dispatch: { retentionDays: 365_000 } },
      env: { ...proxy.env, DISPATCH_DATABASE: store.location },
    });
    store.cleanUps.push(() => red.stop());
  });

  async function checkResumedWork() {
    // Two orders wait behind the case of their key.
    await backlogIs('shop-orders', 2);
    await backlogIs('sync-customers', 0);
    const booked = proxy.booked().map(({ id, number }) => id ?? number);
    const expected = ['00007', '00008', '301', '301', '301', '401', '401', ...RUNNING, ...QUEUED];
    assert.deepEqual(booked.toSorted(), expected.toSorted());
    for (const key of ['301', '401']) assert.deepEqual(revisions(key), [1, 2, 3]);

    for (const key of RUNNING) assert.deepEqual(await outcomes(`key=${key}`), ['unknown', 'completed']);
    for (const key of QUEUED) assert.deepEqual(await outcomes(`key=${key}`), ['completed']);
    assert.deepEqual(await outcomes('key=301'), ['retry', 'completed']);
    assert.deepEqual(await outcomes('run=2&key=00007'), ['retry', 'completed']);
    assert.deepEqual(await outcomes('run=2&key=00008'), ['unknown', 'completed']);
    for (const { headers } of proxy.calls.filter(({ url }) => url === '/erp/orders')) {
      assert.ok(dump.includes(`'${headers['idempotency-key']}'`), 'an idempotency key has changed');
    }
  }

  async function checkHistory() {
    assert.deepEqual((await red.get('summary')).operations, {
      queued: 5,
      running: 0,
      retrying: 0,
      waiting: 0,
      completed: 74,
      clarification: 3,
      failed: 3,
      skipped: 0,
    });
    const { record, ruleName, attemptLog } = await first('key=101');
    assert.deepEqual(record.payload, { type: 'order', id: '101', customer: 'C-100', note: 'Größe 😀' });
    assert.deepEqual([ruleName, attemptLog.map(({ snapshot }) => snapshot)], ['Orders', [1]]);
    assert.equal((await first('key=301')).attemptLog[0].reply.status, 503);
  }

  async function checkSnapshotsAndDraft() {
    const routesOf = async (id) =>
      (await red.get(`snapshots/${id}`)).nodes.filter(({ type }) => type === 'dispatch-route').length;
    assert.deepEqual([await routesOf(1), await routesOf(2)], [3, 4]);
    const { nodes, changes } = await red.get('draft');
    assert.deepEqual([nodes.map(({ id }) => id), changes.length], [['shop-orders'], 1]);
    assert.match(changes[0].text, /from 8 to 3/);
  }

  async function checkCases() {
    const cases = await list('cases');
    assert.deepEqual(
      cases.map(({ key, status, error }) => [key, status, error.code]),
      [
        ['201', 'open', 'target-refused'],
        ['203', 'closed', 'target-refused'],
        ['205', 'resolved', 'target-refused'],
        [null, 'open', 'broken-json'],
        ['00013', 'open', 'target-refused'],
      ],
    );
    const [refused, closed, edited, broken] = await Promise.all(cases.map(({ id }) => red.get(`cases/${id}`)));
    assert.match(refused.cause, /Customer nobody is unknown/);
    assert.equal(closed.trail.at(-1).note, 'Cancelled by phone');
    assert.equal(edited.edited.payload.customer, 'C-205');
    assert.equal(broken.record.payload, '{"type": "order", "id":');

    const payload = { ...refused.record.payload, customer: 'C-201', revision: 1 };
    await red.api('POST', `cases/${refused.id}/reprocess`, { payload });
    await backlogIs('shop-orders', 0);
    assert.deepEqual(revisions('201'), [1, 2, 3]);
    assert.equal((await red.get(`cases/${refused.id}`)).status, 'resolved');
  }

  async function checkHeldWork() {
    assert.deepEqual(await statuses('route=shop-complaints'), ['failed', 'queued', 'queued', 'queued']);
    await red.api('PUT', 'routes/shop-complaints/automation', { on: true });
    await backlogIs('shop-complaints', 0);
    assert.deepEqual(await statuses('route=shop-complaints'), ['failed', 'completed', 'completed', 'completed']);
  }

  async function checkDeliveryId() {
    const { record, parent } = await first('key=101');
    const { body } = await red.post('/webshop', record.payload, { 'x-delivery-id': 'delivery-1' });
    assert.deepEqual([body.status, body.operation], ['duplicate', parent]);
  }

  async function checkRuns() {
    await red.api('POST', 'routes/sync-customers/runs', { type: 'incremental' });
    await until(async () => (await red.get('runs/3')).status === 'completed');
    const runs = await list('runs');
    assert.deepEqual(
      runs.map(({ type, status, counts }) => [type, status, counts.completed, counts.clarification, counts.unchanged]),
      [
        ['full', 'completed', 24, 1, 0],
        ['keys', 'completed', 2, 0, 0],
        // The cursor leaves one customer to read, and the stored digest shows that it is unchanged.
        ['incremental', 'completed', 0, 0, 1],
      ],
    );
    assert.match(runs[2].since, /^2026-01-25T/);
  }

  it('opens whole under that release’s example flows, and its work finishes', async () => {
    await checkResumedWork();
    await checkHistory();
    await checkSnapshotsAndDraft();
    await checkCases();
    await checkHeldWork();
    await checkDeliveryId();
    await checkRuns();
    const { routes } = await audit(store.location);
    assert.deepEqual(new Set(routes.flatMap(({ lanes }) => Object.values(lanes))), new Set([0]), 'the queue is empty');
    if (store.kind === 'PostgreSQL') {
      assert.deepEqual(await store.query('select from job'), []);
      const triggers = 'select from information_schema.triggers where trigger_schema = current_schema';
      assert.deepEqual(await store.query(triggers), []);
    }
  });
});
