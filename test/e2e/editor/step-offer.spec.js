const assert = require('node:assert/strict');
const { editorSuite, eventually, onTab, tab } = require('../../support/browser/editor');
const { startTarget } = require('../../support/servers/target');
const { until } = require('../../support/wait');

const node = (id, type, to, more) => ({ id, type, wires: [[to].flat()], ...more });
const route = (to) => node('r', 'dispatch-route', to, { attempts: 8, retryDelay: 0.02 });
const post = (id, to, more) => node(id, 'http request', to, { method: 'POST', url: 'http://127.0.0.1/', ...more });
const set = (id, p, to, value = '{}') =>
  node(id, 'change', to, { rules: [{ t: 'set', p, pt: 'msg', to: value, tot: 'jsonata' }] });
const fn = (id, func, to) => node(id, 'function', to, { func, outputs: 1 });
const onStatus = (id, ...ports) => ({
  id,
  type: 'switch',
  property: 'statusCode',
  rules: [{ t: 'eq', v: '409', vt: 'num' }, { t: 'else' }],
  checkall: 'false',
  outputs: 2,
  wires: ports.map((to) => [to]),
});
const end = { id: 'end', type: 'dispatch-result' };
const shop = (...nodes) => [tab('shop'), ...onTab('shop', [...nodes, end])];
const pair = (...between) => shop(route('a'), post('a', between[0]?.id ?? 'b'), ...between, post('b', 'end'));
const subflow = (...nodes) => [
  {
    id: 'sub',
    type: 'subflow',
    name: 'sub',
    in: [{ x: 40, y: 40, wires: [{ id: nodes[0].id }] }],
    out: [{ x: 700, y: 40, wires: [{ id: nodes.at(-1).id, port: 0 }] }],
  },
  ...onTab('sub', nodes),
];

describe('the editor: the offer of a step', () => {
  const suite = editorSuite();
  const warnings = ({ page }) => page.locator('.dispatch-repeat').allInnerTexts();

  async function accept(editor) {
    await editor.open('r');
    const offers = editor.button('Insert a step');
    for (let left = await offers.count(); left > 0; left--) await offers.first().click();
    await editor.close();
  }

  /** Each step as `what feeds it > what it feeds`. */
  async function steps(editor) {
    const flows = await editor.flows();
    const feeds = (id) => flows.filter(({ wires = [] }) => wires.flat().includes(id)).map((feeder) => feeder.id);
    return flows.filter(({ type }) => type === 'dispatch-step').map(({ id, wires }) => `${feeds(id)} > ${wires[0]}`);
  }

  /** Swaps the canvas's nodes, which is much quicker than loading the editor again. */
  const replace = ({ page }, flows) =>
    page.evaluate((nodes) => {
      RED.nodes.clear();
      RED.nodes.import(nodes);
      RED.workspaces.show('shop');
    }, flows);

  it('inserts one on Done and not on Cancel, as one undo step with the form’s other changes', async () => {
    const editor = await suite.show(pair());
    const wiring = async () => (await editor.flows()).map(({ id, wires, attempts }) => [id, wires, attempts]);
    const before = await wiring();
    await editor.open('r');
    assert.match(String(await warnings(editor)), /^If “b” fails, a retry repeats “a”/);
    await editor.button('Insert a step').click();
    await editor.close('cancel');
    await editor.open('r');
    await editor.button('Insert a step').click();
    await editor.button('Do not insert').click();
    await editor.close();
    assert.deepEqual(await steps(editor), []);

    await editor.open('r');
    await editor.page.fill('#node-input-attempts', '3');
    await editor.button('Insert a step').click();
    await editor.close();
    assert.deepEqual(await steps(editor), ['a > b']);
    const { id, name } = (await editor.flows()).find(({ type }) => type === 'dispatch-step');
    assert.equal(name, 'After a');
    await eventually(() => editor.marker(id), []);
    await editor.page.locator(`[id="${id}"]`).waitFor();
    await editor.act('undo');
    assert.deepEqual(await wiring(), before);
    await editor.act('redo');
    assert.deepEqual(await steps(editor), ['a > b']);
    await editor.open('r');
    assert.deepEqual(await warnings(editor), []);
  });

  it('keeps a flow working that branches on the status and sets credentials', async () => {
    const target = await startTarget();
    try {
      const statuses = [409, 503, 200];
      target.answer = () => statuses.shift();
      const editor = await suite.show(
        shop(
          node('go', 'inject', 'r', { props: [{ p: 'payload' }], payloadType: 'json', payload: '{}' }),
          route('a'),
          post('a', 'known', { url: `${target.url}/customers` }),
          onStatus('known', 'login', 'login'),
          set('login', 'headers', 'b', '{"authorization": "Bearer sample"}'),
          post('b', 'end', { url: `${target.url}/orders` }),
        ),
      );
      await accept(editor);
      assert.deepEqual(await steps(editor), ['known > login']);
      await suite.red.deploy(await editor.flows());
      await suite.red.admin('POST', 'inject/go', {});
      await until(async () => (await suite.red.get('summary')).operations.completed === 1);
      assert.deepEqual(
        target.calls.map(({ url, headers }) => [url, headers.authorization]),
        [
          ['/customers', undefined],
          ['/orders', 'Bearer sample'],
          ['/orders', 'Bearer sample'],
        ],
      );
    } finally {
      target.close();
    }
  });

  it('finds the place, whichever way the wires go', async () => {
    const editor = await suite.show(shop());
    const split = node('split', 'split', 'a');
    const far = [
      tab('far'),
      ...onTab('far', [
        node('in', 'link in', 'look', { links: ['out'] }),
        onStatus('look', 'b', 'stop'),
        post('b', 'stop'),
        { ...end, id: 'stop' },
      ]),
    ];
    const called = [node('in', 'link in', 'a'), post('a', 'back'), { id: 'back', type: 'link out', mode: 'return' }];
    for (const [flows, expected] of [
      [pair(set('head', 'headers.key', 'b')), ['a > head']],
      [pair(set('read', 'url', 'head', 'headers.location'), set('head', 'headers', 'b')), ['read > head']],
      [
        shop(
          route('a'),
          post('a', ['log', 'j'], { method: 'use' }),
          { id: 'log', type: 'debug' },
          node('j', 'junction', 'b'),
          post('b', 'end'),
        ),
        ['a > j'],
      ],
      [shop(route('a'), post('a', ['b', 'c']), post('b', 'end'), post('c', 'end')), ['a > b,c']],
      [shop(route('a'), post('a', 'b'), post('b', 'c'), post('c', 'end')), ['a > b', 'b > c']],
      [
        shop(route('split'), split, post('a', 'join'), node('join', 'join', 'b', { mode: 'auto' }), post('b', 'end')),
        ['join > b'],
      ],
      [
        shop(route('call'), node('call', 'link call', 'b', { links: ['in'] }), ...called, post('b', 'end')),
        ['call > b'],
      ],
      [[...shop(route('a'), post('a', 'out'), { id: 'out', type: 'link out', links: ['in'] }), ...far], ['look > b']],
      [
        [
          ...shop(route('one'), node('one', 'subflow:sub', 'two'), node('two', 'subflow:sub', 'end')),
          ...subflow(post('a', [])),
        ],
        ['one > two'],
      ],
      [
        [...shop(route('one'), node('one', 'subflow:sub', 'end')), ...subflow(post('a', 'b'), post('b', []))],
        ['a > b'],
      ],
    ]) {
      await replace(editor, flows);
      await accept(editor);
      assert.deepEqual(await steps(editor), expected);
      await editor.act('undo');
      assert.deepEqual(await steps(editor), []);
    }
  });

  it('says why not where a step could not work, and nothing where none is needed', async () => {
    const editor = await suite.show(shop());
    const after = (...first) => shop(route(first[0].id), ...first, post('a', 'b'), post('b', 'end'));
    const called = [
      node('in', 'link in', 'a'),
      post('a', 'b'),
      post('b', 'back'),
      { id: 'back', type: 'link out', mode: 'return' },
    ];
    for (const [flows, expected] of [
      [after(node('split', 'split', 'a')), /parts of a Split/],
      [after(node('join', 'join', 'a', { mode: 'custom' })), /cannot take a batch/],
      [shop(route('call'), node('call', 'link call', 'end', { links: ['in'] }), ...called), /inside a link call/],
      [after(node('fork', 'junction', ['a', 's']), node('s', 'dispatch-step', 'end')), /only one branch/],
      [after(set('login', 'cookies', 'a')), /msg\.cookies/],
      [pair(set('both', 'headers', 'b', '{"if-match": headers.etag}')), /Separate the two/],
      [pair(fn('any', 'return msg', 'b')), /A Function lies between them/],
      [[...pair(), ...onTab('shop', [node('try', 'inject', 'a')])], /Other messages/],
      [shop(route(['a', 'end']), post('a', 'b'), post('b', [])), /needs a result node/],
      [shop(route('a'), post('a', 'b', { method: 'GET' }), post('b', 'c'), post('c', 'end', { method: 'HEAD' })), /^$/],
      [pair(node('s', 'dispatch-step', 'b')), /^$/],
      [pair(node('further', 'dispatch-route', 'b')), /^$/],
    ]) {
      await replace(editor, flows);
      await editor.open('r');
      assert.match(String(await warnings(editor)), expected);
      assert.equal(await editor.button('Insert a step').count(), 0);
      await editor.close('cancel');
    }
  });

  it('follows a route in a subflow out of each instance', async () => {
    const instances = shop(node('one', 'subflow:sub', 'end'), node('two', 'subflow:sub', 'b'), post('b', 'end'));
    const editor = await suite.show([...subflow(route('a'), post('a', [])), ...instances]);
    await editor.page.evaluate(() => RED.editor.edit(RED.nodes.node('r')));
    await eventually(async () => String(await warnings(editor)), /^If “b” fails, a retry repeats “a”[^“]*$/);
    assert.equal(await editor.page.evaluate(() => RED.nodes.node('r').valid), true);
  });
});
