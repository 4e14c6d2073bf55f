const assert = require('node:assert/strict');
const { editorSuite, equals, eventually, onTab, tab } = require('../../support/browser/editor');

const route = (id, ...wires) => ({ id, type: 'dispatch-route', wires: [wires] });
const end = { id: 'end', type: 'dispatch-result' };
const source = (trigger) => [
  tab('sync'),
  ...onTab('sync', [{ id: 't', type: 'dispatch-trigger', wires: [['r']], ...trigger }, route('r', 'end'), end]),
];

describe('the editor: route, result and trigger', () => {
  const suite = editorSuite();

  it('marks the routes that reach no end, whichever way the wires go', async () => {
    const editor = await suite.show([
      tab('one'),
      tab('two'),
      {
        id: 'sub',
        type: 'subflow',
        name: 'sub',
        in: [{ wires: [{ id: 'inner' }] }],
        out: [{ wires: [{ id: 'inner', port: 0 }] }],
      },
      ...onTab('sub', [{ id: 'inner', type: 'change', rules: [], wires: [[]] }]),
      ...onTab('one', [
        end,
        route('by-junction', 'j'),
        { id: 'j', type: 'junction', wires: [['end']] },
        route('by-link', 'out'),
        { id: 'out', type: 'link out', links: ['in'] },
        route('by-call', 'call'),
        { id: 'call', type: 'link call', links: ['in'], wires: [[]] },
        route('by-subflow', 'wired'),
        { id: 'wired', type: 'subflow:sub', wires: [['end']] },
        route('by-complete', 'log'),
        { id: 'log', type: 'debug' },
        { id: 'watch', type: 'complete', scope: ['log'], wires: [['end']] },
        route('by-route', 'by-link'),
        route('into-other-instance', 'open'),
        { id: 'open', type: 'subflow:sub', wires: [[]] },
        route('into-lookup', 'lookup'),
        { id: 'lookup', type: 'dispatch', mode: 'lookup', wires: [[]] },
        route('into-disabled', 'off'),
        { id: 'off', type: 'dispatch-result', d: true },
        { id: 'into-receipt', type: 'dispatch-route', receipt: true, wires: [[], ['end']] },
      ]),
      ...onTab('two', [
        { id: 'in', type: 'link in', links: ['out'], wires: [['far']] },
        { ...end, id: 'far' },
      ]),
    ]);
    const marked = () =>
      editor.page.evaluate(() =>
        RED.nodes.filterNodes({ type: 'dispatch-route' }).flatMap(({ id, valid }) => (valid ? [] : id)),
      );
    const endless = ['into-other-instance', 'into-lookup', 'into-disabled', 'into-receipt'];
    await eventually(marked, endless);
    assert.match(String(await editor.marker('into-lookup')), /starts no attempts/);

    await editor.page.evaluate(() => RED.view.select({ nodes: [RED.nodes.node('end')] }));
    await editor.act('delete-selection');
    await eventually(marked, ['by-junction', 'by-subflow', 'by-complete', ...endless]);
    await editor.act('undo');
    await eventually(marked, endless);
  });

  it('flags a trigger once a dispatch feeds its route', async () => {
    const dispatch = { id: 'd', type: 'dispatch', rules: [equals('a', 'type', 'a')], x: 420, y: 200, wires: [[]] };
    const editor = await suite.show([...source(), ...onTab('sync', [dispatch])]);
    await eventually(() => editor.marker('t'), []);
    await editor.wire('d', 'r');
    await eventually(() => editor.marker('t'), /“r” is fed by a dispatch/);
    await editor.act('undo');
    await eventually(() => editor.marker('t'), []);
  });

  it('says a schedule in words with its next times, and offers incremental runs only with a change filter', async () => {
    const editor = await suite.show(source());
    const { page } = editor;
    await editor.open('t');
    await page.fill('#node-input-schedule', '0 25 * * *');
    assert.match(await page.innerText('#dispatch-schedule-words'), /not a cron schedule/);
    await page.fill('#node-input-schedule', ' 30 6 * * 1 ');
    await page.selectOption('#node-input-timezone', 'Asia/Tokyo');
    assert.equal(await page.innerText('#dispatch-schedule-words'), 'At 06:30, only on Monday');
    assert.match(await page.innerText('#dispatch-next-times'), /Asia\/Tokyo\):(\s+Monday.*06:30:00){3}/);

    const incremental = page.locator('#node-input-runType [value=incremental]');
    assert.equal(await incremental.isDisabled(), true);
    await page.fill('#node-input-changeFilter', 'updatedAt');
    await page.selectOption('#node-input-runType', 'incremental');
    await editor.close();
    const saved = await editor.saved('t');
    assert.deepEqual(saved, { ...saved, timezone: 'Asia/Tokyo', runType: 'incremental', changeFilter: 'updatedAt' });
    assert.deepEqual(await editor.marker('t'), []);
  });

  it('checks a route’s settings, and gives it a receipt port', async () => {
    const editor = await suite.show(source());
    const { page } = editor;
    await editor.open('r');
    await page.fill('#node-input-attempts', '2.5');
    await page.fill('#node-input-timeout', '${TIMEOUT}');
    await page.fill('#node-input-rate', '0,5');
    await page.fill('#node-input-key', '$.id[');
    await page.click('#dispatch-intake summary');
    await page.check('#dispatch-receipt');
    await editor.close();
    const [key, ...others] = await editor.marker('r');
    assert.match(key, /\$\.id\[/);
    assert.deepEqual(others, ['Attempts must be a whole number of 1 or more.']);
    assert.deepEqual(await editor.ports('r'), [['attempt', 'end'], ['receipt: the answer for the caller']]);
  });

  it('saves one key field as text and several as a list', async () => {
    const editor = await suite.show(source());
    const { page } = editor;
    const saved = () => page.evaluate(() => RED.nodes.node('r').key);
    await editor.open('r');
    await page.fill('#node-input-version', 'updatedAt');
    await editor.close();
    assert.deepEqual(await editor.marker('r'), ['A version needs a business key.']);

    await editor.open('r');
    await page.fill('#node-input-key', 'sku');
    await page.click('#dispatch-add-key button');
    await page.keyboard.type('store');
    await editor.close();
    assert.deepEqual([await saved(), await editor.marker('r')], [['sku', 'store'], []]);

    await editor.open('r');
    await editor.close();
    assert.deepEqual(await saved(), ['sku', 'store']);
    await editor.open('r');
    await page.getByRole('button', { name: 'Remove this field' }).click();
    await editor.close();
    assert.equal(await saved(), 'sku');
  });

  it('saves a team and an expected interval, also for a dispatch that forwards', async () => {
    const dispatch = { id: 'd', type: 'dispatch', mode: 'forward', rules: [equals('a', 'type', 'a')], y: 200 };
    const editor = await suite.show([...source(), ...onTab('sync', [dispatch])]);
    const { page } = editor;
    for (const id of ['r', 'd']) {
      await editor.open(id);
      if (id === 'd') await editor.tab('Options');
      await page.getByLabel('Team').fill('Sales');
      await page.getByLabel('Expect every').fill('1 h');
      await eventually(() => page.innerText('#dispatch-oversight .dispatch-error'), /Expect every/);
      await page.getByLabel('Expect every').fill('3600');
      await editor.close();
      const { team, expectEvery } = await editor.saved(id);
      assert.deepEqual({ team, expectEvery }, { team: 'Sales', expectEvery: '3600' });
    }
  });

  it('has every form and its help in German', async () => {
    const dispatch = { id: 'd', type: 'dispatch', rules: [equals('a', 'type', 'a')], y: 200 };
    const editor = await suite.show([...source({ schedule: '30 6 * * 1' }), ...onTab('sync', [dispatch])], {
      locale: 'de-DE',
    });
    const expected = {
      t: /Um 06:30, nur (jeden|am) Montag/,
      r: /Fachschlüssel/,
      end: /Liest die Nachricht/,
      d: /Wenn gilt: type ist gleich/,
    };
    for (const [id, words] of Object.entries(expected)) {
      await editor.open(id);
      await eventually(() => editor.page.innerText('.dispatch-form'), words);
      assert.doesNotMatch(await editor.page.innerHTML('.dispatch-form'), />[a-z]+\.[a-zA-Z]+</);
      assert.match(
        await editor.page.evaluate((node) => RED.nodes.getNodeHelp(RED.nodes.node(node).type), id),
        /Eingang/,
      );
      await editor.close('cancel');
    }
  });
});
