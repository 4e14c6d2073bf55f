const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { editorSuite, equals, eventually, onTab, tab } = require('../../support/browser/editor');
const { example } = require('../../support/flows/examples');
const { root } = require('../../support/node-red/node-red');

const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

describe('the editor: examples', () => {
  const suite = editorSuite({ packages: ['@flowfuse/node-red-dashboard'] });

  async function importFromMenu({ page }, name) {
    await page.evaluate(() => RED.actions.invoke('core:show-examples-import-dialog'));
    const list = page.locator('#red-ui-clipboard-dialog-import-tab-examples');
    const entry = list.getByText(name, { exact: true });
    // On a busy machine, a click that comes while the dialog opens can be lost.
    await eventually(async () => {
      if (!(await entry.isVisible())) await list.getByText('node-red-contrib-dispatch').click();
      return entry.click({ timeout: 3000 }).then(
        () => page.isEnabled('#red-ui-clipboard-dialog-ok'),
        () => false,
      );
    }, true);
    await page.click('#red-ui-clipboard-dialog-ok');
  }

  it('imports each from the menu, valid and with no node on top of another', async () => {
    const editor = await suite.show([tab('first')]);
    for (const name of fs.readdirSync(path.join(root, 'examples')).map((file) => path.parse(file).name)) {
      await importFromMenu(editor, name);
      for (const { id, label } of example(name).filter(({ type }) => type === 'tab')) {
        const imported = async () => (await editor.flows()).find((node) => node.label === label);
        await eventually(async () => Boolean(await imported()), true);
        await editor.page.evaluate((shown) => RED.workspaces.show(shown), (await imported()).id);
        const bodies = editor.page.locator('#red-ui-workspace-chart .red-ui-flow-node-group');
        await eventually(() => bodies.count(), example(name).filter(({ z, wires }) => z === id && wires).length);
        const boxes = await bodies.evaluateAll((all) =>
          all.map((body) => body.querySelector('.red-ui-flow-node').getBoundingClientRect().toJSON()),
        );
        assert.ok(!boxes.some((a) => boxes.some((b) => a !== b && overlap(a, b))), label);
      }
    }
    // With an invalid node, Deploy would ask first.
    await editor.deploy();
    await eventually(() => suite.red.log, /Started flows[^]*Started flows[^]*Started flows/);
    assert.doesNotMatch(suite.red.log, /\[error\]/);
    const warnings = await editor.page.evaluate(() =>
      RED.nodes.filterNodes({}).flatMap((node) => [...(node.dispatchWarnings?.values() ?? [])].flat()),
    );
    assert.deepEqual(warnings, []);
  });

  it('runs the saved test that docs/nodes/dispatch.md shows', async () => {
    const [, block] = /```json\n([^]*?)```/.exec(fs.readFileSync(path.join(root, 'docs/nodes/dispatch.md'), 'utf8'));
    const node = {
      id: 'd',
      type: 'dispatch',
      rules: [equals('refunds', 'type', 'refund')],
      wires: [['Bank']],
      ...JSON.parse(`{${block}}`),
    };
    const editor = await suite.show([tab('shop'), ...onTab('shop', [node, { id: 'Bank', type: 'dispatch-route' }])]);
    await editor.open('d');
    await eventually(() => editor.page.innerText('#dispatch-tabs'), /1 of 1/);
  });
});
