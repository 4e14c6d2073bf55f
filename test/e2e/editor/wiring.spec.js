const assert = require('node:assert/strict');
const { buildSync } = require('esbuild');
const { editorSuite, equals, eventually, onTab, tab } = require('../../support/browser/editor');
const { startTarget } = require('../../support/servers/target');

const rules = [
  equals('order', 'type', 'order'),
  equals('complaint', 'type', 'complaint'),
  { id: 'rest', name: 'rest', to: 'rest', when: [] },
];
const route = (id, end = 'end') => ({ id, type: 'dispatch-route', wires: [[end]] });
const shop = (more) => [
  tab('shop'),
  ...onTab('shop', [
    { id: 'd', type: 'dispatch', rules, wires: [['ERP'], ['Support'], ['Inbox']], ...more },
    route('ERP'),
    { id: 'end', type: 'dispatch-result' },
    route('Support'),
    route('Inbox'),
  ]),
];
const [order, complaint, rest] = [
  ['order', 'ERP'],
  ['complaint', 'Support'],
  ['rest', 'Inbox'],
];

describe('the editor: rules and their wires', () => {
  const suite = editorSuite();
  let target;
  before(async () => (target = await startTarget()));
  after(() => target.close());

  it('builds the web shop from an empty canvas, and a message arrives', async () => {
    const editor = await suite.show([tab('shop')]);
    const { page } = editor;
    const webhook = await editor.drop('http in', 380, 300);
    const dispatch = await editor.drop('dispatch', 580, 300);
    await editor.wire(webhook, dispatch);
    await editor.open(webhook);
    await page.selectOption('#node-input-method', 'post');
    await page.fill('#node-input-url', '/webshop');
    await editor.close();

    await editor.open(dispatch);
    await page.fill('#dispatch-test-payload', '{"type": "complaint", "total": 250}');
    const addRoute = (rule) => rule.getByRole('button', { name: 'New target route' }).click();
    await addRoute(await editor.addRule('Orders', 'type', 'order'));
    const complaints = await editor.addRule('Complaints', '', 'complaint');
    await editor.button('Pick a field', complaints).click();
    await page.locator('.dispatch-choice', { hasText: 'type' }).click();
    await addRoute(complaints);
    await page.getByRole('button', { name: 'Add catch-all' }).click();
    await addRoute(editor.rule('Everything else'));
    await editor.button('Details', editor.rule('Everything else')).click();
    assert.equal(await page.isDisabled('#node-input-noMatch'), true);
    assert.match(await page.innerText('#dispatch-otherwise-note'), /Cannot be reached/);

    await editor.test();
    await eventually(() => editor.marks(), ['Does not match', 'Selected', 'Also matches']);
    assert.match(await editor.result(), /Complaints\s+Complaints[^]*"total": 250/);
    await editor.dragRuleToTop('Complaints');
    await eventually(() => editor.marks(), ['Selected', 'Does not match', 'Also matches']);
    await editor.close();
    assert.deepEqual(
      await editor.ports(dispatch),
      ['Complaints', 'Orders', 'Everything else'].map((name) => [name, name]),
    );
    assert.deepEqual((await suite.red.get('operations')).items, []);

    const calls = (await editor.flows()).filter(({ type }) => type === 'dispatch-call');
    for (const call of calls) {
      assert.match(String(await editor.marker(call.id)), /Choose a connection/);
      await editor.open(call.id);
      if (call === calls[0]) {
        await editor.addConfig('Connection');
        await page.fill('#node-config-input-url', target.url);
        await editor.closeConfig();
      }
      await editor.close();
    }
    await editor.deploy();
    await eventually(async () => (await suite.red.post('/webshop', { type: 'order' })).status, 202);
    const { id } = (await editor.flows()).find(({ name }) => name === 'Orders');
    await eventually(
      async () => (await suite.red.get(`operations?route=${id}`)).items.map(({ status }) => status),
      ['completed'],
    );
  });

  it('keeps every wire with its rule through adding, dragging, deleting, undo and redo', async () => {
    const editor = await suite.show(shop());
    const steps = [[order, complaint, rest]];
    const edit = async (change, expected) => {
      await editor.open('d');
      await change();
      await editor.close();
      assert.deepEqual(await editor.ports('d'), expected);
      steps.push(expected);
    };
    await edit(() => editor.addRule('refund', 'type', 'refund'), [order, complaint, ['refund'], rest]);
    await edit(() => editor.dragRuleToTop('refund'), [['refund'], order, complaint, rest]);
    await edit(() => editor.button('Delete rule', editor.rule('complaint')).click(), [['refund'], order, rest]);

    for (const [action, states] of [
      ['undo', steps.toReversed()],
      ['redo', steps],
      ['undo', steps.toReversed()],
    ]) {
      for (const expected of states.slice(1)) {
        await editor.act(action);
        assert.deepEqual(await editor.ports('d'), expected);
      }
    }
  });

  it('keeps the wires of a renamed output and of the receipt, and warns before a mode removes them', async () => {
    const editor = await suite.show(shop({ receipt: true, wires: [['ERP'], ['Support'], ['Inbox'], ['end']] }));
    await editor.open('d');
    await editor.button('Delete rule', editor.rule('complaint')).click();
    await editor.button('Details', editor.rule('order')).click();
    await editor.page.getByLabel('Output', { exact: true }).fill('sales');
    await editor.page.keyboard.press('Control+Enter');
    await eventually(() => editor.ports('d'), [['sales', 'ERP'], rest, ['receipt: the answer for the caller', 'end']]);

    await editor.page.locator('.red-ui-tray').waitFor({ state: 'detached' });
    await editor.open('d');
    await editor.tab('Options');
    await editor.page.selectOption('#node-input-mode', 'lookup');
    assert.match(
      await editor.page.innerText('#dispatch-wiring'),
      /removes the wires of these outputs: sales, rest, receipt/,
    );
    await editor.close();
    assert.deepEqual(await editor.ports('d'), [['message with its verdict']]);
  });

  it('keeps the wires of a flow that omits `outputs`, on a locked tab too', async () => {
    const editor = await suite.show(shop().with(0, tab('shop', { locked: true })));
    assert.deepEqual(await editor.ports('d'), [order, complaint, rest]);
    for (const id of ['d', 'ERP', 'end']) await eventually(() => editor.marker(id), []);
  });

  it('applies a rule list outside the dialog as one undo step', async () => {
    const editor = await suite.show(shop());
    const before = await editor.flows();
    const entryPoints = [require.resolve('../../../nodes/dispatch/editor/wiring/rewire.ts')];
    const options = { entryPoints, bundle: true, write: false, globalName: 'rewire', loader: { '.css': 'empty' } };
    await editor.page.addScriptTag({ content: buildSync(options).outputFiles[0].text });
    const changed = [equals('refund', 'type', 'refund'), rules[1], { ...rules[0], to: 'sales' }];
    await editor.page.evaluate((list) => rewire.applyRules(RED.nodes.node('d'), list), changed);
    assert.deepEqual(await editor.ports('d'), [['refund'], complaint, ['sales', 'ERP']]);
    assert.equal(await editor.page.evaluate(() => RED.nodes.dirty()), true);
    await editor.act('undo');
    assert.deepEqual(await editor.flows(), before);
  });

  it('creates a target route with its call in one undo step, and nothing on Cancel', async () => {
    const editor = await suite.show(shop());
    const before = await editor.flows();
    const plan = async () => {
      await editor.open('d');
      const refund = await editor.addRule('refund', 'type', 'refund');
      await refund.getByRole('button', { name: 'New target route' }).click();
      await editor.page.keyboard.type('Bank');
      await editor.button('Details', refund).click();
      await editor.dragRuleToTop('refund');
    };
    await plan();
    await editor.close('cancel');
    assert.deepEqual(await editor.flows(), before);

    await plan();
    await editor.close();
    const expected = [['refund', 'Bank'], order, complaint, rest];
    assert.deepEqual(await editor.ports('d'), expected);
    await editor.act('undo');
    assert.deepEqual(await editor.flows(), before);
    await editor.act('redo');
    assert.deepEqual(await editor.ports('d'), expected);

    const bank = (await editor.flows()).find(({ name }) => name === 'Bank');
    assert.equal((await editor.saved(bank.wires[0][0])).type, 'dispatch-call');
    await eventually(() => editor.marker(bank.id), []);
    await editor.open(bank.id);
    assert.equal(await editor.page.innerText('#dispatch-route-trigger'), 'Dispatch input · d');
  });

  it('wires a target route on another tab, and unwires it again', async () => {
    const editor = await suite.show([
      ...shop({ wires: [['ERP'], [], ['Inbox']] }),
      ...onTab('shop', [{ id: 'hook', type: 'http in', method: 'post', url: '/tabs', y: 300, wires: [['d']] }]),
      tab('service'),
      ...onTab('service', [route('Desk', 'done'), { id: 'done', type: 'dispatch-result' }]),
    ]);
    const before = await editor.flows();
    await editor.open('d');
    await editor.button('Details', editor.rule('complaint')).click();
    await editor.page.getByLabel('Target routes').selectOption({ label: 'Desk' });
    await editor.close();
    await editor.act('undo');
    assert.deepEqual(await editor.flows(), before);
    await editor.act('redo');
    await editor.deploy();
    await eventually(async () => (await suite.red.post('/tabs', { type: 'complaint' })).status, 202);
    await eventually(
      async () => (await suite.red.get('operations?route=Desk')).items.map(({ status }) => status),
      ['completed'],
    );

    await editor.open('d');
    await editor.button('Details', editor.rule('complaint')).click();
    await editor.button('Remove Desk (service)').click();
    assert.match(await editor.rule('complaint').innerText(), /has no wire/);
    await editor.close();
    assert.deepEqual(await editor.ports('d'), [order, ['complaint'], rest]);
    assert.deepEqual(
      (await editor.flows()).filter(({ type }) => type === 'link out'),
      [],
    );
    await editor.act('undo');
    assert.deepEqual(await editor.ports('d'), [order, ['complaint', 'Desk'], rest]);
  });
});
