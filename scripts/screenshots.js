// Remakes the pictures in docs/images, from the examples and by following the guides, each in a Node-RED of its own.
// `npm run screenshots -- map waits` makes only those scenes.
const path = require('node:path');
const guides = require('../test/e2e/guides/guides');
const { Reader } = require('../test/e2e/guides/reader');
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

async function showEditor(editor, red) {
  const { page } = editor;
  await sendOrders(red);
  await page.setViewportSize({ width: 1500, height: 500 });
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

async function showMap(editor, red) {
  const { page } = editor;
  await page.setViewportSize({ width: 1600, height: 900 });
  await red.api('POST', 'tables/articles/entries', {
    entries: [
      { key: 'TEA-GREEN', value: '100417' },
      { key: 'POT-IRON', value: '200093' },
    ],
  });
  await editor.open('shopify-order');
  await page.getByText('Table payment codes').click();
  await page.getByText('has no entry').waitFor();
  await page.locator('#node-dialog-ok').hover();
  await page.locator('.red-ui-tray-body').screenshot(picture('map'));
}

/** Runs in the editor. Nodes have grown with their labels, so each row is spaced anew. */
function spaceRows() {
  const nodes = RED.nodes.filterNodes({ z: RED.workspaces.active() }).sort((a, b) => a.x - b.x);
  const ends = new Map();
  for (const node of nodes) {
    const row = Math.round((node.y - nodes[0].y) / 100);
    const left = (ends.get(row) ?? 20) + 40;
    Object.assign(node, { x: left + node.w / 2, dirty: true });
    ends.set(row, left + node.w);
  }
  RED.view.select(null);
  RED.view.redraw(true);
}

/** The nodes of the open tab, with a margin for their status. */
async function showFlow(page, name) {
  await page.setViewportSize({ width: 2100, height: 1000 });
  await page.evaluate(spaceRows);
  await page.mouse.move(0, 0);
  // Deploy's shade lifts, and the nodes' status comes in.
  await page.waitForTimeout(2000);
  const clip = await page.locator('.red-ui-flow-node').evaluateAll((nodes) => {
    const boxes = nodes.map((node) => node.getBoundingClientRect());
    const [x, y] = ['left', 'top'].map((side) => Math.min(...boxes.map((box) => box[side])) - 30);
    const [right, bottom] = ['right', 'bottom'].map((side) => Math.max(...boxes.map((box) => box[side])) + 40);
    return { x, y, width: right - x, height: bottom - y };
  });
  await page.screenshot({ ...picture(name), clip });
}

async function showPart(page, name, part) {
  const size = page.viewportSize();
  await page.setViewportSize({ width: 1280, height: 720 });
  await page.mouse.move(0, 0);
  await page.waitForTimeout(500);
  await part.screenshot(picture(name));
  await page.setViewportSize(size);
}

const sceneOf = ([guide, { examples, follow }]) => ({
  name: guide,
  examples,
  show(editor, red) {
    const { page } = editor;
    return follow(
      new Reader(guide, red, editor, (name, part) => (part ? showPart(page, name, part) : showFlow(page, name))),
    );
  },
});

const SCENES = [
  { name: 'editor', examples: ['Web shop'], show: showEditor },
  { name: 'map', examples: ['Shopify to ERP'], show: showMap },
  ...Object.entries(guides).map(sceneOf),
];

async function shoot(browser, { examples, show }) {
  const red = await NodeRed.start({ flows: [] });
  const page = await browser.newPage({ viewport: { width: 1800, height: 1000 }, locale: 'en-GB' });
  try {
    await red.deploy(examples.flatMap((name) => example(name)));
    await red.admin('POST', 'settings/user', {
      editor: { view: { 'view-show-tips': false, 'view-show-grid': false } },
    });
    const editor = new Editor(page);
    await editor.load(red.url);
    await show(editor, red);
  } finally {
    await page.close();
    await red.stop();
  }
}

async function main() {
  const wanted = process.argv.slice(2);
  const browser = await launchBrowser();
  try {
    for (const scene of SCENES) if (wanted.length === 0 || wanted.includes(scene.name)) await shoot(browser, scene);
  } finally {
    await browser.close();
  }
}

void main();
