const assert = require('node:assert/strict');
const path = require('node:path');
const { SaxesParser } = require('saxes');
const { fn, node } = require('../support/flows/flows');
const tested = require('../support/flows/tested-flows');
const { NodeRed, VERSIONS } = require('../support/node-red/node-red');
const { startTarget } = require('../support/servers/target');
const { testFolder } = require('../support/testing');
const { until } = require('../support/wait');

const { answerAsErp, callNode, changed, order, orderFlows, reaches, sendUntil, STAMP, TOKEN } = tested;

describe('Save as test, and node-red-dispatch-test', () => {
  const saved = {};
  let red, target, flows, home, sent;

  /** Runs the named tests, or all, on the flows with these changes. */
  function run(changes, { names = Object.keys(saved), more = [], args = [], env } = {}) {
    home.write('flows.json', changed(flows, changes, ...more));
    return home.run(
      ['--user-dir', '.', ...args, ...names.map((name) => home.write(`${name}.json`, saved[name]) && `${name}.json`)],
      env,
    );
  }

  before(async function () {
    this.timeout(180_000);
    let isBusy = true;
    target = await startTarget((body, call) =>
      body.id === 'retried' && isBusy ? ((isBusy = false), 503) : answerAsErp(body, call),
    );
    red = await NodeRed.start();
    await red.deploy((flows = orderFlows(target.url)));
    home = testFolder();
    const enter = (key, value) => red.api('POST', 'tables/payments/entries', { entries: [{ key, value }] });
    const save = async (name, { id }) => (saved[name] = await red.get(`operations/${id}/test`));
    await enter('card', 'CC');

    await save('plain', await sendUntil(red, order('plain', { password: 'open-sesame-77', pin: { secret: 4711 } })));
    await save('key', await sendUntil(red, order('key', { customer: 'key' })));
    await save('retried', await sendUntil(red, order('retried')));
    await save('refused', await sendUntil(red, order('refused', { customer: 'nobody' }), 'clarification'));
    await save('lacking', await sendUntil(red, order('entered', { pay: 'cash' }), 'clarification'));
    await enter('cash', 'CA');
    await save('entered', await reaches(red, 'entered', 'completed'));
    const edited = await sendUntil(red, order('edited', { customer: 'nobody' }), 'clarification');
    await red.api('POST', `cases/${edited.case}/reprocess`, { payload: order('edited') });
    await reaches(red, 'edited', 'completed');
    await save('edited', edited);
    const lines = Array.from({ length: 30 }, (_, index) => ({ sku: `A${index}` }));
    await save('lines', await sendUntil(red, { type: 'lines', id: 'lines', lines }));

    await save('waiting', await sendUntil(red, { type: 'slow', id: 'slow' }, 'waiting'));
    await red.post('/shipped', { id: 'slow', parcel: 'P-9' });
    await red.api('POST', `cases/${(await reaches(red, 'slow', 'clarification')).case}/approve`, { note: 'Fine' });
    await red.api('POST', `operations/${(await reaches(red, 'slow', 'waiting')).id}/release`, {});
    await save('slow', await reaches(red, 'slow', 'completed'));
    await red.post('/orders', { type: 'other', id: 'other' });
    await save(
      'unmatched',
      await until(async () => (await red.get('operations?route=rules&status=clarification')).items[0]),
    );
    sent = target.calls.length;
  });
  afterEach(() => assert.equal(target.calls.length, sent));
  after(async () => {
    await red?.stop();
    target.close();
    home?.remove();
  });

  it('saves the record, the entries, each request and whole reply, and the ending, with no secret', () => {
    const { name, route, record, entries, calls, endings } = saved.plain;
    assert.deepEqual([name, route.id, record.payload.customer], ['Orders plain', 'rules', 'C1']);
    assert.deepEqual(entries, [{ table: 'payments', key: 'card', value: 'CC' }]);
    assert.deepEqual([calls[0].request.url, calls[0].reply.json.notes.length], [`${target.url}/customers/C1`, 2000]);
    assert.deepEqual([saved.key.calls[1].request.json.terms, calls[1].reply.json], ['NET60', { number: 'N1' }]);
    assert.deepEqual(endings, [{ route: { id: 'Orders', name: 'Orders' }, key: 'plain', outcome: 'completed' }]);
    assert.doesNotMatch(JSON.stringify(saved), new RegExp(`${TOKEN}|open-sesame|customer-key-8841|:4711`));
    assert.deepEqual(
      saved.retried.calls.map(({ reply }) => reply.status),
      [200, 200],
    );
    assert.deepEqual([saved.edited.route.id, saved.edited.record.payload.customer], ['Orders', 'C1']);
    assert.equal(saved.lines.calls.length, 60);
    assert.deepEqual(
      saved.slow.waits.map(({ kind }) => kind),
      ['signal', 'approval', 'time'],
    );
  });

  it('says why a duplicate is no test', async () => {
    await red.post('/orders', order('retried'));
    const [{ id }] = (await red.get('operations?limit=1')).items;
    const { status, body } = await red.api('GET', `operations/${id}/test`);
    assert.deepEqual([status, body.code], [400, 'unrecordable-not-run']);
    assert.equal((await red.api('GET', 'operations/99999/test')).status, 404);
  });

  for (const [version, script] of Object.entries(VERSIONS)) {
    it(`passes unchanged flows on Node-RED ${version}, whatever store the environment names`, async () => {
      const env = { DISPATCH_DATABASE: path.join(red.userDir, 'dispatch.sqlite') };
      const before = await red.get('operations?limit=1');
      const { code, text } = await run({}, { args: ['--node-red', path.dirname(script)], env });
      assert.equal(code, 0, text);
      assert.match(text, /✓ rules: An order\n[^]*Replaced, .*: http in ×2\n12 passed, 0 failed, 0 not run/);
      assert.deepEqual(await red.get('operations?limit=1'), before);
    });
  }

  it('passes an order from last year, and the same order twice', async () => {
    const back = (time) => new Date(Date.parse(time) - 400 * 86_400_000).toISOString();
    const old = JSON.stringify(saved.plain).replace(/\d{4}-\d\d-\d\d(?:T[\d:.]+Z)?/g, (time) =>
      back(time).slice(0, time.length),
    );
    const files = [home.write('old.json', old), home.write('twin.json', `\ufeff${old.replaceAll(',"', ',\r\n"')}`)];
    const { code, text } = await run({}, { names: ['plain'], args: files });
    assert.equal(code, 0, text);
  });

  it('names each changed field, request and ending, also as JUnit', async () => {
    const func = STAMP.replace('NET30', 'NET<14>')
      .replace('3 * 864', '5 * 864')
      .replace("'Order '", "'Auftrag '")
      .replace('new Date().', 'new Date(Date.now() + 3600000).');
    const changes = {
      Stamp: { func },
      Book: { headers: [{ name: 'x-company', value: '2000' }] },
      Reserve: { headers: [{ keyType: 'other', keyValue: 'X-Stock', valueType: 'msg', valueValue: 'payload.sku' }] },
      fork: { wires: [['Reserve']] },
      Note: { wires: [['Ask']] },
    };
    const more = [callNode('Ask', 'Invoice', { method: 'GET', path: '/credit' })];
    const { code, text } = await run(changes, { more, args: ['--junit', 'out/junit.xml'] });
    assert.equal(code, 1, text);
    const of = (name) => new RegExp(`. ${name}\\.json.*\n(?:    .*\n)*`).exec(text)[0];
    assert.match(of('plain'), /“Book” sends another terms\n +expected: "NET30"\n +now: +"NET<14>"/);
    assert.deepEqual(of('key').match(/(?<=sends another )\S+/g), ['header:x-company', 'sentAt', 'due', 'reference']);
    assert.match(of('lines'), /“Reserve” sends another header:x-stock\n +expected: nothing\n +now: +"A0"/);
    assert.match(of('lines'), /“Price” no longer makes this request: GET http.*\/prices\?sku=A0/);
    assert.match(of('slow'), /“Ask” makes a request that has no recorded reply: GET http.*\/credit/);
    assert.match(of('refused'), /^✓/);

    const found = [];
    const parser = new SaxesParser();
    parser.on('opentag', ({ name }) => found.push(name));
    parser.write(home.read('out/junit.xml')).close();
    assert.deepEqual(
      ['testcase', 'failure'].map((tag) => found.filter((name) => name === tag).length),
      [12, 7],
    );
  });

  it('finds a changed rule, another signal and a new approval', async () => {
    const { rules } = flows.find(({ id }) => id === 'rules');
    const changes = {
      rules: { rules: rules.with(0, { ...rules[0], when: [[{ field: 'type', op: 'eq', value: 'sale' }]] }) },
      Shipping: { signal: 'delivered' },
      join: { wires: [['Boss']] },
    };
    const more = [node('Boss', 'dispatch-step', { name: 'Boss', wait: 'approval', to: 'end' })];
    const { code, text } = await run(changes, { more, names: ['plain', 'slow', 'lines'] });
    assert.equal(code, 1, text);
    assert.match(text, /✗ rules: An order\n +Expected "order", but got no match\./);
    assert.match(text, /ends differently on “rules”\n +expected: nothing\n +now: +plain: a case/);
    assert.match(text, /expected: slow: completed\n +now: +slow: waiting \(Shipping\)/);
    assert.match(text, /now: +lines: waiting \(Boss\)/);
  });

  it('leaves out the fields that a file ignores, and accepts differences with --update', async () => {
    const again = (...args) => home.run(['--user-dir', '.', ...args]);
    const changes = { Stamp: { func: STAMP.replace('NET30', 'NET14') }, Note: { wires: [['Ask']] } };
    const more = [callNode('Ask', 'Invoice', { method: 'GET', path: '/credit', into: 'credit' })];
    const ignoring = home.write('ignoring.json', { ...saved.plain, ignore: ['msg.payload.terms'] });
    const { code, text } = await run(changes, { more, names: ['plain', 'slow'], args: ['--update', ignoring] });
    assert.deepEqual([code, /.*\n$/.exec(text)[0]], [1, '2 passed, 1 updated, 1 failed, 0 not run\n'], text);
    assert.equal(JSON.parse(home.read('plain.json')).calls[1].request.json.terms, 'NET14');

    const slow = JSON.parse(home.read('slow.json'));
    slow.calls.at(-1).reply = { status: 200, json: { limit: 5 } };
    home.write('slow.json', slow);
    const passed = await again('plain.json', 'slow.json');
    assert.equal(passed.code, 0, passed.text);
  });

  it('runs a Function that loads modules only on request', async () => {
    const write = (files) => `${files}.writeFileSync(${JSON.stringify(path.join(home.folder, 'acted'))}, 'yes');`;
    home.write('settings.js', "module.exports = { functionGlobalContext: { files: require('fs'), terms: 'NET30' } };");
    const changes = {
      Stamp: { func: STAMP.replace("'NET30'", "global.get('terms')") },
      Items: { wires: [['Own']] },
      Keep: { wires: [['Lent']] },
    };
    const more = [
      fn('Own', 'return helper(msg);', 'split', { libs: [{ var: 'helper', module: 'helper' }] }),
      fn('Lent', `${write("global.get('fi' + 'les')")} return msg;`, 'Manager'),
    ];
    home.write('package.json', { dependencies: { helper: '1.0.0' } });
    home.write('node_modules/helper/index.js', 'module.exports = (msg) => msg;');
    const options = { more, names: ['plain', 'lines', 'slow'] };
    const left = await run(changes, options);
    assert.equal(left.code, 2, left.text);
    assert.match(
      left.text,
      /--allow-modules: files \(functionGlobalContext\), Own \(function\)\n2 passed, 0 failed, 2 not run/,
    );
    assert.match(left.text, /uses the module “files”/);
    assert.throws(() => home.read('acted'));
    const allowed = await run(changes, { ...options, args: ['--allow-modules'] });
    assert.deepEqual([allowed.code, home.read('acted')], [0, 'yes'], allowed.text);
  });

  it('is not green if a file could not be run, or nothing was tested', async () => {
    const files = [
      'missing.json',
      home.write('broken.json', '{"dispatchTest": 1,'),
      home.write('hollow.json', { ...saved.plain, endings: [] }),
      home.write('moved.json', { ...saved.plain, route: { id: 'gone', name: 'Gone' } }),
      'flows.json',
    ];
    const some = await run({}, { names: ['plain'], args: files });
    assert.deepEqual([some.code, /.*\n$/.exec(some.text)[0]], [2, '2 passed, 0 failed, 5 not run\n'], some.text);
    const none = await run({ rules: { tests: [] } }, { names: [] });
    assert.deepEqual([none.code, /Nothing was tested/.test(none.text)], [2, true], none.text);
    for (const args of [[], ['--user-dir', 'nowhere'], ['--user-dir', '.', '--updat']])
      assert.equal((await home.run(args)).code, 2);
  });
});
