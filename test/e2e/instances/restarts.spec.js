const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { call, dispatch, httpIn, node, result, route, rule, tab } = require('../../support/flows/flows');
const { NodeRed } = require('../../support/node-red/node-red');
const { startTarget } = require('../../support/servers/target');
const { until } = require('../../support/wait');

describe('Acknowledged orders', () => {
  let red;
  let erp;
  const KEY = { t: 'set', p: 'headers', pt: 'msg', to: '{"idempotency-key": dispatch.idempotencyKey}', tot: 'jsonata' };
  const flows = (properties, version = '') =>
    tab(
      httpIn('/webshop', 'd'),
      dispatch('d', [rule('orders', 'type', 'order')], [['orders']]),
      route('orders', 'key', { key: 'id', retryDelay: 0.05, repeat: 'always', ...properties }),
      node('key', 'change', { rules: [KEY], to: 'erp' }),
      call('erp', erp.url, 'end', { name: `ERP${version}` }),
      result('end'),
    );
  const order = async (id, more, headers) =>
    assert.equal((await red.post('/webshop', { type: 'order', id, ...more }, headers)).status, 202);
  const completed = (count) =>
    until(
      async () => (await red.get('operations?route=orders&status=completed&limit=500')).items.length === count,
      `${count} completed`,
      50_000,
    );
  const restart = async (signal) => {
    await red.kill(signal);
    await red.launch();
  };

  beforeEach(async () => (erp = await startTarget()));
  afterEach(async () => {
    await red.stop();
    erp.close();
  });

  const STEADY = { attempts: 100, retryDelay: 0.001 };
  const interruptions = {
    'a full deploy': () => red.deploy(flows(STEADY, 2)),
    'a deploy of modified nodes': () => red.deploy(flows({ ...STEADY, name: 'renamed' }, 2), 'nodes'),
    SIGTERM: () => restart('SIGTERM'),
    'kill -9': () => restart('SIGKILL'),
  };
  for (const [kind, interrupt] of Object.entries(interruptions)) {
    it(`all 60 are booked after ${kind}, with a target that fails two calls in three`, async () => {
      let answered = 0;
      // The orders that fail are asked to wait, so that the interruption finds them still to be done.
      let patience = '2';
      erp.answer = () => (++answered % 3 === 0 ? 201 : { status: 503, headers: { 'retry-after': patience } });
      red = await NodeRed.start({ flows: flows(STEADY) });
      const ids = Array.from({ length: 60 }, (_, index) => index + 1);
      await Promise.all(ids.map((id) => order(id)));
      await until(() => erp.calls.length >= 55 && erp.booked().length > 0);
      assert.ok(erp.booked().length < 60);
      patience = '0';
      await interrupt();
      await completed(60);
      assert.deepEqual(new Set(erp.booked().map(({ id }) => id)), new Set(ids));
    });
  }

  it('is retried after a restart with its headers, less credentials', async () => {
    erp.answer = () => ({ status: 503, headers: { 'retry-after': '1' } });
    red = await NodeRed.start({ flows: flows() });
    await order(7, {}, { authorization: 'Bearer very-secret', 'x-shop': 'north' });
    await until(async () => (await red.get('operations/2')).status === 'retrying');
    await red.kill();
    erp.answer = () => 201;
    await red.launch();
    await completed(1);
    assert.equal((await red.get('operations/2')).record.headers['x-shop'], 'north');
    const files = fs.readdirSync(red.userDir).filter((name) => name.startsWith('dispatch.sqlite'));
    const onDisk = Buffer.concat(files.map((name) => fs.readFileSync(path.join(red.userDir, name))));
    assert.deepEqual([onDisk.includes('north'), onDisk.includes('very-secret')], [true, false]);
  });

  it('twenty that wait and one being sent all end, and the interrupted attempt is in History', async () => {
    erp.answer = ({ id }) => (id === 0 ? new Promise(() => undefined) : 503);
    red = await NodeRed.start({ flows: flows({ attempts: 100 }) });
    for (let id = 0; id <= 20; id++) await order(id);
    await until(() => new Set(erp.calls.map(({ body }) => body.id)).size === 21);
    await red.deploy(flows({ attempts: 100 }, 2));
    erp.answer = () => 201;
    await restart('SIGTERM');
    await completed(21);
    const { attemptLog, idempotencyKey } = await red.get('operations/2');
    assert.deepEqual([attemptLog[0].outcome, attemptLog[0].error.code], ['unknown', 'interrupted']);
    const keys = erp.calls.filter(({ body }) => body.id === 0).map(({ headers }) => headers['idempotency-key']);
    assert.deepEqual(new Set(keys), new Set([idempotencyKey]));
  });

  it('the events of one order are booked in order, although the first fails once', async () => {
    erp.answer = () => (erp.calls.length === 1 ? 503 : 201);
    red = await NodeRed.start({ flows: flows({ retryDelay: 0.3 }) });
    for (const event of ['created', 'paid', 'cancelled']) await order(31, { event });
    await completed(3);
    assert.deepEqual(
      erp.booked().map(({ event }) => event),
      ['created', 'paid', 'cancelled'],
    );
  });
});
