const assert = require('node:assert/strict');
const { editorSuite, eventually, onTab, tab } = require('../../support/browser/editor');
const { until } = require('../../support/wait');

const shop = ({ route, step, signal } = {}) => [
  tab('shop'),
  ...onTab('shop', [
    { id: 'orders', type: 'dispatch-route', wires: [['s']], ...route },
    { id: 's', type: 'dispatch-step', name: '', wires: [['end']], ...step },
    { id: 'end', type: 'dispatch-result' },
    { id: 'callback', type: 'dispatch-signal', name: '', signal: 'booked', value: 'order', wires: [[]], ...signal },
    {
      id: 'sample',
      type: 'inject',
      props: [{ p: 'payload' }],
      payloadType: 'json',
      payload: '{"number":7}',
      wires: [['orders']],
    },
  ]),
];

describe('the editor: step and signal', () => {
  const suite = editorSuite();
  const labels = ({ page }) =>
    page
      .locator('.dispatch-form label:visible')
      .allInnerTexts()
      .then((all) => all.map((label) => label.trim()));
  const onCanvas = ({ page }, id) => page.locator(`[id="${id}"] .red-ui-flow-node-label`).textContent();
  const said = ({ page }, about) => page.innerText(`[data-findings="${about}"]`);
  const pickFrom = ({ page }, property) => page.click(`#node-input-${property} + button`);
  const choices = ({ page }) => page.locator('.red-ui-autoComplete-container');

  it('shows only the fields of the chosen wait, and says on the canvas what it waits for', async () => {
    const editor = await suite.show(shop({ route: { key: 'number' }, step: { signal: 'booked' } }));
    for (const [wait, label, ...fields] of [
      ['time', 'wait 1 minute', 'Duration'],
      ['signal', 'wait for “booked”', 'Signal', 'Value', 'Wait limit', 'Reuse signals'],
      ['approval', 'wait for approval'],
      ['none', 'step'],
    ]) {
      await editor.open('s');
      await editor.page.selectOption('#node-input-wait', wait);
      assert.deepEqual(await labels(editor), ['Name', 'Wait for', ...fields]);
      await editor.close();
      await eventually(() => onCanvas(editor, 's'), label);
      assert.deepEqual(await editor.marker('s'), []);
    }
  });

  it('takes the conditions that cancel a wait, and says if the route cannot honour them', async () => {
    const editor = await suite.show(shop({ route: { key: 'number', order: 'none' }, step: { wait: 'approval' } }));
    const place = editor.page.locator('#dispatch-cancel-when');
    await editor.open('s');
    await place.getByText('No record cancels this wait.').waitFor();
    await place.locator('.dispatch-add').click();
    await place.locator('.dispatch-field input').fill('status');
    await place.locator('.dispatch-line input[type=text]').first().fill('void');
    await editor.page.getByText('so no record can cancel another').waitFor();
    await editor.close();
    const saved = await editor.page.evaluate(() => RED.nodes.node('s').cancelWhen);
    assert.deepEqual(saved, [[{ field: 'status', op: 'eq', value: 'void' }]]);
  });

  it('takes a duration in any unit or from the environment, and saves seconds', async () => {
    const editor = await suite.show(shop({ step: { wait: 'time', seconds: 7200 } }));
    const { page } = editor;
    const shown = async () => [
      await page.inputValue('#dispatch-seconds'),
      await page.inputValue('#dispatch-seconds-unit'),
    ];
    await editor.open('s');
    assert.deepEqual(await shown(), ['2', 'hour']);
    await editor.close();
    assert.equal((await editor.saved('s')).seconds, 7200);

    for (const [amount, unit, seconds, again, marker = []] of [
      ['1,1', 'hour', '3960', ['66', 'minute']],
      ['3', 'day', '259200', ['3', 'day']],
      ['soon', 'hour', 'soon', ['soon', 'second'], ['Duration must be a number of 0 or more.']],
      ['', 'day', '', ['', 'minute']],
      ['${PAUSE}', 'hour', '${PAUSE}', ['${PAUSE}', 'second']],
    ]) {
      await editor.open('s');
      await page.selectOption('#dispatch-seconds-unit', unit);
      await page.fill('#dispatch-seconds', amount);
      assert.equal(await said(editor, 'seconds'), marker.join());
      await editor.close();
      assert.deepEqual([(await editor.saved('s')).seconds, await editor.marker('s')], [seconds, marker]);
      await editor.open('s');
      assert.deepEqual(await shown(), again);
      await editor.close('cancel');
    }
  });

  it('explains what a wait for a signal lacks, and offers names and fields to pick', async () => {
    const editor = await suite.show(shop({ step: { wait: 'signal' } }));
    const { page } = editor;
    await suite.red.admin('POST', 'inject/sample', {});
    await until(async () => (await suite.red.get('operations?route=orders')).items.length > 0);
    const missing = [
      'The signal needs a name.',
      '“orders” has no business key, so the step needs a field for the value.',
    ];
    await eventually(() => editor.marker('s'), missing);
    await editor.open('s');
    assert.deepEqual([await said(editor, 'signal'), await said(editor, 'value')], missing);
    await pickFrom(editor, 'signal');
    await choices(editor).getByText('booked').click();
    await eventually(() => said(editor, 'signal'), '');
    await eventually(async () => {
      await pickFrom(editor, 'value');
      return choices(editor).innerText({ timeout: 500 });
    }, /number/);
    await choices(editor).getByText('number').click();
    await eventually(() => said(editor, 'value'), '');
    await page.fill('#node-input-signal', '<b>paid</b>');
    assert.match(await said(editor, 'signal'), /^No signal node stores “<b>paid<\/b>” yet/);
    await editor.close();
    assert.deepEqual(await editor.marker('s'), []);
  });

  it('takes a blank value as soon as the route has a key', async () => {
    const editor = await suite.show(shop({ step: { wait: 'signal', signal: 'booked' } }));
    await eventually(() => editor.marker('s'), /no business key/);
    await editor.open('orders');
    await editor.page.fill('#node-input-key', 'number');
    await editor.close();
    await eventually(() => editor.marker('s'), []);
  });

  it('marks a step until a route feeds it and it leads to an end', async () => {
    const editor = await suite.show(shop());
    const id = await editor.drop('dispatch-step', 420, 300);
    await eventually(() => editor.marker(id), /^Nothing feeds this step.*,This step leads to no end/);
    await editor.open(id);
    assert.match(await said(editor, 'wiring'), /Nothing feeds[^]*no end/);
    await editor.close('cancel');
    await editor.wire('sample', id);
    await editor.wire(id, 'end');
    await eventually(() => editor.marker(id), /^Nothing feeds this step[^,]*$/);
    await editor.wire('orders', id);
    await eventually(() => editor.marker(id), []);
  });

  it('asks a signal node for its name and value, which may be several fields', async () => {
    const step = { wait: 'signal', signal: 'paid', value: 'invoice' };
    const editor = await suite.show(shop({ step, signal: { signal: '', value: '' } }));
    const missing = ['The signal needs a name.', 'The signal needs a field for its value.'];
    await eventually(() => editor.marker('callback'), missing);
    await editor.open('callback');
    assert.deepEqual([await said(editor, 'signal'), await said(editor, 'value')], missing);
    await pickFrom(editor, 'signal');
    await choices(editor).getByText('paid').click();
    await pickFrom(editor, 'value');
    await choices(editor).getByText('invoice').click();
    await editor.page.click('#dispatch-add-key button');
    await editor.page.keyboard.type('year');
    await editor.close();
    assert.deepEqual(
      [(await editor.saved('callback')).value, await editor.marker('callback')],
      [['invoice', 'year'], []],
    );
    await eventually(() => onCanvas(editor, 'callback'), 'signal “paid”');
  });

  it('has both forms and their help in German', async () => {
    const editor = await suite.show(shop({ step: { name: 'Pause', wait: 'time', seconds: 172_800 } }), {
      locale: 'de-DE',
    });
    await eventually(() => onCanvas(editor, 's'), 'Pause · wartet 2 Tage');
    for (const [id, words] of Object.entries({ s: /Wartezeit/, callback: /Noch kein Schritt wartet auf „booked“/ })) {
      await editor.open(id);
      assert.match(await editor.page.innerText('.dispatch-form'), words);
      assert.doesNotMatch(await editor.page.innerHTML('.dispatch-form'), />[a-z]+\.[a-zA-Z]+</);
      assert.match(
        await editor.page.evaluate((node) => RED.nodes.getNodeHelp(RED.nodes.node(node).type), id),
        /Eingang/,
      );
      await editor.close('cancel');
    }
  });
});
