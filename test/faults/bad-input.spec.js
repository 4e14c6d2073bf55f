// All against one Node-RED with a small heap. A request that takes longer than PATIENCE fails its test.
const assert = require('node:assert/strict');
const { gzipSync } = require('node:zlib');
const { dispatch, fn, rawIn, result, route, rule, tab } = require('../support/flows/flows');
const { NodeRed } = require('../support/node-red/node-red');
const { until } = require('../support/wait');

const MIB = 1024 * 1024;
const PATIENCE = 20_000;

describe('Bad input, with 384 MiB of heap', () => {
  let red;
  const pattern = { id: 'slow', to: 'slow', when: [[{ field: 'text', op: 'regex', value: '^(a+)+$' }]] };
  const inspect = `
    msg.reason = JSON.stringify([Object.keys(msg.payload), Object.getPrototypeOf(msg.payload).admin, msg.admin]);
    return msg;`;
  const flows = tab(
    rawIn('/rules', 'rules'),
    dispatch('rules', [pattern, rule('xml', '/Order/Id', '1'), rule('rest')], [['plain'], ['plain'], ['plain']]),
    route('plain', 'done'),
    ...Object.entries({ each: '$[*]', elements: '/a/b' }).map(([id, each]) => [
      rawIn(`/${id}`, id),
      route(id, 'done', { each }),
    ]),
    rawIn('/csv', 'csv'),
    route('csv', 'done', { format: 'csv' }),
    result('done'),
    rawIn('/keys', 'keys'),
    route('keys', 'inspect', { key: '__proto__.id' }),
    fn('inspect', inspect, 'reject'),
    rawIn('/rejected', 'rejected'),
    route('rejected', 'reject'),
    result('reject', { outcome: 'failed' }),
  );
  before(async () => (red = await NodeRed.start({ flows, nodeArgs: ['--max-old-space-size=384'] })));
  after(() => red.stop());

  async function post(endpoint, body, headers) {
    const signal = AbortSignal.timeout(PATIENCE);
    const response = await fetch(red.url + endpoint, { method: 'POST', body, headers, signal }).catch((cause) => {
      throw new Error(/FATAL.*/.exec(red.log)?.[0] ?? 'No answer', { cause });
    });
    return { ...(await response.json()), status: response.status };
  }
  const newest = async () => (await red.get('operations?limit=1')).items[0]?.id;
  const ended = (id) =>
    until(async () => {
      const operation = await red.get(`operations/${id}`);
      return !['queued', 'running'].includes(operation.status) && operation;
    });
  const listOf = (count, item) => `[${Array(count).fill(item).join()}]`;

  const pastLimits = {
    'one byte more than 16 MiB': ['/rules', 'too-large', () => `"${'x'.repeat(16 * MIB - 1)}"`],
    'a small body that unpacks to a gigabyte': [
      '/rules',
      'too-large',
      () => Buffer.concat(Array(100).fill(gzipSync(Buffer.alloc(10 * MIB)))),
      { 'content-encoding': 'gzip' },
    ],
    'JSON with 257 levels': ['/rules', 'too-deep', () => '['.repeat(257) + ']'.repeat(257)],
    'JSON with eight million levels': ['/rules', 'too-deep', () => '['.repeat(8e6) + ']'.repeat(8e6)],
    'XML with two million levels': ['/rules', 'too-deep', () => '<a>'.repeat(2e6) + '</a>'.repeat(2e6)],
    'four million rows of CSV': ['/csv', 'csv-too-large', () => `a,b\n${'1,2\n'.repeat(4e6)}`],
    '10,001 items': ['/each', 'too-many-items', () => listOf(10_001, '{}')],
    'eight million items': ['/each', 'too-many-items', () => `[${'1,'.repeat(8e6)}1]`],
    'two million XML items': ['/elements', 'too-many-items', () => `<a>${'<b/>'.repeat(2e6)}</a>`],
    'items that each repeat a long header': [
      '/each',
      'too-large',
      () => listOf(10_000, '{}'),
      { 'x-note': 'x'.repeat(15_000) },
    ],
  };
  for (const [kind, [endpoint, code, body, headers]] of Object.entries(pastLimits)) {
    it(`${kind}: is refused, and nothing is stored`, async () => {
      const before = await newest();
      const answer = await post(endpoint, body(), headers);
      assert.deepEqual([answer.status, answer.code, await newest()], [413, code, before]);
    });
  }

  const line = { sku: 'K-5', name: 'Kaffeemühle', quantity: 2, price: '19.90' };
  const xmlLine = '<Line sku="K-5"><Name>Kaffeemühle</Name><Quantity>2</Quantity></Line>';
  const withinLimits = {
    'exactly 16 MiB': () => `"${'x'.repeat(16 * MIB - 2)}"`,
    'an order of 15 MB in JSON': () => `{"lines":${listOf(230_000, JSON.stringify(line))}}`,
    'an order of 15 MB in XML': () => `<Order><Id>1</Id>${xmlLine.repeat(215_000)}</Order>`,
    'JSON with 256 levels': () => '['.repeat(256) + ']'.repeat(256),
    'text that would make a pattern backtrack': () => JSON.stringify({ text: `${'a'.repeat(100_000)}!` }),
  };
  for (const [kind, body] of Object.entries(withinLimits)) {
    it(`${kind}: is completed`, async () => {
      const { status, operation } = await post('/rules', body());
      assert.equal(status, 202);
      await until(async () => (await red.get('operations?limit=1&status=completed')).items[0].id === operation + 1);
    });
  }

  it('10,000 items: are stored', async () => {
    await red.api('PUT', 'routes/each/automation', { on: false });
    assert.equal((await post('/each', listOf(10_000, '{}'))).items.length, 10_000);
  });

  it('entities: are not expanded, and the document is kept as a case', async () => {
    const entities = Array.from({ length: 10 }, (_, level) => `<!ENTITY e${level + 1} "${`&e${level};`.repeat(10)}">`);
    const bomb = `<!DOCTYPE Order [<!ENTITY e0 "ha">${entities.join('')}]><Order><Id>&e10;</Id></Order>`;
    const { status, code, operation } = await post('/rules', bomb);
    assert.deepEqual([status, code, (await ended(operation)).status], [400, 'broken-xml', 'clarification']);
  });

  it('__proto__ and constructor: stay ordinary keys, in a field and as a business key', async () => {
    const body = '{"__proto__":{"admin":true,"id":"__proto__"},"constructor":{"prototype":{"admin":true}}}';
    const { key, reason } = await ended((await post('/keys?__proto__[admin]=1', body)).operation);
    assert.deepEqual([key, JSON.parse(reason)], ['__proto__', [['__proto__', 'constructor'], null, null]]);
  });

  it('failed attempts: do not keep their records in memory', async () => {
    const body = JSON.stringify('€'.repeat(1000) + 'x'.repeat(4 * MIB));
    for (let sent = 0; sent < 60; sent++) assert.equal((await post('/rejected', body)).status, 202);
    await until(async () => (await red.get('operations?route=rejected&status=failed&limit=100')).items.length === 60);
  });
});
