const assert = require('node:assert/strict');
const { readDocument } = require('../../dist/lib/document/document');
const { pairFields } = require('../../dist/lib/mapping/propose/pairing');
const { sourceOutline } = require('../../dist/lib/mapping/propose/source-outline');
const { readTargetSample } = require('../../dist/lib/mapping/propose/target-sample');
const { mapped } = require('./apply');

const order = {
  id: 1,
  created_at: '2026-03-04T10:00:00Z',
  customer: { id: 2, name: 'Ada' },
  billing_address: { city: 'Bonn' },
  shipping_address: { city: 'Köln' },
  line_items: [{ id: 3, sku: 'A', price: '1.50' }],
  shipping_lines: [{ price: '4.90' }],
};

function propose(target, source = order) {
  const { fields, ...settings } = readTargetSample(typeof target === 'string' ? target : JSON.stringify(target));
  const sourceFields = sourceOutline(readDocument(source)).map(({ field }) => field);
  return { ...settings, fields: pairFields(fields, settings.format, sourceFields) };
}

describe('Proposing a map’s fields', () => {
  it('pairs matching names within one list, and guesses nothing', () => {
    const target = {
      createdAt: '31.01.2026',
      customerName: 'x',
      city: 'x',
      shipping: { city: 'x' },
      vendor: { id: 1 },
      lines: [{ SKU: 'x', price: 1 }],
    };
    assert.deepEqual(propose(target).fields, [
      { to: 'createdAt', from: 'created_at', as: 'date', pattern: 'DD.MM.YYYY' },
      { to: 'customerName', from: 'customer.name', as: 'text' },
      { to: 'city', from: '', as: 'text' },
      { to: 'shipping.city', from: 'shipping_address.city', as: 'text' },
      { to: 'vendor.id', from: '', as: 'number' },
      { to: 'lines[*].SKU', from: 'line_items[*].sku', as: 'text' },
      { to: 'lines[*].price', from: 'line_items[*].price', as: 'number' },
    ]);
  });

  it('reads a JSON Schema, with its references and what it requires', () => {
    const line = {
      required: ['sku'],
      properties: { sku: { type: 'string' }, parts: { items: { $ref: '#/$defs/line' } } },
    };
    const properties = {
      kind: { const: 'order' },
      erpId: { type: 'integer', readOnly: true },
      createdAt: { type: ['string', 'null'], format: 'date' },
      lines: { type: 'array', items: { $ref: '#/$defs/line' } },
    };
    assert.deepEqual(propose({ type: 'object', required: ['lines'], properties, $defs: { line } }).fields, [
      { to: 'kind', value: 'order' },
      { to: 'createdAt', from: 'created_at', as: 'date', pattern: 'YYYY-MM-DD', optional: true },
      { to: 'lines[*].sku', from: 'line_items[*].sku', as: 'text' },
    ]);
  });

  it('gives a map that works as proposed, from XML to XML and to CSV', async () => {
    const source =
      '<In><Date>2026-03-04</Date><OrderLine><Sku>A</Sku></OrderLine><OrderLine><Sku>B</Sku></OrderLine></In>';
    const { fields, ...xml } = propose(
      '<o:Order xmlns:o="urn:o" date="01.01.2026"><Lines><Line><o:SKU/></Line></Lines></o:Order>',
      source,
    );
    assert.match(
      await mapped(fields, source, xml),
      /<o:Order xmlns:o="urn:o" date="04.03.2026"><Lines><Line><o:SKU>A<.*>B</,
    );
    const { fields: columns, ...csv } = propose('Date;SKU', source);
    assert.equal(await mapped(columns, source, csv), 'Date;SKU\r\n2026-03-04;A\r\n2026-03-04;B\r\n');
  });

  it('says what is wrong with a sample', () => {
    assert.throws(() => propose('an order'), /neither JSON/);
    assert.throws(() => propose('{"a": }'), /line 1/);
  });
});
