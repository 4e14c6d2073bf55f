// Follows docs/walk.md. Its bold labels, its code and its commands are taken from the page, in the page's order.
const assert = require('node:assert/strict');
const { exec } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { promisify } = require('node:util');
const { editorSuite, eventually } = require('../support/browser/editor');
const { example } = require('../support/flows/examples');
const { root } = require('../support/node-red/node-red');
const { button, dialog, row } = require('./views/visitor');

const walk = fs.readFileSync(path.join(root, 'docs/walk.md'), 'utf8');
const block = (language) => new RegExp(`\`\`\`${language}\\n([^]*?)\\s*\`\`\``).exec(walk)[1].replace(/^ {3}/gm, '');

describe('docs/walk.md', () => {
  const suite = editorSuite();
  const labels = [...walk.matchAll(/\*\*([^*]+)\*\*/g)].map(([, label]) => label);
  function named(label) {
    assert.equal(labels.shift(), label);
    return label;
  }
  const here = (text) => text.replace('http://127.0.0.1:1880', suite.red.url);
  function typed(value) {
    assert.ok(walk.includes(`\`${value}\``), value);
    return value;
  }

  async function buildFlow(editor) {
    const { page } = editor;
    const tray = page.locator('.red-ui-tray');
    function field(label) {
      const text = new RegExp(`^\\s*${named(label)}\\s*$`);
      // Some of Node-RED's own labels are not tied to their inputs.
      const beside = tray.locator('label', { hasText: text }).locator('+ input[type=text]');
      return tray.getByLabel(text).or(beside).filter({ visible: true });
    }
    const press = (label) => tray.getByRole('button', { name: new RegExp(`^\\W*${named(label)}$`) }).click();
    const body = (id) => page.locator(`[id="${id}"] .red-ui-flow-node`);
    async function open(id) {
      await body(id).dblclick();
      await page.locator('#node-dialog-ok').hover();
    }
    async function done() {
      assert.equal(await page.innerText('#node-dialog-ok'), named('Done'));
      await editor.close();
    }

    await page.locator('.red-ui-tab-button.red-ui-tabs-add a').click();
    const webhook = await editor.drop(named('http in'), 340, 200);
    const dispatch = await editor.drop(named('dispatch'), 520, 200);
    await editor.wire(webhook, dispatch);
    await open(webhook);
    await field('Method').selectOption({ label: typed('POST') });
    await field('URL').fill(typed('/inbox'));
    await field('Do not parse request body').check();
    await done();

    await open(dispatch);
    await press('Add rule');
    await page.keyboard.type(typed('My orders'));
    await field('Field').fill(typed('type'));
    await field('Value').fill(typed('order'));
    await press('New target route');
    await field('Test message').fill(block('json'));
    await press('Test');
    await eventually(() => editor.marks(), ['Selected']);
    await done();

    const flows = await editor.flows();
    const route = flows.find(({ type, name }) => type === 'dispatch-route' && name === 'My orders');
    await open(route.id);
    await field('Business key').fill(typed('id'));
    await done();
    await open(route.wires[0][0]);
    await field('Name').fill(typed('Create order'));
    await editor.addConfig(named('Connection'));
    await field('Name').fill(typed('the ERP'));
    await field('URL').fill(here(typed('http://127.0.0.1:1880/erp')));
    assert.equal(await page.innerText('#node-config-dialog-ok'), named('Add'));
    await editor.closeConfig();
    await field('Path').fill(typed('/orders'));
    await tray.getByText(named('Sent once.')).waitFor();
    await done();

    assert.equal((await page.innerText('#red-ui-header-button-deploy')).trim(), named('Deploy'));
    await editor.deploy();
    await eventually(async () => (await fetch(`${suite.red.url}/dispatch/api/routes`)).text(), /My orders/);
  }

  async function clearCase(page) {
    await page.goto(`${suite.red.url}/dispatch/`);
    await button(page, named('History')).click();
    await page.getByLabel(named('Search by key, value or #number')).fill(typed('1001'));
    await page.getByText('Exact matches for').waitFor();
    await row(page, '1001').getByText(named('Completed')).first().waitFor();
    await page.getByRole('button', { name: named('Clarification') }).click();
    await row(page, typed('1003')).click();
    const detail = dialog(page, /^Case/);
    await detail.getByText(named('Customer nobody is unknown')).first().waitFor();
    await button(page, named('Edit and reprocess')).click();
    const customer = page.getByRole('textbox', { name: named('Customer'), exact: true });
    assert.equal(await customer.inputValue(), typed('nobody'));
    await customer.fill(typed('C-200'));
    await button(page, named('Reprocess with changes')).click();
    await detail.locator('.badge').getByText(named('Resolved')).waitFor();
    await detail
      .getByRole('list', { name: named('Trail') })
      .getByText('Edited and reprocessed')
      .waitFor();
  }

  async function confirmArrival(page) {
    await page.keyboard.press('Escape');
    await row(page, typed('1099')).click();
    const detail = dialog(page, /^Case/);
    await detail.getByText(named('Is it in the ERP?')).waitFor();
    await button(page, named('It arrived')).click();
    await button(dialog(page, 'It arrived'), 'It arrived').click();
    await detail.locator('.badge').getByText(named('Resolved')).waitFor();
  }

  it('leads from an empty canvas to two cleared cases', async () => {
    const editor = await suite.show(example('Web shop'));
    await buildFlow(editor);
    for (const command of block('sh').split('\n')) {
      const { stdout } = await promisify(exec)(here(command));
      assert.ok(stdout.includes(typed('"status":"accepted"')), stdout);
    }
    await clearCase(editor.page);
    await confirmArrival(editor.page);
    assert.deepEqual(labels, []);
    const { id } = (await suite.red.get('cases')).items.find(({ key }) => key === '1003');
    const { status, record, edited } = await suite.red.get(`cases/${id}`);
    assert.deepEqual([status, record.payload.customer, edited.payload.customer], ['resolved', 'nobody', 'C-200']);
  });
});
