// Changes that must turn a saved test red, and flows that must keep it green. Each has a route of its own.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { call, fn, httpIn, join, node, result, route, signal, split, step, tab } = require('../support/flows/flows');
const { callNode, reaches } = require('../support/flows/tested-flows');
const { NodeRed } = require('../support/node-red/node-red');
const { startTarget } = require('../support/servers/target');
const { testFolder } = require('../support/testing');
const { until } = require('../support/wait');

const SECRET = 'plain-value-7731';
const KEY = 'dispatch-test.key';
const OTHER_PARTNER = 'http://127.0.0.1:2';
const CODE = 'plant-4410';
const ENV = { PARTNER: SECRET, OTHER: 'other-value-1204' };

let url;
// A link is made from its id and the next one's.
const write = (properties) => (id, to) => callNode(id, to, { path: '/write', ...properties });
const request = (properties) => (id, to) => call(id, `${url}/request`, to, properties);
const code = (text) => (id, to) => fn(id, `${text}; return msg;`, to);
const wait = (kind, more) => (id, to) => step(id, to, { wait: kind, ...more });
const pause = (timeout) => (id, to) =>
  node(id, 'delay', { name: id, pauseType: 'delay', timeout, timeoutUnits: 'milliseconds', to });
const exec = (command) => (id, to) => node(id, 'exec', { name: id, command, wires: [[to], [], []] });
const fork = (id, to) => fn(id, 'return msg;', to);
const swapped = (isNew, links) => (isNew ? Object.fromEntries(Object.entries(links).reverse()) : links);
const further = (id, to) => route(id, to, { key: 'id' });
const twoWrites = { a: write({ method: 'DELETE' }), b: write({ method: 'PUT' }) };
const loop = (methods) => ({
  list: code(`msg.left = ${JSON.stringify(methods)}`),
  next: (id, to) =>
    fn(id, 'msg.method = msg.left.shift(); msg.payload = {}; return msg.method ? [msg] : [null, msg];', [], {
      outputs: 2,
      wires: [[to], ['loop-end']],
    }),
  send: (id) => request({ method: 'use' })(id, 'loop-next'),
});

/** By name: its links before and after the change, and what the test then says. Without that, it passes. */
const CHANGES = {
  approval: [(isNew) => ({ ...(!isNew && { ok: wait('approval') }), pay: write() }), /expected: for an approval/],
  late: [(isNew) => swapped(isNew, { ok: wait('approval'), pay: write() }), /“late-pay” comes at another place/],
  beside: [
    (isNew) => ({
      fork: (id, to) => fork(id, isNew ? [to, 'beside-route'] : to),
      ok: (id, to) => wait('approval')(id, isNew ? 'beside-end' : to),
      route: further,
      pay: write(),
    }),
    /“beside-pay” comes at another place/,
  ],
  signal: [
    (isNew) => ({ ...(!isNew && { hold: wait('signal', { signal: 'booked' }) }), pay: write() }),
    /expected: for the signal “booked”/,
  ],
  time: [(isNew) => ({ hold: wait('time', { seconds: isNew ? 86_400 : 1 }), pay: write() }), /1 s\n +now: +86400 s/],
  order: [(isNew) => swapped(isNew, twoWrites), /expected: after order-a \(place 2\)\n +now: +first/],
  loop: [(isNew) => loop(isNew ? ['PUT', 'DELETE'] : ['DELETE', 'PUT']), /comes at another place/],
  checkpoint: [(isNew) => ({ a: twoWrites.a, ...(isNew && { keep: wait('none') }), b: twoWrites.b })],
  reads: [(isNew) => swapped(isNew, { a: write({ method: 'GET', path: '/a' }), b: write({ method: 'GET' }) })],
  parts: [
    (isNew) => ({
      list: code(`msg.payload = [{ n: 1 }, { n: 2 }]${isNew ? '.reverse()' : ''}`),
      split: (id, to) => split(id, to),
      each: write(),
      join: (id, to) => join(id, to),
      sum: code('msg.payload = { count: msg.payload.length }'),
      done: write({ path: '/done' }),
    }),
  ],
  branches: [
    (isNew) => ({
      fork: (id) => fork(id, isNew ? ['branches-b', 'branches-a'] : ['branches-a', 'branches-b']),
      a: (id) => twoWrites.a(id, []),
      b: twoWrites.b,
    }),
  ],
  total: [
    (isNew) => ({
      sum: code(
        `flow.set('sum', (flow.get('sum') ?? 0) + 100); msg.payload = { total: flow.get('sum') * ${isNew ? 2 : 3} }`,
      ),
      pay: write(),
    }),
    /expected: 300\n +now: +200[^]*"ignore": \["total"\]/,
  ],
  connection: [(isNew) => ({ pay: write({ connection: isNew ? 'open' : 'erp' }) }), /expected: "authorization basic"/],
  system: [
    (isNew) => ({ pay: write({ connection: isNew ? 'twin' : 'open' }) }),
    /request:connection\n.*\n +now: +"Twin"/,
  ],
  path: [(isNew) => ({ pay: write({ path: isNew ? '/other' : '/write' }) }), /another url:path/],
  partner: [
    (isNew) => ({
      pick: code(`msg.payload = { partner: '${isNew ? OTHER_PARTNER : url}' }`),
      pay: write({ connection: 'many' }),
    }),
    /another url:origin/,
  ],
  key: [
    (isNew) => ({ pay: write({ headers: isNew ? [] : [{ name: 'x-api-key', value: '${PARTNER}' }] }) }),
    /expected: "authorization basic, x-api-key"/,
  ],
  scheme: [
    (isNew) => ({
      sign: code(`msg.headers = { authorization: '${isNew ? 'Token' : 'Bearer'} ' + env.get('PARTNER') }`),
      pay: request(),
    }),
    /"authorization bearer"\n +now: +"authorization token"/,
  ],
  leak: [
    (isNew) => ({ make: code(`msg.payload = { ${isNew ? "login: env.get('PARTNER')" : ''} }`), pay: write() }),
    /another login\n.*\n +now: +"\*{8}"/,
  ],
  masked: [
    (isNew) => ({ make: code(`msg.payload = { password: msg.payload.${isNew ? 'sku' : 'password'} }`), pay: write() }),
    /open values under secret names/,
  ],
  query: [() => ({ pay: write({ path: '/write?code={{sku}}' }) })],
  constant: [
    (isNew) => ({ pay: write({ path: `/write?code=${isNew ? 'DE02' : CODE}` }) }),
    /another masked:query:code/,
  ],
  exchanged: [
    (isNew) => ({
      make: code(`msg.payload = { password: msg.payload.${isNew ? 'token' : 'password'} }`),
      pay: write(),
    }),
    /expected: record secret 1\n +now: +record secret 2/,
  ],
  variable: [
    (isNew) => ({ make: code(`msg.payload = { password: env.get('${isNew ? 'OTHER' : 'PARTNER'}') }`), pay: write() }),
    /expected: \$\{PARTNER\}\n +now: +\$\{OTHER\}/,
  ],
  signed: [() => ({ make: code('msg.payload = { token: String(Math.random()) }'), pay: write() })],
  delay: [(isNew) => ({ pause: pause(isNew ? 20 : 10), pay: write() }), /delay 10 milliseconds\n +now: +delay 20/],
  delayed: [(isNew) => ({ ...(isNew && { pause: pause(10) }), pay: write() }), /expected: nothing\n +now: +delay 10/],
  setting: [(isNew) => ({ pay: write(), run: exec(`echo ${isNew ? 'DE02' : CODE}`) }), /has another setting:command/],
  handed: [
    (isNew) => ({
      make: code(`msg.payload = { id: Math.random(), at: Date.now(), plant: '${isNew ? 'DE02' : CODE}' }`),
      run: exec('echo'),
    }),
    /^✗.*\n.*sends another given:payload.plant\n.*\n.*\n.*"ignore": \["given:payload.plant"\]/,
  ],
  twice: [(isNew) => ({ pay: write(), ...(isNew && { again: write() }) }), /makes a request again/],
};
/** These differ although nothing has changed. */
const UNREPEATABLE = {
  context: [() => ({ make: code("msg.payload = { company: global.get('company') }"), pay: write() })],
  replaced: [() => ({ run: exec('echo 1'), pay: write() })],
};

function flowsOf(isNew, erp = url) {
  const routes = Object.entries({ ...CHANGES, ...UNREPEATABLE }).flatMap(([name, [linksOf]]) => {
    const links = Object.entries({ ...linksOf(isNew), end: (id) => result(id) });
    const idAt = (index) => `${name}-${links[index]?.[0]}`;
    const nodes = links.map(([, make], index) => make(idAt(index), idAt(index + 1)));
    return [httpIn(`/${name}`, name), route(name, idAt(0), { key: 'id' }), ...nodes];
  });
  return tab(
    ...routes,
    httpIn('/booked', 'booked'),
    signal('booked', [], { value: 'id' }),
    httpIn('/company', 'company'),
    fn('company', "global.set('company', 'DE01'); return msg;", 'answer'),
    node('answer', 'http response', { wires: [] }),
    {
      id: 'erp',
      type: 'dispatch-connection',
      url: erp,
      auth: 'basic',
      credentials: { user: 'u', secret: 'basic-pass-1' },
    },
    { id: 'open', type: 'dispatch-connection', url },
    { id: 'twin', type: 'dispatch-connection', name: 'Twin', url },
    { id: 'many', type: 'dispatch-connection', url: '{{partner}}', origins: [url, OTHER_PARTNER] },
  );
}

describe('What a saved test notices', () => {
  const names = Object.keys({ ...CHANGES, ...UNREPEATABLE });
  const saved = {};
  let red, target, home, same, changed;

  async function run(isNew, ...args) {
    home.write('flows.json', flowsOf(isNew));
    const { text } = await home.run(['--user-dir', '.', ...args], ENV);
    return { text, of: (name) => new RegExp(`. tests/${name}\\.json.*\n(?:    .*\n)*`).exec(text)?.[0] ?? text };
  }

  before(async function () {
    this.timeout(300_000);
    target = await startTarget();
    url = target.url;
    red = await NodeRed.start({ env: ENV });
    await red.deploy(flowsOf(false));
    home = testFolder();
    await red.post('/company', {});
    for (const id of names)
      await red.post(`/${id}`, { id, sku: 'A7', password: 'open-sesame-77', token: 'tok-55-secret' });
    await reaches(red, 'signal', 'waiting');
    await red.post('/booked', { id: 'signal' });
    for (const id of ['approval', 'late', 'beside'])
      await red.api('POST', `cases/${(await reaches(red, id, 'clarification')).case}/approve`, {});
    for (const name of names) {
      const { id } = await reaches(red, name, 'completed');
      saved[name] = await until(async () => {
        const { status, body } = await red.api('GET', `operations/${id}/test`);
        return status === 200 && body.route.id === name && body.calls.length > 0 && body;
      }, name);
      home.write(`tests/${name}.json`, saved[name]);
    }
    home.write(KEY, fs.readFileSync(path.join(red.userDir, KEY), 'utf8'));
    home.write('tests/total-twin.json', saved.total);
    home.write('tests/given.json', { ...saved.context, context: { global: { company: 'DE01' } } });
    home.write('tests/no-list.json', { ...saved.total, ignore: 'total' });
    same = await run(false, 'tests');
    changed = await run(true, 'tests');
  });
  after(async () => {
    await red?.stop();
    target.close();
    home?.remove();
  });

  for (const [name, [, says]] of Object.entries(CHANGES)) {
    it(`${says ? 'fails' : 'passes'} after the change “${name}”, and passes before it`, () => {
      assert.match(same.of(name), /^✓/);
      assert.match(changed.of(name), says ? /^✗/ : /^✓/);
      if (says) assert.match(changed.of(name), says);
    });
  }

  it('takes a connection for the same target under another URL, which only Replay holds against a draft', async () => {
    const elsewhere = 'http://127.0.0.1:3/staging/';
    const runOn = (flows) => {
      home.write('flows.json', flows);
      return home.run(['--user-dir', '.', 'tests/path.json', 'tests/reads.json', 'tests/constant.json'], ENV);
    };
    assert.match((await runOn(flowsOf(false, elsewhere))).text, /\n3 passed, 0 failed/);
    assert.match((await runOn(flowsOf(true, elsewhere))).text, /"\/staging\/write"\n +now: +"\/staging\/other"/);
    const { body } = await red.api('POST', 'replay/flow', { flows: flowsOf(false, elsewhere) });
    assert.ok(body.differences.some(({ node: name, field }) => name === 'path-pay' && field === 'url:origin'));
  });

  it('starts each test from the same context, with what its file adds', () => {
    for (const name of ['total-twin', 'given']) assert.match(same.of(name), /^✓/);
  });

  it('says why unchanged flows may differ', () => {
    assert.match(same.of('context'), /^✗[^]*found empty.*global\.company/);
    assert.match(same.of('replaced'), /^✗[^]*A replaced node lies before it.*replaced-run/);
  });

  it('refuses an `ignore` that is no list, and counts many replaced nodes of one type', () => {
    assert.match(same.of('no-list'), /^![^]*ignore/);
    assert.match(same.text, /Replaced, .*: http in ×\d+, /);
  });

  it('holds no value that it seals, needs their key, and needs no credentials', async () => {
    assert.doesNotMatch(
      JSON.stringify([saved.constant, saved.setting.observed, saved.handed.observed]),
      new RegExp(CODE),
    );
    home.write('flows.json', flowsOf(false));
    const args = ['--user-dir', '.', 'tests/constant.json', 'tests/variable.json'];
    const { code: exit, text } = await home.run(args, { DISPATCH_TEST_KEY: 'another', PARTNER: 'x', OTHER: 'x' });
    assert.equal(exit, 2);
    assert.match(text, /^! tests\/constant.*\n.*sealed with another key.*\n✓ tests\/variable/);
  });

  it('says what an older file lacks, and adds that with --update', async () => {
    home.write('older.json', { ...saved.constant, observed: undefined });
    assert.match((await run(false, 'older.json')).text, /^✓.*\n.*not compared/);
    await run(false, '--update', 'older.json');
    assert.deepEqual(JSON.parse(home.read('older.json')).observed, saved.constant.observed);
  });

  it('accepts the changes with --update, and shows and writes no secret of another record', async () => {
    const files = ['leak', 'scheme', 'late', 'time', 'order', 'exchanged', 'handed'].map(
      (name) => `tests/${name}.json`,
    );
    const { text } = await run(true, '--update', ...files);
    assert.doesNotMatch(changed.text + text + files.map(home.read).join(), new RegExp(SECRET));
    assert.deepEqual(JSON.parse(home.read('tests/late.json')).waits[0].approval, saved.late.waits[0].approval);
    assert.match((await run(true, ...files)).text, /\n7 passed, 0 failed/);
  });

  it('holds against a draft only what the active flows do not show too', async () => {
    const { body } = await red.api('POST', 'replay/flow', { flows: flowsOf(true) });
    assert.doesNotMatch(JSON.stringify(body), new RegExp(SECRET));
    const found = new Set(body.differences.map(({ node: name }) => name.split('-')[0]));
    // Replay goes by the URL, which the two connections share.
    assert.deepEqual([...found].sort(), names.filter((name) => CHANGES[name]?.[1] && name !== 'system').sort());
    assert.equal(body.left.length, 2);
    assert.match(body.left.map(({ cause }) => cause).join('\n'), /flows give the same difference.*global\.company/);
  });
});
