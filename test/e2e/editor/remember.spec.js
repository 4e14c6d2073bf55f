const assert = require('node:assert/strict');
const { editorSuite, onTab, tab } = require('../../support/browser/editor');

describe('The rows under Remember', () => {
  const suite = editorSuite({ onePage: true });
  const flows = [
    tab('tab'),
    { id: 'erp', type: 'dispatch-connection', url: 'http://127.0.0.1:9' },
    ...onTab('tab', [
      { id: 'route', type: 'dispatch-route', key: 'id', wires: [['call']] },
      { id: 'call', type: 'dispatch-call', connection: 'erp', wires: [['step']] },
      { id: 'step', type: 'dispatch-step', wires: [['result']] },
      { id: 'result', type: 'dispatch-result' },
    ]),
  ];

  for (const id of ['call', 'step', 'result']) {
    it(`of a ${id} say what is wrong, and are saved`, async () => {
      const editor = await suite.show(flows);
      const rows = editor.page.locator('#dispatch-remember');
      const isValid = () => editor.page.evaluate((node) => RED.nodes.node(node).valid, id);
      await editor.open(id);
      if (id === 'call') await editor.page.locator('#dispatch-call-remember summary').click();
      await rows.getByRole('button', { name: 'Remember an entry' }).click();
      await rows.getByLabel('Table', { exact: true }).fill(' erp-orders ');
      await rows.getByLabel('Value', { exact: true }).fill('reply.number');
      await rows.getByText('Did you mean reply:number?').waitFor();
      await editor.close();
      assert.equal(await isValid(), false);

      await editor.open(id);
      await rows.getByLabel('Key', { exact: true }).fill('id');
      await rows.getByLabel('Value', { exact: true }).fill('reply:number');
      await editor.close();
      assert.deepEqual((await editor.saved(id)).remember, [{ table: 'erp-orders', key: 'id', value: 'reply:number' }]);
      assert.equal(await isValid(), true);
    });
  }
});
