// A clerk corrects records in the form.
const assert = require('node:assert/strict');
const { until } = require('../../support/wait');
const { Shop } = require('./shop');
const { button, dialog, useBrowser } = require('./visitor');

const schema = {
  type: 'object',
  required: ['id', 'postcode'],
  properties: {
    postcode: { title: 'Delivery postcode', type: 'string', minLength: 5 },
    shipping: {
      oneOf: [
        { const: 'S', title: 'Standard' },
        { const: 'X', title: 'Express' },
      ],
    },
    lines: { type: 'array', items: { $ref: '#/definitions/line' } },
  },
  definitions: { line: { properties: { price: { title: 'Net price', type: 'number', minimum: 0 } } } },
};
const way = (id, route) => [
  { id: `${id}-in`, type: 'http in', url: `/${id}`, method: 'post', skipBodyParsing: true, wires: [[id]] },
  { id, name: id, type: 'dispatch-route', key: 'id', wires: [['book']], ...route },
];
const flows = [
  ...way('checked', { schema: JSON.stringify(schema) }),
  ...way('rows', { format: 'csv', each: '$' }),
  ...way('xml', { key: '/Order/@id', wires: [['map']] }),
  {
    id: 'map',
    type: 'dispatch-map',
    fields: [
      { to: 'id', from: '/Order/@id' },
      { to: 'postcode', from: '/Order/ShipTo/Postcode' },
    ],
    wires: [['book']],
  },
].map((node) => ({ z: 'tab', x: 100, y: 100, ...node }));
const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };

describe('The form of a record', () => {
  const visit = useBrowser();
  let shop;
  const booking = (key) => until(() => shop.booked.find(({ id }) => id === key), `the booking of ${key}`);
  const focused = (editor) => editor.locator(':focus');
  async function stuck(path, key, body) {
    await shop.red.post(path, body);
    return shop.caseOf(key, 'open');
  }
  async function edit({ id }, options) {
    const page = await visit(`${shop.red.url}/dispatch/?view=clarification&case=${id}`, options);
    await button(page, 'Edit and reprocess').press('Enter');
    const editor = dialog(page, 'Edit and reprocess');
    await editor.locator('.form-value :focus').waitFor();
    return { page, editor };
  }

  before(async () => (shop = await Shop.open({ flows })));
  beforeEach(() => (shop.refusal = ({ id, postcode }) => postcode === '1067' && `Order ${id} has a wrong postcode`));
  after(() => shop?.close());

  it('mends the postcode that the target refuses, by keyboard on a phone, without a brace in sight', async () => {
    const order = { customer: { name: 'Ada', token: 's3cret' }, postcode: '1067', total: 12.5 };
    await shop.order('4711', order);
    const { page, editor } = await edit(await shop.caseOf('4711', 'open'), { ...PHONE, colorScheme: 'dark' });
    assert.equal(await focused(editor).getAttribute('aria-label'), 'Postcode');
    assert.equal(await editor.locator('[aria-invalid=true]').count(), 1);
    await page.keyboard.type('01067');
    await editor.getByRole('list', { name: 'Changes' }).getByText('Postcode: 1067 → 01067').waitFor();
    assert.doesNotMatch(await dialog(page, /^Case/).innerText(), /[{}<>]|s3cret/);
    assert.equal(await editor.evaluate((element) => element.scrollWidth - element.clientWidth), 0);
    await page.keyboard.press('Enter');
    assert.deepEqual(await booking('4711'), { type: 'order', id: '4711', ...order, postcode: '01067' });
  });

  it('opens 1,000 lines at the faulty one, with the schema’s titles, choices and types', async () => {
    const lines = Array.from({ length: 1000 }, (_, at) => ({ sku: `A-${at}`, price: at === 776 ? -1 : 2 }));
    const { page, editor } = await edit(await stuck('/checked', 'long', { id: 'long', postcode: '01067', lines }));
    const price = editor.getByRole('textbox', { name: 'Lines 777 › Net price' });
    assert.equal(await focused(editor).inputValue(), '-1');
    assert.equal(await editor.getByRole('row').count(), 21);
    await page.keyboard.type('twelve');
    await editor.getByText('Enter a number').waitFor();
    assert.equal(await button(editor, 'Reprocess with changes').isDisabled(), true);
    await price.fill('12,50');
    await editor.getByRole('combobox', { name: 'Shipping' }).selectOption('Express');
    await button(editor, 'Text').click();
    assert.match(await editor.getByRole('textbox', { name: 'Record' }).inputValue(), /"price": 12.5\n/);
    assert.match(await editor.locator('.line-numbers').innerText(), /^1\n2\n3\n/);
    await button(editor, 'Reprocess with changes').click();
    lines[776].price = 12.5;
    assert.deepEqual(await booking('long'), { id: 'long', postcode: '01067', lines, shipping: 'X' });
  });

  it('takes a field that the schema misses', async () => {
    const { page, editor } = await edit(await stuck('/checked', 'bare', { id: 'bare' }));
    assert.equal(await focused(editor).getAttribute('aria-label'), 'Delivery postcode');
    await page.keyboard.type('01067\n');
    assert.deepEqual(await booking('bare'), { id: 'bare', postcode: '01067' });
  });

  it('takes an XML element that a map misses', async () => {
    const xml = (more) =>
      `<o:Order xmlns:o="urn:o" id='x1'><!-- c --><o:ShipTo><o:City>Dresden</o:City>${more}</o:ShipTo>` +
      '<o:Line no="1"><o:Sku>A</o:Sku></o:Line><o:Line no="2"><o:Sku><![CDATA[B]]></o:Sku></o:Line></o:Order>';
    const item = await stuck('/xml', 'x1', xml(''));
    const { page, editor } = await edit(item, PHONE);
    assert.equal(await focused(editor).getAttribute('aria-label'), 'Ship to › Postcode');
    await page.keyboard.type('01067\n');
    assert.deepEqual(await booking('x1'), { id: 'x1', postcode: '01067' });
    assert.equal((await shop.red.get(`cases/${item.id}`)).edited.payload, xml('<o:Postcode>01067</o:Postcode>'));
  });

  it('edits a row of a CSV', async () => {
    const { page } = await edit(await stuck('/rows', 'r1', 'id;postcode;amount\nr1;1067;1,50\n'));
    await page.keyboard.type('01067\n');
    assert.deepEqual(await booking('r1'), { id: 'r1', postcode: '01067', amount: '1,50' });
  });
});
