const assert = require('node:assert/strict');
const fc = require('fast-check');
const Papa = require('papaparse');
const { SaxesParser } = require('saxes');
const { apply, fieldsOf, mapped } = require('./apply');

const DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n';
const order = { id: 'A&B', items: [{ sku: 'X', price: 1.5 }, { sku: 'Y' }] };
const texts = fc.string({ unit: fc.constantFrom('😀', ...'a<>&"\'],;=\t\n\r ä'.split('')), minLength: 1 });

describe('A map to XML', () => {
  it('writes attributes, namespaces and repeated elements, and leaves out an element whose text is missing', async () => {
    const fields = fieldsOf({
      '/Order/@xmlns': { value: 'urn:order' },
      '/Order/@xmlns:c': { value: 'urn:common' },
      '/Order/@id': 'id',
      '/Order/Party[1]/@role': { value: 'buyer' },
      '/Order/Party[2]/@role': { value: 'seller' },
      '/Order/Line[*]/c:ID': 'items[*].sku',
      '/Order/Line[*]/c:Price': { from: 'items[*].price', as: 'number', pattern: 2, optional: true },
      '/Order/Line[*]/c:Price/@currency': { value: 'EUR' },
    });
    assert.equal(
      await mapped(fields, order, { format: 'xml' }),
      `${DECLARATION}<Order xmlns="urn:order" xmlns:c="urn:common" id="A&amp;B"><Party role="buyer"/><Party role="seller"/>` +
        '<Line><c:ID>X</c:ID><c:Price currency="EUR">1.50</c:Price></Line><Line><c:ID>Y</c:ID></Line></Order>',
    );
  });

  it('changes a kept document in place', async () => {
    const source =
      '<o:Order xmlns:o="urn:o"><o:Line n="1"><o:Sku>X</o:Sku></o:Line><!-- a --><o:Line><o:Sku>Y</o:Sku></o:Line></o:Order>';
    const fields = fieldsOf({
      '/Order/Line[*]/Sku': { from: '/Order/Line/Sku', table: 't' },
      '/Order/o:Note': { value: 'ok' },
    });
    assert.equal(
      await mapped(fields, source, { format: 'xml', keep: true, tables: { t: { X: '1', Y: '2' } } }),
      DECLARATION + source.replace('>X<', '>1<').replace('>Y<', '>2<').replace('</o:Order>', '<o:Note>ok</o:Note>$&'),
    );
  });

  it('gives a parser every text back as it was', async () => {
    const holds = async (text) => {
      const found = ['', ''];
      const parser = new SaxesParser();
      parser.on('opentag', ({ attributes }) => (found[0] = attributes.b));
      parser.on('text', (part) => (found[1] = part));
      parser.write(await mapped(fieldsOf({ '/a': 'text', '/a/@b': 'text' }), { text }, { format: 'xml' })).close();
      assert.deepEqual(found, [text, text]);
    };
    await fc.assert(fc.asyncProperty(texts, holds), { seed: 32, numRuns: 200 });
    const { lacks } = await apply(fieldsOf({ '/a': 'text' }), { text: 'a\u0000' }, { format: 'xml' });
    assert.match(lacks[0], /control character/);
  });
});

describe('A map to CSV', () => {
  it('writes a row for each item, with the columns of the head in each', async () => {
    const fields = fieldsOf({
      'Art.-Nr. (alt)': 'id',
      '[*].Article': 'items[*].sku',
      '[*].Price': { from: 'items[*].price', as: 'number', pattern: '0,00', optional: true },
    });
    assert.equal(
      await mapped(fields, order, { format: 'csv', delimiter: ';' }),
      'Art.-Nr. (alt);Article;Price\r\nA&B;X;1,50\r\nA&B;Y;\r\n',
    );
  });

  it('keeps the source’s columns and rows', async () => {
    const fields = fieldsOf({ '[*].b': { from: '[*].b', as: 'number' }, c: { value: 'z' } });
    assert.equal(
      await mapped(fields, 'a;b\n=1;2,5\nx;-3\n', { format: 'csv', keep: true }),
      "a,b,c\r\n'=1,2.5,z\r\nx,-3,z\r\n",
    );
  });

  it('keeps every text in its cell, and none as a formula', async () => {
    const holds = async (text) => {
      const csv = await mapped(fieldsOf({ a: 'text', b: { value: 'end' } }), { text }, { format: 'csv' });
      const { data } = Papa.parse(csv, { delimiter: ',', newline: '\r\n', skipEmptyLines: true });
      assert.deepEqual(data, [
        ['a', 'b'],
        [/^(?:[\t\r]|\s*=)/.test(text) ? `'${text}` : text, 'end'],
      ]);
    };
    await fc.assert(fc.asyncProperty(texts, holds), { seed: 32, numRuns: 200 });
    const cells = await mapped(fieldsOf({ '[*].a': '[*]' }), ['@SUM(A1)', '-2+3', '+cmd|x', '-5.00'], {
      format: 'csv',
    });
    assert.equal(cells, "a\r\n'@SUM(A1)\r\n'-2+3\r\n'+cmd|x\r\n-5.00\r\n");
  });
});
