const assert = require('node:assert/strict');
const { SETTINGS } = require('../../../dist/lib/model/config/node-settings');
const { editorSuite, equals, eventually, onTab, tab } = require('../../support/browser/editor');
const { button, dialog, openSidebar, row } = require('./visitor');

const orders = equals('Orders', 'type', 'order', 'orders');
const complaints = equals('Complaints', 'type', 'complaint', 'complaints');
const route = (id) => ({ id, type: 'dispatch-route', wires: [['end']] });

const shop = (
  id,
  rules = [orders, complaints],
  wires = [['ERP'], ['Helpdesk']],
  routes = ['ERP', 'Helpdesk', 'Payments'],
) => [
  tab('tab'),
  ...onTab('tab', [
    { id: 'hook', type: 'http in', url: '/shop', method: 'post', wires: [[id]] },
    { id, type: 'dispatch', rules, wires },
    { id: 'end', type: 'dispatch-result' },
    ...routes.map(route),
  ]),
];

describe('Snapshots in the editor', () => {
  const suite = editorSuite();
  const send = async (...types) => {
    for (const [id, type] of types.entries()) await suite.red.post('/shop', { id, type });
  };
  const changesIn = (within) => within.getByRole('list', { name: 'Changes' }).locator('li li').allTextContents();
  const draftTexts = async () => (await suite.red.get('draft')).changes.map(({ text }) => text);
  const active = async () => (await suite.red.get('snapshots')).items.find((snapshot) => snapshot.active).id;
  const trayOf = (page) => page.locator('.dispatch-tray');
  afterEach(async () => {
    await suite.red.api('POST', 'draft/discard', {});
    for (const { id } of (await suite.red.get('cases?status=open')).items)
      await suite.red.api('POST', `cases/${id}/close`, {});
  });

  it('take refunds from unmatched to resolved, and the rules back to where they were', async () => {
    const editor = await suite.show(shop('Webshop'));
    const { page } = editor;
    const tray = trayOf(page);
    await send('order', 'refund', 'order', 'complaint', 'refund', 'refund');
    const sidebar = await openSidebar(page);

    await button(sidebar, 'Clarification 3').click();
    await row(sidebar, 'rule').first().click();
    await eventually(
      () => tray.locator('.cause-box .facts').first().innerText(),
      /Orders[^]*type[^]*equals[^]*order[^]*refund/,
    );
    await tray.getByText('are the same as when it failed. Reprocess would fail again').waitFor();
    await editor.button('Done').click();

    await sidebar.getByText('By cause').click();
    await button(sidebar, 'Create rule').click();
    const proposal = dialog(page, 'Create rule');
    await proposal.getByText('when type equals “refund”').waitFor();
    await proposal.getByText('3 open cases match it').waitFor();
    await proposal.getByText('no other of the last 6 messages').waitFor();
    await proposal.getByLabel('Rule name').fill('Refunds');
    await proposal.getByLabel('Send to').selectOption('Payments');
    await proposal.getByText('3 open cases would be cleared').waitFor();
    await button(proposal, 'Add to draft').click();

    await eventually(
      () => changesIn(tray),
      [
        'Rule Refunds added in position 3: sends to “refund” when type equals “refund”',
        'Output “refund” now leads to Route Payments',
      ],
    );
    await tray.getByText('3 of 6 messages would go elsewhere').waitFor();
    assert.deepEqual(
      (await tray.locator('.tally > summary').allInnerTexts()).map((text) => text.replace(/\s+/g, ' ').trim()),
      ['3 no match → Payments', '3 of 3 open cases would be cleared by Reprocess'],
    );
    await tray.getByText('no match → Payments').click();
    await eventually(() => tray.locator('.messages code').filter({ hasText: '"type": "refund"' }).count(), 3);
    await editor.button('Done').click();

    await button(sidebar, 'Reprocess all').click();
    await page.getByText('The fix is still only in the draft').waitFor();
    await button(sidebar, 'Cancel').click();
    await button(sidebar, 'Snapshots').click();
    await button(sidebar, 'Review draft').waitFor();
    await button(sidebar, 'Review draft').click();
    await button(tray, 'Activate').click();
    await eventually(active, 2);

    await button(sidebar, 'Clarification 3').click();
    await sidebar.getByText('By cause').click();
    await button(sidebar, 'Reprocess all').click();
    await page.getByText('have changed since it failed. It would now go to Payments').waitFor();
    await button(sidebar, 'Reprocess 3 cases').click();
    await eventually(async () => (await suite.red.get('cases?status=resolved')).items.length, 3);
    await eventually(async () => (await suite.red.get('operations?route=Payments&status=completed')).items.length, 3);

    await button(sidebar, 'Snapshots').click();
    await button(sidebar, 'Snapshot #1').click();
    await tray.getByLabel('Compare with').selectOption('Snapshot #2');
    await eventually(async () => (await changesIn(tray))[0], /^Rule Refunds added/);
    await button(tray, 'Restore as draft').click();
    await tray.getByText('Restored in the editor').waitFor();
    assert.deepEqual(await editor.ports('Webshop'), [
      ['orders', 'ERP'],
      ['complaints', 'Helpdesk'],
    ]);
    assert.equal(await active(), 2);
    await button(tray, 'Review draft').click();
    await tray.getByText('Payments → no match').waitFor();
    await button(tray, 'Activate').click();
    await eventually(active, 3);
    assert.deepEqual((await suite.red.get('snapshots/3/changes?from=1')).changes, []);
    assert.deepEqual(await draftTexts(), []);
  });

  it('restore rules, settings, wires and a deleted route in one undo step', async () => {
    await suite.red.deploy(shop('Undo', [orders, complaints], [['ERP'], ['Helpdesk', 'Payments']]));
    const earlier = await active();
    const later = shop('Undo', [complaints], [['ERP']], ['ERP', 'Payments']);
    const editor = await suite.show(later.map((node) => (node.id === 'ERP' ? { ...node, attempts: 3 } : node)));
    const { page } = editor;
    const before = await editor.flows();
    const sidebar = await openSidebar(page);
    await button(sidebar, 'Snapshots').click();
    await button(sidebar, `Snapshot #${earlier}`).click();
    await button(trayOf(page), 'Restore as draft').click();
    await trayOf(page).getByText('Restored in the editor').waitFor();
    const { body } = await suite.red.api('POST', 'draft/review', { flows: await editor.flows(), from: earlier });
    assert.deepEqual(body.changes, []);
    assert.deepEqual(await editor.ports('Undo'), [
      ['orders', 'ERP'],
      ['complaints', 'Helpdesk', 'Payments'],
    ]);
    await editor.button('Done').click();
    await eventually(async () => (await draftTexts()).length > 0, true);

    await editor.act('undo');
    assert.deepEqual(await editor.flows(), before);
    assert.equal(await page.evaluate(() => RED.nodes.dirty()), false);
    await eventually(draftTexts, []);
  });

  it('replay the open panel’s rules, and offer its edits back after a reload', async () => {
    const editor = await suite.show(shop('Panel'));
    const { page } = editor;
    await send('order', 'order', 'refund');
    await editor.open('Panel');
    await editor.dragRuleToTop('Complaints');
    await eventually(draftTexts, ['Rule Complaints moved above Orders']);
    await editor.close('cancel');
    await eventually(draftTexts, []);

    await editor.open('Panel');
    await editor.addRule('Refunds', 'type', 'refund');
    await editor.tab('Replay');
    await page.getByText('Not wired, or cut off: Refunds.').waitFor();
    await page.getByText('Rules never hit: Complaints').waitFor();
    await page.getByText('It would not clear the open case').waitFor();
    await eventually(async () => (await draftTexts())[0], /^Rule Refunds added.*“refund”$/);

    page.on('dialog', (question) => question.accept());
    await editor.load(suite.red.url);
    await page.locator('.dispatch-draft-offer').getByText('Rule Refunds added').waitFor();
    assert.equal((await editor.ports('Panel')).length, 2);
    await button(page, 'Restore draft').click();
    await eventually(() => editor.ports('Panel'), [['orders', 'ERP'], ['complaints', 'Helpdesk'], ['Refunds']]);

    await editor.load(suite.red.url);
    await button(page, 'Discard').click();
    await eventually(draftTexts, []);
  });

  it('show a trailing space in a near miss, and send such messages to an output that is there', async () => {
    const editor = await suite.show(shop('Spaces'));
    const { page } = editor;
    await send('order ');
    const sidebar = await openSidebar(page);
    await button(sidebar, 'Clarification 1').click();
    await row(sidebar, 'rule').click();
    await trayOf(page).getByText('order␣').waitFor();
    await trayOf(page).getByText('They differ only in spaces').waitFor();
    await button(trayOf(page), 'Create rule').click();
    await page.getByLabel('Send to').selectOption('orders');
    await button(page, 'Add to draft').click();
    await trayOf(page).getByText('no match → ERP').waitFor();
    assert.deepEqual(await editor.ports('Spaces'), [
      ['orders', 'ERP'],
      ['complaints', 'Helpdesk'],
    ]);
  });

  it('hold every setting of the forms, with the same default', async () => {
    const { page } = await suite.show(shop('Defaults'));
    const notSettings = /^(name|rules|outputs|wiring|test.*|sample.*|info|inputLabels|outputLabels|icon|l)$/;
    for (const [type, settings] of Object.entries(SETTINGS)) {
      const defaults = await page.evaluate(
        (name) => Object.entries(RED.nodes.getType(name).defaults).map(([key, { value }]) => [key, value]),
        type,
      );
      assert.deepEqual(Object.fromEntries(defaults.filter(([key]) => !notSettings.test(key))), settings);
    }
  });
});
