const assert = require('node:assert/strict');
const { zipSync } = require('fflate');
const { readDocument, readRecords } = require('../../../dist/lib/document/document');
const { openWorkbook } = require('../../../dist/lib/document/formats/workbook/workbook');
const { readingOf } = require('../../../dist/lib/intake/reading');
const { refusalOf } = require('../../rules/subjects');
const { saved, textRow, workbook, workbookWith } = require('./files');

const read = (bytes, settings = {}, limit = Infinity) =>
  readDocument(bytes, '', 'xlsx', readingOf(settings, limit)).value;
const refusal = (...given) => refusalOf(() => read(...given));

describe('Workbooks', () => {
  for (const name of ['orders.xlsx', 'orders-1904.xlsx']) {
    it(`gives what the cells of ${name} hold, as text, whatever their look`, () => {
      assert.deepEqual(read(saved(name)).map(Object.values), [
        ['007', '"Premium" Box', '1234.5', '2026-03-01', '08:30:00', 'true', '0.3'],
        ['4006381333931', 'Müller & Söhne\n12" pipe', '0.00001', '2026-03-02T12:29:59', '36:00:00', 'false', '#N/A'],
      ]);
    });
  }

  it('reads cells as programs write them: without an address, with binary noise, or never calculated', () => {
    const cells = [
      '<c><v>1.1000000000000001</v></c>',
      '<c s="0"/>',
      '<c><v>1.2345678901234568E+17</v></c>',
      '<c t="d"><v>2026-03-01T00:30:00</v></c>',
      '<c><f>A2*2</f><v></v></c>',
      '<c t="str"><f>""</f><v></v></c>',
    ];
    assert.deepEqual(read(workbookWith(`${textRow('abcdef'.split(''))}<row>${cells.join('')}</row>`)), [
      { a: '1.1', b: '', c: '1.23456789012346E+17', d: '2026-03-01T00:30:00', e: '=A2*2', f: '' },
    ]);
  });

  it('gives a merged cell’s value to each of its rows', () => {
    assert.deepEqual(read(saved('merged.xlsx')).map(Object.values), [
      ['4711', 'A', '1'],
      ['4711', 'B', '2'],
      ['4712', 'C', '3'],
    ]);
  });

  it('asks which sheet is meant if several hold data, and finds it by name or number', () => {
    const bytes = saved('two-sheets.xlsx');
    assert.deepEqual(refusal(bytes).params, { sheets: '"Codes", "Rules"' });
    for (const sheet of [' rules', 2]) assert.equal(read(bytes, { sheet })[0].total, '>= 1000');
    assert.deepEqual(refusal(bytes, { sheet: 'Sums' }).codes, ['workbook-lacks-sheet']);
  });

  it('has the settings and doubts of CSV', () => {
    const bytes = workbook([['A', '1'], [], ['B', '2']]);
    assert.deepEqual(refusal(bytes).codes, ['broken-sheet', 'csv-no-header', 'set-columns']);
    const settings = { columns: 'sku, qty', skipRows: '3-3' };
    assert.deepEqual(read(workbook([['A', '1'], [], ['Page 1']]), settings), [{ sku: 'A', qty: '1' }]);
    assert.deepEqual(refusal(bytes, settings).codes, ['broken-sheet', 'csv-skips-record']);
  });

  it('says what another file is', () => {
    const encrypted = Buffer.concat([saved('two-sheets.xls'), Buffer.from('EncryptedPackage', 'utf16le')]);
    for (const [file, code] of [
      [saved('two-sheets.xls'), 'workbook-is-xls'],
      [saved('two-sheets.ods'), 'workbook-is-ods'],
      [encrypted, 'workbook-has-password'],
      [saved('orders.xlsx').subarray(0, 3000), 'broken-workbook'],
      [Buffer.from(zipSync({ 'a.csv': Buffer.from('id') })), 'not-a-workbook'],
      [Buffer.from('id\n1'), 'not-a-workbook'],
      [saved('orders.xlsx').toString(), 'workbook-as-text'],
    ]) {
      assert.deepEqual(refusal(file).codes, [code]);
    }
  });

  it('refuses one that unpacks past the limit, also if it declares less, or spans millions of empty cells', () => {
    const bomb = workbookWith(' '.repeat(1e6));
    assert.deepEqual(refusal(bomb, {}, 100_000).codes, ['workbook-too-large']);
    bomb.writeUInt32LE(100, bomb.lastIndexOf('PK\x01\x02') + 24);
    assert.deepEqual(refusal(bomb, {}, 100_000).codes, ['broken-workbook']);
    for (const far of ['<row><c r="XFD1048576"><v>1</v></c></row>', '<row r="999999999"/>'])
      assert.deepEqual(refusal(workbookWith(far)).codes, ['workbook-too-many-cells']);
  });

  it('opens workbooks in the order given, and then hands out their records one by one', async () => {
    const rows = Array.from({ length: 1200 }, (_, id) => [`${id}`, 'x']);
    const files = [workbook([['id', 'name'], ...rows]), workbook([['id']])];
    const order = [];
    await Promise.all(files.map((file, at) => openWorkbook(file).then(() => order.push(at))));
    assert.deepEqual(order, [0, 1]);
    assert.deepEqual(Array.from(readRecords(files[0], '', 'xlsx'), Object.values), rows);
  });
});
