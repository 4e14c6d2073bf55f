// Remakes the pictures in docs/images from the examples, in a Node-RED of its own. `npm run screenshots -- map` makes only that.
const path = require('node:path');
const { launchBrowser } = require('../test/support/browser/browser');
const { Editor } = require('../test/support/browser/editor');
const { example } = require('../test/support/flows/examples');
const { NodeRed, root } = require('../test/support/node-red/node-red');
const { until } = require('../test/support/wait');

const picture = (name) => ({ path: path.join(root, 'docs/images', `${name}.png`), animations: 'disabled' });

async function sendOrders(red) {
  const customers = ['C-100', 'C-214', 'nobody', 'C-100', 'C-377', 'C-052', 'guest', 'C-214', 'C-118'];
  await red.post('/webshop', { type: 'complaint', id: '882', text: 'The parcel was open' });
  for (const [index, customer] of customers.entries()) {
    await red.post('/webshop', { type: 'order', id: String(4711 + index), customer, total: 49.9 + 30 * index });
  }
  await until(async () => (await red.get('routes')).items.every(({ backlog }) => backlog === 0), 'the orders to end');
}

async function showEditor(page, red) {
  const editor = new Editor(page);
  await editor.load(red.url);
  await editor.act('toggle-palette');
  await page.evaluate(() => RED.actions.invoke('dispatch:show-dispatch-tab'));
  await page.click('button[data-tab-id="debug"]');
  await page.getByRole('button', { name: /^Clarification/ }).click();
  await page.locator('.dispatch-sidebar .cases').waitFor();
  await page.mouse.move(0, 0);
  await page.locator('.red-ui-popover').waitFor({ state: 'detached' });
  await page.screenshot(picture('editor'));

  await page.setViewportSize({ width: 1400, height: 860 });
  await editor.open('shop-dispatch');
  await editor.test('{ "type": "order", "id": "1001", "customer": "C-100" }');
  await until(async () => (await editor.marks()).includes('Selected'), 'the test');
  await page.locator('.red-ui-tray').screenshot(picture('rules'));
  await editor.close('cancel');

  await page.setViewportSize({ width: 1400, height: 700 });
  await page.evaluate((url) => void Object.assign(RED.nodes.node('shop-erp'), { url }), 'http://127.0.0.1:1880/erp');
  await editor.open('shop-book');
  await page.locator('.red-ui-tray').screenshot(picture('call'));
}

async function showCase(page, red) {
  const [{ id }] = (await red.get('cases')).items;
  await page.setViewportSize({ width: 1280, height: 680 });
  await page.goto(`${red.url}/dispatch/?view=clarification&case=${id}`, { waitUntil: 'networkidle' });
  await page.getByRole('list', { name: 'Trail' }).waitFor();
  await page.screenshot(picture('case'));
}

async function showMap(page, red) {
  await red.deploy(example('Shopify to ERP'));
  await red.api('POST', 'tables/articles/entries', {
    entries: [
      { key: 'TEA-GREEN', value: '100417' },
      { key: 'POT-IRON', value: '200093' },
    ],
  });
  const editor = new Editor(page);
  await editor.load(red.url);
  await editor.open('shopify-order');
  await page.getByText('Table payment codes').click();
  await page.getByText('has no entry').waitFor();
  await page.locator('#node-dialog-ok').hover();
  await page.locator('.red-ui-tray-body').screenshot(picture('map'));
}

async function main() {
  const red = await NodeRed.start({ flows: example('Web shop') });
  const browser = await launchBrowser();
  try {
    await red.admin('POST', 'settings/user', {
      editor: { view: { 'view-show-tips': false, 'view-show-grid': false } },
    });
    if (process.argv[2] !== 'map') {
      await sendOrders(red);
      const page = await browser.newPage({ viewport: { width: 1500, height: 500 }, locale: 'en-GB' });
      await showEditor(page, red);
      await showCase(await browser.newPage({ locale: 'en-GB' }), red);
    }
    await showMap(await browser.newPage({ viewport: { width: 1600, height: 900 }, locale: 'en-GB' }), red);
  } finally {
    await browser.close();
    await red.stop();
  }
}

void main();
