const assert = require('node:assert/strict');
const { equals, eventually } = require('../../../support/browser/editor');
const { complaints, orders, select, shop } = require('./flows');

module.exports = (suite) => {
  it('panel, Test and Deploy say that a target is cut off: by Selection to Subflow, deleting it, or disabling its tab', async () => {
    const editor = await suite.show(shop({ d: { wires: [['ERP'], ['out', 'ERP']] } }));
    const cuts = [
      [() => editor.page.evaluate(() => RED.workspaces.disable('service')), /“service” is disabled/],
      [() => select(editor, 'service', 'Desk').then(() => editor.act('delete-selection')), /“in” leads nowhere/],
      [
        () => select(editor, 'service', 'in', 'Desk').then(() => editor.act('convert-to-subflow')),
        /“out” leads nowhere/,
      ],
    ];
    for (const [cut, cause] of cuts) {
      await editor.act('undo');
      await eventually(() => editor.marker('d'), []);
      await cut();
      await eventually(() => editor.marker('d'), cause);
      await editor.open('d');
      assert.match(await editor.rule('complaints').locator('.dispatch-error').innerText(), cause);
      assert.deepEqual(await editor.rule('complaints').locator('.dispatch-chip-route').allInnerTexts(), ['ERP']);
      await editor.test('{"type": "complaint"}');
      await eventually(() => editor.result(), new RegExp(`becomes a case[^]*${cause.source}`));
      await editor.close('cancel');
    }
    await editor.page.click('#red-ui-header-button-deploy');
    await editor.page.getByText('not properly configured').waitFor();
  });

  it('the panel sees through an open subflow, a further dispatch, and a route without an end', async () => {
    const port = (wires) => [{ x: 40, y: 40, wires }];
    const editor = await suite.show([
      ...shop(
        {
          d: {
            rules: [orders, complaints, equals('quotes', 'type', 'quote')],
            wires: [['Next'], ['through'], ['Open']],
          },
        },
        { id: 'Next', type: 'dispatch', rules: [equals('eu', 'region', 'eu')], wires: [['ERP']] },
        { id: 'through', type: 'subflow:P', wires: [[]] },
        { id: 'Open', type: 'dispatch-route', wires: [[]] },
      ),
      { id: 'P', type: 'subflow', name: 'P', in: port([]), out: port([{ id: 'P', port: 0 }]) },
    ]);
    await eventually(() => editor.marker('d'), /“through” leads nowhere/);
    await editor.open('d');
    assert.deepEqual(await editor.rule('orders').locator('.dispatch-chip').allInnerTexts(), ['Next']);
    assert.equal(await editor.rule('orders').locator('.dispatch-notice').count(), 0);
    assert.match(await editor.rule('complaints').locator('.dispatch-error').innerText(), /leads nowhere/);
    for (const [message, outcome] of [
      [{ type: 'order', region: 'eu' }, /^\s*orders\s+Next\s+\{/],
      [{ type: 'quote' }, /At “Open”: This route reaches no result node/],
      [{ type: 'complaint' }, /becomes a case[^]*leads nowhere/],
      [{ type: 'order' }, /becomes a case\s+At “Next”: No rule matches/],
    ]) {
      await editor.test(JSON.stringify(message));
      await eventually(() => editor.result(), outcome);
    }
    assert.equal((await editor.marks())[0], 'Selected, but the message becomes a case');
    await editor.close('cancel');
  });

  it('Test says "becomes a case" for the node’s schema and the target’s key, and {"type": "Object"} is no schema', async () => {
    const editor = await suite.show(shop({ ERP: { key: 'number' }, Desk: { schema: '{"type": "Object"}' } }));
    const { page } = editor;
    await eventually(() => editor.marker('Desk'), /JSON Schema is not valid/);
    await editor.open('d');
    await editor.test('{"type": "order"}');
    await eventually(() => editor.result(), /becomes a case\s+At “ERP”: .*number/);
    const setSchema = (schema) =>
      page.evaluate((text) => {
        $('#dispatch-schema').typedInput('value', text);
      }, schema);
    await setSchema('{"required": ["total"]}');
    await eventually(() => editor.result(), /becomes a case[^]*total is missing/);
    await editor.tab('Options');
    await setSchema('{"type": "Object"}');
    await page.locator('#dispatch-intake').getByText('The JSON Schema is not valid').waitFor();
    await editor.close();
    await eventually(() => editor.marker('d'), /JSON Schema is not valid/);
  });

  it('a saved test follows its destination: it fails for a moved wire, and Replay counts the move', async () => {
    const tests = [
      { name: 'Order', payload: { type: 'order' }, to: 'formerly', targets: [{ id: 'ERP', name: 'ERP' }] },
    ];
    const editor = await suite.show(shop({ d: { id: 'moved', tests }, hook: { wires: [['moved']] } }));
    await suite.red.post('/in', { type: 'order' });
    await editor.open('moved');
    await eventually(() => editor.page.innerText('#dispatch-tabs'), /1 of 1 pass/);
    await editor.button('Details', editor.rule('orders')).click();
    await editor.button('Remove ERP').click();
    await editor.page.getByLabel('Target routes').selectOption({ label: 'Legal' });
    await editor.tab('Replay');
    await editor.page.getByText('ERP → Legal').waitFor();
    await editor.close();
    await eventually(() => editor.marker('moved'), /Expected “ERP”, but got “Legal”/);
    await editor.open('moved');
    await editor.tab('Tests');
    await editor.button('Expect the targets that this output has now').click();
    await editor.page.getByLabel('Expected output').selectOption('orders');
    await eventually(() => editor.page.innerText('#dispatch-tabs'), /1 of 1 pass/);
  });

  it('a double click deletes one rule, Tab keeps total beside subtotal, DE, AT, CH are three, and a blank transform is an error', async () => {
    const rules = [equals('first', 'a', '1', 'orders'), orders, complaints];
    const editor = await suite.show(shop({ d: { rules, testMessage: '{"subtotal": 1}' } }));
    const { page } = editor;
    await editor.open('d');
    await editor.button('Delete rule', editor.rule('first')).dblclick();
    assert.deepEqual(await editor.ruleNames(), ['orders', 'complaints']);

    await editor.button('Details', editor.rule('orders')).click();
    const field = page.getByLabel('Field', { exact: true });
    const typeTotal = () => field.fill('').then(() => field.pressSequentially('total'));
    await eventually(() => typeTotal().then(() => page.locator('.dispatch-choice').allInnerTexts()), /subtotal/);
    await page.keyboard.press('Tab');
    assert.deepEqual(
      [await field.inputValue(), await page.evaluate(() => document.activeElement.ariaLabel)],
      ['total', 'Operator'],
    );
    await typeTotal();
    for (const key of ['ArrowDown', 'Enter']) await page.keyboard.press(key);
    assert.match(await field.inputValue(), /subtotal$/);

    await page.getByLabel('Operator').selectOption('in');
    await page.getByLabel('Values').fill('DE, AT, CH\n"Meier, Ann";x\t y');
    await page.getByRole('button', { name: 'Add transform' }).click();
    await editor.rule('orders').getByText('Choose the field that the transform reads').waitFor();
    await editor.close();
    assert.deepEqual((await editor.saved('d')).rules[0].when[0][0].value, ['DE', 'AT', 'CH', 'Meier, Ann', 'x', 'y']);
    assert.match(String(await editor.marker('d')), /^orders: Choose the field/);
    await editor.open('d');
    await editor.button('Details', editor.rule('orders')).click();
    assert.equal(await page.getByLabel('Values').inputValue(), 'DE\nAT\nCH\n"Meier, Ann"\nx\ny');
  });

  it('a route asks about 21,600 and 21.600 beside the field, and picks from its dispatch’s test message', async () => {
    const rules = [{ ...orders, transforms: [{ target: 'root', source: 'body' }] }];
    const testMessage = '{"type": "order", "body": {"number": 7}}';
    const editor = await suite.show(shop({ d: { rules, testMessage, wires: [['fresh']] }, ERP: { id: 'fresh' } }));
    const { page } = editor;
    const beside = (name) =>
      page.locator('.form-row', { has: page.locator(`#node-input-${name}`) }).locator('.dispatch-error');
    await editor.open('fresh');
    const pick = editor.button('Pick a field').first();
    await eventually(
      () => pick.click().then(() => page.locator('.dispatch-choice .dispatch-code').allInnerTexts()),
      /^(\$\.)?number$/,
    );
    await page.keyboard.press('Tab');

    await page.fill('#node-input-attempts', '0');
    assert.equal(await beside('attempts').innerText(), 'Attempts must be a whole number of 1 or more.');
    await page.fill('#node-input-version', 'updatedAt');
    assert.equal(await beside('version').innerText(), 'A version needs a business key.');
    for (const mark of ',.') {
      await page.fill('#node-input-outageLimit', `21${mark}600`);
      assert.ok((await beside('outageLimit').innerText()).includes(`do you mean 21600 or 21${mark}6?`));
    }
    await editor.close();
    assert.match(String(await editor.marker('fresh')), /do you mean 21600/);
  });

  it('with match: all and a msg transform, Test shows each rule’s own result', async () => {
    const rules = [
      { ...orders, transforms: [{ target: 'root', source: 'head' }] },
      { ...complaints, when: [], transforms: [{ target: 'msg', name: 'topic', source: 'lines[*]' }] },
    ];
    const editor = await suite.show(shop({ d: { rules, match: 'all' } }));
    await editor.open('d');
    await editor.test('{"type": "order", "head": {"n": 1}, "lines": ["a", "b"]}');
    await eventually(
      async () => (await editor.result()).replace(/\s+/g, ' '),
      /^orders ERP { "n": 1 } complaints Desk \(service\) .*finds 2 values.* msg.topic = "a" { "type": "order"/,
    );
  });

  it('at 1366×768, Test and the end of a long XML path stay in view', async () => {
    const path = `/Invoice/AccountingSupplierParty/Party${'/PartyLegalEntity/RegistrationAddress'.repeat(2)}/Country/IdentificationCode`;
    const rules = [orders, equals('long', path, 'DE', 'orders'), complaints];
    const editor = await suite.show(shop({ d: { rules } }), { viewport: { width: 1366, height: 768 } });
    await editor.open('d');
    await editor.button('Details', editor.rule('long')).click();
    const field = editor.page.getByLabel('Field', { exact: true });
    const isInView = (part) =>
      part.evaluate((element) => {
        const { left, bottom, width } = element.getBoundingClientRect();
        return element.contains(document.elementFromPoint(left + width / 2, bottom - 3));
      });
    for (const part of [editor.button('Test'), editor.page.locator('#dispatch-test-result'), field])
      await eventually(() => isInView(part), true);
    await eventually(
      () =>
        field.evaluate((input) => input.scrollLeft > 0 && input.scrollWidth - input.scrollLeft - input.clientWidth < 2),
      true,
    );
  });
};
