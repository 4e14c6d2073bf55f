const assert = require('node:assert/strict');
const { editorSuite, equals, eventually, onTab, tab } = require('../../support/browser/editor');

const flowWith = (properties, id = 'd') => [
  tab('shop'),
  ...onTab('shop', [
    { id: 'hook', type: 'http in', method: 'post', url: '/in', wires: [[id]] },
    { id, type: 'dispatch', wires: [['ERP']], ...properties },
    { id: 'ERP', type: 'dispatch-route', wires: [['end']] },
    { id: 'end', type: 'dispatch-result' },
  ]),
];
const orders = equals('orders', 'type', 'order');

describe('the editor: the rule panel', () => {
  const suite = editorSuite();

  async function openPanel(properties) {
    const editor = await suite.show(flowWith(properties));
    await editor.open('d');
    return editor;
  }

  it('shows mistakes as they are typed', async () => {
    const editor = await openPanel({ rules: [orders] });
    const rule = await editor.addRule('large', '$.lines[', 'order');
    const errors = () => rule.locator('.dispatch-error').allInnerTexts();
    const warnings = () => rule.locator('.dispatch-warning').allInnerTexts();
    await eventually(errors, /\$\.lines\[/);
    await eventually(warnings, /“large” has no wire/);

    await rule.getByLabel('Field', { exact: true }).fill('type');
    await eventually(errors, []);
    await eventually(warnings, /orders/);

    await rule.getByLabel('Value', { exact: true }).fill('refund');
    await rule.getByRole('button', { name: 'Add condition' }).click();
    await rule.getByLabel('Field', { exact: true }).last().fill('type');
    await rule.getByLabel('Operator').last().selectOption('notExists');
    await eventually(warnings, /type/);
    await editor.button('AND', rule).click();
    await eventually(async () => (await warnings()).length, 1);
    assert.equal(await rule.locator('.dispatch-group').count(), 2);
    assert.equal(
      await rule.locator('.dispatch-sentence').innerText(),
      'When type equals “refund” or type does not exist',
    );

    await rule.getByLabel('Operator').first().selectOption('regex');
    await rule.getByLabel('Value', { exact: true }).fill('(');
    await editor.close();
    await eventually(() => editor.marker('d'), /^large: /);
  });

  it('explains a test: compared values, exact integers, headers and the no-match behaviour', async () => {
    const rules = [
      equals('big', 'id', '9007199254740993'),
      equals('store', 'store', '12'),
      equals('topic', 'header:X-Topic', 'paid'),
    ];
    const unwired = 'Selected, but the message becomes a case';
    const editor = await openPanel({ rules });
    await editor.test('{"id": 9007199254740992, "store": 12}');
    await eventually(() => editor.marks(), ['Does not match', unwired, 'Does not match']);
    await editor.button(unwired).click();
    assert.match(await editor.rule('store').locator('.dispatch-compared').innerText(), /found 12 \(number\)/);

    await editor.test('{"id": 9007199254740993, "store": "012"}');
    await eventually(() => editor.marks(), ['Selected', 'Does not match', 'Does not match']);
    await editor.test('{"store": "13"}');
    await eventually(() => editor.result(), /No rule matches\s+The message goes to manual review/);
    await editor.page.selectOption('#node-input-noMatch', 'skip');
    await eventually(() => editor.result(), /The message is skipped/);
    await editor.button('Headers').click();
    await editor.page.fill('#dispatch-test-headers', 'X-TOPIC: paid');
    await eventually(() => editor.marks(), ['Does not match', 'Does not match', unwired]);
    await editor.page.fill('#dispatch-test-headers', 'paid');
    await eventually(() => editor.result(), /Write each header as “name: value”/);
  });

  it('offers the fields of an XML test message, none without one, and shows the transformed payload', async () => {
    const editor = await openPanel({ rules: [equals('orders', '//Order@kind', 'rush')] });
    const choices = editor.page.locator('.dispatch-choice .dispatch-code');
    await editor.button('Details').click();
    await editor.page.getByRole('button', { name: 'Add transform' }).click();
    const pick = editor.button('Pick a field', editor.page.locator('.dispatch-transform'));
    await pick.click();
    assert.equal(await choices.count(), 0);

    await editor.test('<s:Envelope xmlns:s="urn:s"><s:Body><Order kind="rush">7</Order></s:Body></s:Envelope>');
    await eventually(() => pick.click().then(() => choices.allInnerTexts()), /\/Envelope\/Body\/Order/);
    await choices.getByText('/Envelope/Body/Order', { exact: true }).click();
    await eventually(() => editor.page.innerText('#dispatch-test-result pre'), /^<Order [^>]*>7<\/Order>$/);
    await editor.close();
    assert.deepEqual((await editor.saved('d')).rules[0].transforms, [
      { target: 'root', source: '/Envelope/Body/Order' },
    ]);
  });

  it('leaves untouched what a flow written by hand holds', async () => {
    const when = [
      [
        { field: 'n', op: 'in', value: [1, true, ' a'] },
        { field: '${FIELD}', op: 'regex', value: '${PATTERN}' },
      ],
    ];
    const properties = {
      rules: [{ ...orders, when }],
      schema: { type: 'object' },
      match: '${MATCH}',
      timeout: 20,
      tests: [{ name: 'one', payload: { n: 1 }, to: 'orders' }],
      testMessage: { n: 1 },
    };
    const editor = await openPanel(properties);
    await editor.button('Details').click();
    await editor.rule('orders').getByLabel('Name', { exact: true }).fill('renamed');
    await eventually(() => editor.page.innerText('#dispatch-wiring'), /no value for FIELD, PATTERN, MATCH\./);
    await editor.close();
    const saved = await editor.saved('d');
    assert.deepEqual(saved, { ...saved, ...properties, rules: [{ ...orders, name: 'renamed', when }] });
    await eventually(() => editor.marker('d'), []);
  });

  it('marks the node invalid while a saved test fails', async () => {
    const editor = await openPanel({ rules: [orders] });
    await editor.test('{"type": "order"}');
    await editor.page.getByRole('button', { name: 'Save as test' }).click();
    await eventually(() => editor.page.innerText('#dispatch-tabs'), /1 of 1 pass/);
    await editor.button('Details').click();
    await editor.page.getByLabel('Output', { exact: true }).fill('sales');
    await editor.close();
    assert.deepEqual((await editor.saved('d')).tests, [
      { name: 'orders', payload: '{"type": "order"}', to: 'sales', targets: [{ id: 'ERP', name: 'ERP' }] },
    ]);
    await eventually(() => editor.marker('d'), []);

    await editor.open('d');
    await editor.button('Details').click();
    await editor.page.getByLabel('Value', { exact: true }).fill('orders');
    await editor.tab('Tests');
    await eventually(() => editor.page.innerText('.dispatch-failure'), 'Expected “ERP”, but got no match.');
    await editor.close();
    await eventually(() => editor.marker('d'), ['Saved test “orders” fails. Expected “ERP”, but got no match.']);
    await editor.act('undo');
    await eventually(() => editor.marker('d'), []);
  });

  it('runs the saved tests of an imported node, and Deploy asks first', async () => {
    const editor = await suite.show([tab('empty')]);
    const tests = [{ name: 'refunds stay out', payload: { type: 'order' }, to: null }];
    await editor.page.evaluate((flows) => void RED.view.importNodes(flows), flowWith({ rules: [orders], tests }));
    await eventually(() => editor.marker('d'), /“refunds stay out” fails/);
    await editor.page.click('#red-ui-header-button-deploy');
    await editor.page.getByText('not properly configured').waitFor();
  });

  it('shows the last real message, and saves it only when asked', async () => {
    const editor = await suite.show(flowWith({ rules: [orders] }, 'real'));
    const { page } = editor;
    await suite.red.post('/in', { type: 'order', customer: 'C-4711' }, { 'x-shop': 'S-0815' });
    const open = async () => {
      await editor.open('real');
      await eventually(() => page.inputValue('#dispatch-test-payload'), /C-4711/);
    };
    const assertNothingReal = async () => assert.doesNotMatch(JSON.stringify(await editor.flows()), /C-4711|S-0815/);

    await open();
    await page.locator('#dispatch-test-payload').press('Space');
    await editor.test();
    await eventually(() => editor.marks(), ['Selected']);
    await editor.close();
    await assertNothingReal();

    await open();
    await page.locator('#dispatch-test-payload').press('Control+a');
    await page.keyboard.press('Delete');
    await page.keyboard.press('Control+z');
    assert.match(await page.inputValue('#dispatch-test-payload'), /C-4711/);
    await editor.close();
    await assertNothingReal();

    await open();
    await page.fill('#dispatch-test-payload', '{"own": true}');
    await editor.close();
    await assertNothingReal();
    assert.equal((await editor.saved('real')).testMessage, '{"own": true}');

    await editor.open('real');
    await page.getByRole('button', { name: 'Last real message' }).click();
    await page.getByLabel('Save this real message').check();
    await editor.close();
    assert.match((await editor.saved('real')).testMessage, /C-4711/);
  });

  it('shows markup as text', async () => {
    const markup = '<u class=marked>x</u>';
    const payload = JSON.stringify({ type: markup, [markup]: markup });
    const flows = flowWith({
      rules: [equals(markup, 'type', markup), { ...orders, when: [] }],
      testMessage: payload,
      tests: [{ name: markup, payload, to: null }],
    });
    const editor = await suite.show(flows.map((node) => (node.id === 'ERP' ? { ...node, name: markup } : node)));
    await eventually(() => editor.marker('d'), /fails/);
    await editor.page.hover('[id="d"] .red-ui-flow-node-error');
    await editor.page.locator('.red-ui-flow-port-tooltip', { hasText: markup }).waitFor();
    await editor.open('d');
    await editor.test();
    await editor.button('Selected').click();
    await editor.button('Details', editor.rule(markup)).click();
    await editor.button('Pick a field').first().click();
    await editor.page.locator('.dispatch-choice').first().waitFor();
    assert.ok((await editor.result()).startsWith(markup));
    assert.equal(await editor.page.locator('.marked').count(), 0);
  });

  it('finds, edits, moves and tests one rule among 1,000', async () => {
    const rules = Array.from({ length: 1000 }, (_, n) => equals(`Vendor ${n}`, 'vendor', `V-${n}-X`, `depot ${n % 5}`));
    const editor = await openPanel({ rules });
    await editor.page.fill('#dispatch-filter', 'v-735-');
    assert.deepEqual(await editor.ruleNames(), ['Vendor 735']);
    assert.equal(await editor.page.innerText('#dispatch-count'), '1 of 1000');

    const rule = editor.page.locator('#dispatch-rules > li:not([hidden])');
    await rule.getByLabel('Details').click();
    await rule.getByLabel('Value', { exact: true }).fill('moved');
    await rule.getByLabel('Position').fill('2');
    await editor.page.fill('#dispatch-test-payload', '{"vendor": "moved"}');
    await editor.page.click('.dispatch-run');
    await eventually(() => editor.result(), /^Vendor 735\s+ERP/);
    await editor.close();
    const saved = (await editor.saved('d')).rules;
    assert.deepEqual(
      saved,
      rules.toSpliced(735, 1).toSpliced(1, 0, equals('Vendor 735', 'vendor', 'moved', 'depot 0')),
    );
  });
});

describe('the editor: the rule panel with Monaco', () => {
  const suite = editorSuite({ codeEditor: 'monaco' });

  it('saves a list, a schema from the JSON editor, ignored case and a literal transform', async () => {
    const editor = await suite.show(flowWith({ rules: [orders] }));
    await editor.open('d');
    const { page } = editor;
    await editor.button('Details').click();
    await page.getByLabel('Operator').selectOption('in');
    await page.getByLabel('Values').fill('order\r\n 1,5 \n\n__value__ $t(rules.or)\n');
    await editor.button('Ignore upper and lower case').click();
    assert.match(
      await editor.rule('orders').innerText(),
      /one of “order”, “1,5”, “__value__ \$t\(rules.or\)” \(any case\)/,
    );

    await page.getByRole('button', { name: 'Add condition' }).click();
    await page.keyboard.type('$');
    await page.getByLabel('Operator').last().selectOption('schema');
    await page.click('.dispatch-condition .red-ui-typedInput-option-expand');
    await page.locator('#node-input-json').locator('.view-line, .ace_scroller').first().click();
    await page.keyboard.press('Control+a');
    await page.keyboard.insertText('true');
    await page.click('#node-dialog-ok');
    await page.locator('#node-input-json').waitFor({ state: 'detached' });

    await page.getByRole('button', { name: 'Add transform' }).click();
    await page.getByLabel('What to change').selectOption('property');
    await page.locator('.dispatch-transform').getByLabel('Name').fill('rush');
    await page.getByLabel('Where the value comes from').selectOption('json');
    await page.locator('.dispatch-transform').getByLabel('Value', { exact: true }).fill('true');
    await editor.test('{"type": "ORDER"}');
    await eventually(() => editor.result(), /"rush": true/);
    await editor.close();
    const list = { field: 'type', op: 'in', value: ['order', '1,5', '__value__ $t(rules.or)'], ignoreCase: true };
    const when = [[list, { field: '$', op: 'schema', value: true }]];
    const transforms = [{ target: 'property', name: 'rush', value: true }];
    assert.deepEqual((await editor.saved('d')).rules, [{ ...orders, when, transforms }]);
  });
});

describe('the editor: the rule panel for someone who may not read History', () => {
  const suite = editorSuite({
    settings: { adminAuth: { type: 'credentials', users: [], default: { permissions: '*' } } },
  });

  it('shows no real message, and still tests', async () => {
    const editor = await suite.show(flowWith({ rules: [orders] }));
    assert.equal((await suite.red.post('/in', { type: 'order' })).status, 202);
    await editor.open('d');
    await editor.page.getByRole('button', { name: 'Last real message' }).click();
    await eventually(() => editor.page.innerText('#dispatch-message-note'), /may not do this/);
    assert.equal(await editor.page.inputValue('#dispatch-test-payload'), '');
    await editor.test('{"type": "order"}');
    await eventually(() => editor.marks(), ['Selected']);
  });
});
