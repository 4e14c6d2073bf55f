const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { ENDPOINTS } = require('../../dist/lib/api/table');
const { flows, openCase, reaches, received, rules, send } = require('../support/flows/orders');
const { NodeRed, scratchFolder } = require('../support/node-red/node-red');

describe('The API over HTTP', () => {
  let red;
  before(async () => (red = await NodeRed.start({ flows, settings: { httpNodeCors: { origin: '*' } } })));
  after(() => red?.stop());

  const raw = (call, init) => fetch(`${red.url}/dispatch/api/${call}`, { method: 'POST', ...init });
  async function refusal(...request) {
    const { status, body } = await red.api(...request);
    return `${status} ${body.code}: ${body.message}`;
  }

  describe('requests', () => {
    it('are refused with a status, a code and the cause', async () => {
      for (const [request, expected] of [
        [['GET', 'operations?status=done'], /^400 bad-request: .*"done"; allowed: .*queued/],
        [['GET', 'operations?state=failed'], /^400 .*state is not allowed/],
        [['GET', 'operations?limit=0'], /^400 .*limit/],
        [['GET', 'operations?before=abc'], /^400 .*before/],
        [['GET', 'operations?key[a]=1'], /^400 .*key/],
        [['GET', 'operations?from=2026-02-30'], /^400 bad-time/],
        [['GET', 'operations.csv?to=03/04/2026'], /^400 bad-time/],
        [['GET', 'operations/chart?from=2026-02-02&to=2026-02-01'], /^400 period-reversed/],
        [['GET', 'operations/999'], /^404 operation-not-found/],
        [['GET', 'cases/%E0'], /^404 id-not-found/],
        [['GET', 'nothing'], /^404 call-not-found/],
        [['GET', 'cases/close'], /^405 wrong-method/],
        [['POST', 'cases/999/close'], /^404 case-not-found/],
        [['POST', 'cases/1/close', []], /^400 .*object/],
        [['POST', 'cases/1/close?note=x'], /^400 json-needed/],
        [
          ['POST', 'cases/1/close', 'note=x', { 'content-type': 'application/x-www-form-urlencoded' }],
          /^400 json-needed/,
        ],
        [['POST', 'cases/1/close', '{"note":'], /^400 request-unreadable/],
        [['POST', 'cases/1/reprocess', { payload: 'x'.repeat(6e6) }], /^413 request-too-large/],
        [['POST', 'lookup', `{"rules":[],"payload":${'['.repeat(1e5)}${']'.repeat(1e5)}}`], /^413 too-deep/],
        [['PUT', 'routes/orders/automation', { on: 'false' }], /^400 .*true or false/],
        [['PUT', 'routes/nowhere/automation', { on: true }], /^404 route-not-found/],
        [['GET', 'cases/999', undefined, { 'accept-language': 'de-AT,en;q=0.5' }], /Es gibt keinen Klärfall C-999/],
      ]) {
        assert.match(await refusal(...request), expected);
      }
    });

    it('from another site’s page trigger nothing', async () => {
      const id = await openCase(red, 'orders', { id: 'cross-site', status: 422 });
      const origin = 'http://other.example';
      const senders = [
        { origin },
        { origin: 'null' },
        { 'sec-fetch-site': 'cross-site' },
        { 'sec-fetch-site': 'same-site' },
      ];
      const bodies = [undefined, new URLSearchParams(), new URLSearchParams('note=x'), '{"note":"x"}', new FormData()];
      for (const headers of senders) {
        for (const body of bodies) assert.equal((await raw(`cases/${id}/close`, { headers, body })).status, 403);
        for (const { method, path: call } of ENDPOINTS.filter((one) => one.method !== 'GET')) {
          assert.match(await refusal(method, call.replace(':id', id), {}, headers), /^403 cross-site/);
        }
      }
      const preflight = { method: 'OPTIONS', headers: { origin, 'access-control-request-method': 'POST' } };
      assert.equal((await raw(`cases/${id}/close`, preflight)).headers.get('access-control-allow-origin'), null);
      assert.equal((await red.get(`cases/${id}`)).status, 'open');
    });

    it('from a script or the own page work without a body, also behind a proxy', async () => {
      const origin = 'http://proxy.example';
      const senders = [
        {},
        { origin: red.url },
        { origin, 'sec-fetch-site': 'same-origin' },
        { origin, 'x-forwarded-host': 'proxy.example' },
        { origin, 'x-requested-with': 'fetch' },
      ];
      for (const [index, headers] of senders.entries()) {
        const id = await openCase(red, 'orders', { id: `script-${index}`, status: 422 });
        assert.equal((await (await raw(`cases/${id}/close`, { headers })).json()).status, 'closed');
      }
    });
  });

  describe('cases', () => {
    it('go to the first of two clicks', async () => {
      const id = await openCase(red, 'orders', { id: 'twice', status: 422 });
      const answers = await Promise.all([1, 2].map(() => red.api('POST', `cases/${id}/reprocess`)));
      assert.deepEqual(new Set(answers.map(({ status }) => status)), new Set([200, 409]));
      const { next } = await reaches(red, `cases/${id}`, 'superseded');
      assert.deepEqual(
        (await red.get(`cases/${next}`)).trail.map((entry) => `${entry.case} ${entry.action}`),
        [`${id} opened`, `${id} reprocessed`, `${id} superseded`, `${next} opened`],
      );
    });

    it('show no secret anywhere, while an edit keeps it', async () => {
      const order = { id: 'secret', status: 401, login: { password: 'hunter2' } };
      const id = await openCase(red, 'orders', order);
      const { record, operation } = await red.get(`cases/${id}`);
      assert.match(await refusal('POST', `cases/${id}/reprocess`, { payload: '{"id": ' }), /^400 broken-json/);
      const groups = await red.get('cases/groups');
      await red.api('POST', `cases/${id}/reprocess`, { payload: JSON.stringify({ ...record.payload, status: 200 }) });
      const detail = await reaches(red, `cases/${id}`, 'resolved');
      assert.deepEqual([detail.record, detail.edited.payload.status], [record, 200]);
      assert.deepEqual((await received(red)).at(-1), { ...order, status: 200 });
      const shown = await Promise.all(
        ['cases', `operations/${operation}`, 'operations.csv'].map((call) => red.get(call)),
      );
      assert.equal(detail.reply.text, 'Nobody has ********');
      assert.doesNotMatch(JSON.stringify([detail, groups, shown]), /hunter2/);
    });

    it('keep a SharedSecret through an edit of XML, and take an unchanged edit for none', async () => {
      const xml = '<cXML><SharedSecret>abra</SharedSecret><Do>refuse</Do></cXML>';
      const first = await openCase(red, 'documents', xml, { 'content-type': 'text/xml' });
      const { payload, format } = (await red.get(`cases/${first}`)).record;
      assert.deepEqual([payload, format], [xml.replace('abra', '********'), 'xml']);
      await red.api('POST', `cases/${first}/reprocess`, { payload });
      const { next, edited, trail } = await reaches(red, `cases/${first}`, 'superseded');
      assert.deepEqual([edited, trail[1].action], [null, 'reprocessed']);
      await red.api('POST', `cases/${next}/reprocess`, { payload: payload.replace('refuse', 'book') });
      await reaches(red, `cases/${next}`, 'resolved');
      assert.equal((await received(red)).at(-1), xml.replace('refuse', 'book'));
    });
  });

  describe('exports', () => {
    it('keep keys as text in a spreadsheet', async () => {
      for (const id of ['=1+1 csv', '@SUM(A1) csv', 'a;=2 "csv"']) await send(red, 'orders', { id }, 'completed');
      const response = await raw('operations.csv?q=csv', { method: 'GET' });
      assert.match(response.headers.get('content-disposition'), /operations\.csv/);
      const [head, ...rows] = Buffer.from(await response.arrayBuffer())
        .toString()
        .trimEnd()
        .split('\r\n');
      assert.match(head, /^\ufeffid,createdAt,routeName,key,status/);
      assert.deepEqual(
        rows.map((row) => row.split(',')[3]),
        ['"a;=2 ""csv"""', "'@SUM(A1) csv", "'=1+1 csv"],
      );
    });

    it('have every row of a list that is longer than a page', async () => {
      await red.api('PUT', 'routes/documents/automation', { on: false });
      for (let wave = 0; wave < 11; wave++)
        await Promise.all(Array.from({ length: 50 }, () => red.post('/documents', {})));
      const rows = (await red.get('operations.csv?route=documents&status=queued')).trimEnd().split('\r\n');
      assert.deepEqual([rows.length, new Set(rows).size], [551, 551]);
      assert.equal((await red.get('operations?limit=9999')).items.length, 500);
      assert.deepEqual((await red.api('POST', 'routes/documents/backlog/close')).body, { count: 550 });
    });

    it('escape the labels of metrics', async () => {
      assert.ok((await red.get('metrics')).includes('{route="documents",name="Documents \\"A\\\\B\\""} '));
    });
  });

  describe('rules', () => {
    const lookUp = async (trial) => (await red.api('POST', 'lookup', { rules, ...trial })).body;

    it('are looked up for objects, text, headers and the first of several records', async () => {
      assert.equal((await lookUp({ payload: { type: 'order' } })).to, 'orders');
      assert.deepEqual((await lookUp({ payload: '{"all":[{"type":"order"}]}', each: 'all' })).payload, {
        type: 'order',
      });
      assert.equal((await lookUp({ payload: { type: 'refund' } })).nearMiss.found[0].value, 'refund');
      const byHeader = [{ id: 'h', to: 'out', when: [[{ field: 'header:x-topic', op: 'gt', value: '1' }]] }];
      assert.equal((await lookUp({ rules: byHeader, payload: {}, headers: { 'X-Topic': '2' } })).rule, 'h');
      assert.equal((await lookUp({ rules: byHeader, headers: { 'X-Topic': 'a' } })).error.code, 'unreadable-value');
    });

    it('are refused or explained if they have mistakes', async () => {
      const malformed = [{ id: 'm', to: 'out', when: [[{ field: '$.a[', op: 'exists' }]] }];
      assert.match(await refusal('POST', 'lookup', { rules: malformed, payload: {} }), /^400 invalid-rule/);
      assert.match(await refusal('POST', 'lookup', { rules, payload: '{"type":' }), /^400 broken-json/);
      const [finding] = (await red.api('POST', 'rules/check', { rules: malformed })).body.findings;
      assert.match(finding.message, /is malformed/);
      const { body } = await red.api('POST', 'rules/fields', { payload: '<a b="1"/>' });
      assert.deepEqual(body.fields.at(-1), { field: '/a/@b', example: '1' });
    });
  });

  describe('routes', () => {
    const route = async (id) => (await red.get('routes')).items.find((item) => item.id === id);
    const run = async (request) =>
      reaches(red, `runs/${(await red.api('POST', 'routes/customers/runs', request)).body.id}`, 'completed');

    it('run, take pasted keys, and have their cursor set back', async () => {
      assert.equal((await run({ type: 'full' })).counts.completed, 2);
      const { id, type, counts, missingKeys } = await run({ keys: '007;\r\n009' });
      assert.deepEqual([type, counts.total, missingKeys], ['keys', 1, ['009']]);
      const { input, runTypes, lastRun, cursor } = await route('customers');
      assert.deepEqual([input, runTypes.length, lastRun.id, cursor.slice(0, 10)], ['trigger', 3, id, '2026-01-02']);
      assert.match((await red.api('PUT', 'routes/customers/cursor', { value: '2025-06-01' })).body.cursor, /^2025-0/);
      assert.match(await refusal('POST', `runs/${id}/cancel`), /^409 run-ended/);
      assert.match(await refusal('POST', 'routes/orders/runs', { type: 'full' }), /^409 fed-by-dispatch/);
      assert.match(await refusal('POST', 'routes/customers/runs', { type: 'full', keys: ['7'] }), /^400 keys-unwanted/);
      assert.match(await refusal('POST', 'routes/customers/runs', { keys: [2 ** 60] }), /^400 send-as-text/);
    });

    it('stay listed after they are deleted, until their work has been moved', async () => {
      await red.api('PUT', 'routes/customers/automation', { on: false });
      await red.deploy(flows.map((node) => (node.id === 'orders-in' ? { ...node, wires: [['customers']] } : node)));
      await send(red, 'orders', { id: 'left behind' }, 'queued');
      await red.deploy(flows.filter(({ id }) => id !== 'customers'));
      const { state, backlog } = await route('customers');
      assert.deepEqual([state, backlog], ['gone', 1]);
      assert.deepEqual((await red.api('POST', 'routes/customers/backlog/move', { to: 'orders' })).body, { count: 1 });
      assert.equal(await route('customers'), undefined);
    });
  });
});

describe('The API with a damaged store', () => {
  it('answers 503 with the cause, and still looks rules up', async () => {
    const folder = scratchFolder();
    const database = path.join(folder, 'dispatch.sqlite');
    fs.writeFileSync(database, 'not a database '.repeat(100));
    const red = await NodeRed.start({ settings: { dispatch: { database } } });
    try {
      const { status, headers, body } = await red.api('GET', 'operations.csv');
      assert.deepEqual([status, headers.get('retry-after'), body.code], [503, '5', 'store-damaged']);
      assert.equal((await red.api('POST', 'lookup', { rules, payload: {} })).status, 200);
    } finally {
      await red.stop();
      fs.rmSync(folder, { recursive: true });
    }
  });
});
