// Secrets in a real Node-RED. Each begins with `Zq7x`, so that no escape or cut hides a leak from the test.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const { call, dispatch, fn, gather, httpIn, node, rawIn, result, route, rule, tab } = require('../support/flows/flows');
const { NodeRed, VERSIONS } = require('../support/node-red/node-red');
const { startTarget } = require('../support/servers/target');
const { onEachDatabase } = require('../support/store/databases');
const { until } = require('../support/wait');
const { ESCAPES, storedText } = require('./secrets');

const M = '********';
const LEAK = /.{0,80}Zq7x.{0,40}/;
const PASSWORD = 'Zq7x<&"ü/ +%41>-and-a-long-tail';
const ALERTS = [
  node('watch', 'dispatch-clarification', { to: 'log' }),
  fn('log', 'node.warn("ALERT " + JSON.stringify([msg.topic, msg.payload]))'),
];

onEachDatabase('Secrets', (store) => {
  let red;
  let target;

  async function start(nodes, options) {
    red = await NodeRed.start({ env: { DISPATCH_DATABASE: store.location, ERP_KEY: 'Zq7x-env' }, ...options });
    store.cleanUps.push(() => red.stop());
    await red.deploy(tab(nodes, ALERTS));
  }
  const toRoute = (first, properties) => [httpIn('/in', 'r'), route('r', first, properties), result('end')];
  const listed = (path, count) =>
    until(async () => {
      const { items } = await red.get(path);
      return items.length === count && items.reverse();
    }, `${count} of ${path}`);

  /** Nothing that is stored beside the records, shown, found, announced or logged has a secret. */
  async function assertNoLeak() {
    const [cases, operations] = await Promise.all(['cases', 'operations'].map((path) => red.get(path)));
    await until(() => red.log.split('ALERT ["opened"').length > cases.items.length, 'the alerts');
    const details = [
      ...cases.items.map(({ id }) => `cases/${id}`),
      ...operations.items.map(({ id }) => `operations/${id}`),
    ];
    const shown = [cases, operations];
    for (const path of ['cases/groups', 'routes', 'metrics', 'operations.csv', ...details])
      shown.push(await red.get(path));
    for (const text of [await storedText(store.location), JSON.stringify(shown), red.log]) {
      assert.equal(LEAK.exec(text)?.[0], undefined);
    }
    for (const search of ['cases?q=', 'cases?cause=', 'operations?q=']) {
      assert.deepEqual((await red.get(`${search}Zq7x`)).items, []);
    }
  }

  async function assertNeverStored() {
    assert.doesNotMatch(await storedText(store.location, ['bodies']), LEAK);
    if (store.kind !== 'SQLite') return;
    for (const suffix of ['', '-wal']) assert.ok(!fs.readFileSync(store.location + suffix).includes('Zq7x'));
  }

  beforeEach(async () => {
    target = await startTarget();
    store.cleanUps.push(() => target.close());
  });

  it('of the record are masked where a target repeats them, escaped or cut off', async () => {
    await start([...toRoute('a'), call('a', target.url, 'end')]);
    const replies = [
      ...Object.values(ESCAPES).map((escape) => `Nobody has ${escape(PASSWORD)} here`),
      `{"error":"Nobody has ${ESCAPES.asciiJson(PASSWORD)} here"}`,
      ...[200, 500, 4000].map((cut) => '-'.repeat(cut - 11) + ESCAPES.xml(PASSWORD)),
    ];
    target.answer = ({ n }) => ({ status: n === undefined ? 200 : 422, body: replies[n ?? 0] });
    await red.post('/in', { password: PASSWORD });
    for (const n of replies.keys()) await red.post('/in', { n, login: { password: PASSWORD } });
    const cases = await listed('cases', replies.length);
    const [success] = await listed('operations?status=completed', 1);
    assert.equal(cases.filter(({ cause }) => cause.endsWith(`It said: Nobody has ${M} here`)).length, 7);
    assert.equal((await red.get(`operations/${success.id}`)).attemptLog[0].calls[0].reply, `Nobody has ${M} here`);
    await assertNoLeak();
    assert.equal(target.calls[0].body.password, PASSWORD);
  });

  it('are masked in an outage', async () => {
    await start([...toRoute('a', { retryDelay: 60 }), call('a', target.url, 'end')]);
    target.answer = ({ password }) => ({ status: 503, body: `No login with ${ESCAPES.xml(password)}` });
    for (let n = 0; n < 20; n++) await red.post('/in', { password: `${PASSWORD}${n}` });
    await until(() => red.log.includes('ALERT ["outage-started"'), 'the outage');
    assert.match((await red.get('routes')).items[0].outage.cause, /No login with \*{8}$/);
    await assertNoLeak();
  });

  for (const [version, redScript] of Object.entries(VERSIONS)) {
    it(`of ours are masked where a target repeats them, on Node-RED ${version}`, async () => {
      const prepare = `msg.headers = { 'X-Webhook-Key': 'Zq7x-header' };
        msg.cookies = { sid: 'Zq7x-cookie' };
        msg.part = 'Zq7x-template';
        msg.payload = { ...msg.payload, secret: 'Zq7x-body' };
        return msg;`;
      const headers = [{ keyType: 'other', keyValue: 'x-erp-key', valueType: 'other', valueValue: '${ERP_KEY}' }];
      const login = (authType, credentials) => ({ authType, credentials, headers });
      await start(
        [
          ...toRoute('prepare'),
          fn('prepare', prepare, 'a'),
          call('a', `${target.url}/a?key=Zq7x-query&code={{part}}`, 'b', login('bearer', { password: 'Zq7x-bearer' })),
          call('b', `${target.url}/b`, 'end', login('basic', { user: 'shop', password: 'Zq7x-basic' })),
        ],
        { redScript },
      );
      const basic = btoa('shop:Zq7x-basic');
      target.answer = (_, sent) => {
        const values = JSON.stringify(sent).match(/Zq7x-\w+/g);
        return sent.url === '/b' ? { status: 401, body: `No ${basic} or Zq7x-basic` } : { body: values.join(' ') };
      };
      await red.post('/in', {});
      const [{ cause, operation }] = await listed('cases', 1);
      assert.equal(target.calls[1].headers.authorization, `Basic ${basic}`);
      assert.ok(cause.endsWith(`No ${M} or ${M}`), cause);
      const [{ reply }] = (await red.get(`operations/${operation}`)).attemptLog[0].calls;
      assert.deepEqual([...new Set(reply.split(' '))], [M]);
      const sent = new Set(JSON.stringify(target.calls[0]).match(/(?<=Zq7x-)\w+/g));
      assert.deepEqual([...sent].sort(), ['bearer', 'body', 'cookie', 'env', 'header', 'query', 'template']);
      await assertNoLeak();
      await assertNeverStored();
    });
  }

  it('are masked in a reason, an error, and a result that comes late', async () => {
    const code = `msg.apiKey = 'Zq7x-flow';
      msg.reason = 'Not with ' + msg.payload.password + ' or ' + msg.apiKey;
      if (msg.payload.fails) return node.error(msg.reason, msg);
      return msg;`;
    await start([
      ...toRoute('f', { attempts: 1 }),
      fn('f', code, 'gives-up'),
      result('gives-up', { outcome: 'failed' }),
      httpIn('/slow', 'slow'),
      route('slow', 'a', { attempts: 1, timeout: 1 }),
      call('a', target.url, 'end'),
    ]);
    target.answer = async ({ password }) => {
      await listed('cases?route=slow', 1);
      return { status: 422, body: `Not with ${password}` };
    };
    for (const fails of [false, true]) await red.post('/in', { password: PASSWORD, fails });
    const { operation } = (await red.post('/slow', { password: PASSWORD })).body;
    const late = await until(async () => (await red.get(`operations/${operation}`)).attemptLog[0]?.late);
    assert.ok(late.error.message.endsWith(`Not with ${M}`));
    assert.equal((await listed('operations?status=failed', 1))[0].reason, `Not with ${M} or ${M}`);
    assert.ok((await listed('cases?route=r', 1))[0].cause.endsWith(`Not with ${M} or ${M}`));
    // Node-RED itself logs what a Function reports.
    red.log = red.log.replace(/\[error\] \[function:f\].*/, '');
    await assertNoLeak();
  });

  it('of one record are masked for the others of its batch', async () => {
    const list = fn('f', 'msg.payload = msg.payload.map(({ password }) => password); return msg;', 'a');
    await start([...toRoute('j'), gather('j', 2, 'f'), list, call('a', target.url, 'end')]);
    target.answer = (body) => ({ status: 422, body: `Weak ${body.join(' and ')}` });
    for (const password of ['Zq7x-one', 'Zq7x-two']) await red.post('/in', { password });
    for (const { reply } of await listed('cases', 2)) assert.equal(reply.text, `Weak ${M} and ${M}`);
    await assertNoLeak();
  });

  it('are masked in a run’s problem', async () => {
    const source = call('a', target.url, 'r', { authType: 'bearer', credentials: { password: 'Zq7x-bearer' } });
    await start([node('t', 'dispatch-trigger', { to: 'a' }), source, route('r', 'end'), result('end')]);
    for (const [index, answer] of [
      { status: 401, body: 'Who is Zq7x-bearer?' },
      { body: '[{"pwd": Zq7x-page}]' },
    ].entries()) {
      target.answer = () => answer;
      await red.api('POST', 'routes/r/runs', { type: 'full' });
      const failed = await until(async () => (await red.get(`runs/${index + 1}`)).error);
      assert.match(failed.message, /\*{8}/);
    }
    await assertNoLeak();
  });

  it('in a request’s headers and query reach no near miss and no cause', async () => {
    const when = (field, op) => [{ id: 'o', to: 'o', when: [[{ field, op, value: '1' }]] }];
    const readers = [
      ...['header:x-api-key', 'header:X-Functions-Key', 'msg:req.headers.authkey', 'msg:req.headers.*'].map(
        (field) => (id) => dispatch(id, [rule('o', field, 'other')], [['end']]),
      ),
      (id) => dispatch(id, when('msg:req.originalUrl', 'eq'), [['end']]),
      (id) => dispatch(id, when('header:x-webhook-key', 'gt'), [['end']]),
      (id) => route(id, 'end', { deliveryId: 'msg:req.query.token' }),
      (id) => route(id, 'end', { key: 'msg:req.query.*' }),
    ];
    await start([...readers.flatMap((reader, n) => [rawIn(`/in${n}`, `n${n}`), reader(`n${n}`)]), result('end')]);
    const names = ['x-api-key', 'x-functions-key', 'x-webhook-key', 'authKey'];
    const headers = Object.fromEntries(names.map((name, n) => [name, `Zq7x-${n}`]));
    for (const n of readers.keys()) {
      const { body } = await red.post(`/in${n}?token=Zq7x-a&token=Zq7x-b`, {}, headers);
      assert.doesNotMatch(JSON.stringify(body), LEAK);
    }
    const cases = await listed('cases', readers.length);
    assert.deepEqual(cases[0].nearMiss.found, [{ type: 'text', value: M }]);
    assert.deepEqual(
      cases.slice(-3).map(({ error }) => error.code),
      ['unreadable-value', 'several-identifiers', 'several-identifiers'],
    );
    await assertNoLeak();
    await assertNeverStored();
  });

  it('are masked in a record, whose business fields show, and reach the flow', async () => {
    const prepare = `msg.url = '${target.url}/?key=Zq7x-url&page=2'; msg.authKey = 'Zq7x-property'; return msg;`;
    const passOn = 'msg.payload.code = msg.dispatch.query.code; return msg;';
    await start([
      httpIn('/in', 'prepare'),
      fn('prepare', prepare, 'r'),
      route('r', 'f'),
      fn('f', passOn, 'a'),
      call('a', '', 'end'),
      result('end'),
    ]);
    target.answer = ({ code }, { url }) => ({ status: 404, body: `No ${url} for ${code}` });
    const open = { key: 'A-17', businessKey: 'B-1', author: 'Ann', passenger: 'Bo', sessionTitle: 'Opening' };
    const headers = { 'idempotency-key': 'once', 'x-shop-key': 'Zq7x-header', 'x-webhook-key': 'Zq7x-hook' };
    await red.post('/in?code=Zq7x-code', { ...open, authKey: 'Zq7x-field' }, headers);
    const [{ id }] = await listed('cases', 1);
    const { record } = await red.get(`cases/${id}`);
    assert.deepEqual(record.payload, { ...open, authKey: M });
    assert.deepEqual([record.headers['idempotency-key'], record.headers['x-webhook-key']], ['once', undefined]);
    assert.match(record.properties.url, /\?key=\*{8}#\d&page=2$/);
    assert.deepEqual([target.calls[0].url, target.calls[0].body.code], ['/?key=Zq7x-url&page=2', 'Zq7x-code']);
    await assertNoLeak();
  });
});
