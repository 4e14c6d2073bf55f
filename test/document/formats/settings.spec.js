const assert = require('node:assert/strict');
const { readDocument } = require('../../../dist/lib/document/document');
const { readingOf } = require('../../../dist/lib/intake/reading');
const { refusalOf } = require('../../rules/subjects');
const { saved } = require('./files');

const read = (file, settings = {}, type = '', format = 'csv') =>
  readDocument(file, type, format, readingOf(settings, Infinity)).value;

describe('The settings for files', () => {
  const records = [
    { sku: 'A', qty: '1' },
    { sku: 'B', qty: '2' },
  ];

  for (const [text, named, settings] of [
    ['sku;\nA;1\nB;2', /\(columns\)/, { columns: 'sku, qty' }],
    ['A;1\nB;2', /\(columns\)/, { columns: ['sku', 'qty'] }],
    ['SKU;qty;qty\nA;x;1\nB;y;2', /\(columns\)/, { columns: 'sku;;qty', skipRows: 1 }],
    ['sku;qty\n;pcs\nA;1\nB;2', /add 2-2 to/, { skipRows: '2-2' }],
    ['sku;qty\n;-\nA;1\nB;2', /add 2-2 to/, { skipRows: '2-2' }],
    ['sku;qty\nText;[kg]\nA;1\nB;2', /add 2-2 to/, { skipRows: '2-2' }],
    ['sku;qty\nA;1\nB;2\nTotal;3', /add -1 to/, { skipRows: -1 }],
    ['sku;qty\nA;1\nB;2\nGesamtsumme netto;3', /add -1 to/, { skipRows: -1 }],
    ['sku;qty\nA;1\nB;2\nTotal Result;3\nExported by;Ann', /add -2 to/, { skipRows: -2 }],
    ['sku;qty\nA;1\nB;2\n2 rows\nExported today\n\n', /add -2 to/, { skipRows: '-2' }],
    ['sku;qty\nA;1\nB;2\n;\nExported today;', /add -1 to/, { skipRows: '-1' }],
    ['sku;qty\nA;1\nPage 2\nB;2', /add 3-3 to/, { skipRows: '3-3' }],
  ]) {
    it(`names the setting that settles ${JSON.stringify(text)}`, () => {
      assert.throws(() => read(text), named);
      assert.deepEqual(read(text, settings), records);
    });
  }

  describe('with rows to skip', () => {
    const [header, rows, columns] = ['id;customer;qty', '3301;C-100;1\n3302;C-200;4', 'id, customer, qty'];

    it('refuse a file that has a record there', () => {
      for (const [text, settings] of [
        ...['3303;C-100;2', '3303;C-100;5', '3303;;2', '3303;C-100;two', '3303;C-100', '3303'].map((last) => [
          `${header}\n${rows}\n${last}`,
          { skipRows: -1 },
        ]),
        [`${header}\n${rows}`, { skipRows: '-1, 0' }],
        [`${header}\n${rows}\nSumme;;5`, { skipRows: -2 }],
        [`${header}\n3303;C-100;2`, { skipRows: -1 }],
        [`${header}\n${rows}`, { skipRows: '2-2' }],
        [rows, { skipRows: 1, columns }],
        [rows, { skipRows: 4, columns }],
        ['name;qty\nAnn;1\nBen;2\nSummers;7', { skipRows: -1 }],
      ])
        assert.throws(() => read(text, settings), /would leave it out, but it reads like a record/, text);
      assert.throws(() => read(`${header}\n${rows}\n"3303;C-100;2\n3304;C-100;2`, { skipRows: -1 }), /not closed/);
    });

    it('leave out totals, notes and headings', () => {
      for (const last of ['Summe;;5', 'Summe;2;99', ';;5', 'Saldo;2;5', '2 rows', '2', header])
        assert.equal(read(`${header}\n${rows}\n${last}`, { skipRows: -1 }).length, 2, last);
      assert.equal(read(`Nr;Kunde;Menge\n${rows}`, { skipRows: 1, columns }).length, 2);
      assert.equal(read(`4711;2026\n${header}\n${rows}`, { skipRows: 2, columns }).length, 2);
    });

    it('are not advised for a record that is short', () =>
      assert.throws(
        () => read(`${header}\n${rows}\n3303;C-100`),
        ({ message }) => /correct it in the file/.test(message) && !/skipRows/.test(message),
      ));
  });

  describe('with a first row of words above words', () => {
    const rows = 'Ann,Ulm\nBob,Bonn';
    const people = [
      { name: 'Ann', city: 'Ulm' },
      { name: 'Bob', city: 'Bonn' },
    ];

    it('take it for the header only if it has a field that the flow names', () => {
      for (const settings of [
        { key: 'name' },
        { rules: [{ when: [[{ field: "$['name']", op: 'exists' }]] }] },
        { schema: { required: ['name'] } },
        { path: '/people/{{name}}' },
      ]) {
        for (const text of [rows, 'Ann,Ulm', 'Ann\nBob'])
          assert.throws(() => read(text, { each: '$', ...settings }), /such as “name”.*\(columns\)/);
        assert.deepEqual(read(rows, { ...settings, columns: 'name, city' }), people);
        assert.deepEqual(read(`NAME,city\n${rows}`, settings), people);
      }
    });

    it('take it for the header if the flow names no field, unless a heading comes again in its column', () => {
      const fields = [{ expression: '$now()' }, { source: '$' }];
      const settings = { path: '/people', key: 'msg:filename', deliveryId: 'header:x-id', fields };
      assert.deepEqual(read(`name,city\n${rows}`, settings), people);
      assert.throws(() => read(`${rows}\nCy,Ulm`, settings), /column 2 has what looks like a value/);
    });

    it('ask nothing where numbers show the header', () =>
      assert.deepEqual(read('sku;qty\nA;1\nB;2', { searchFields: 'remark' }), records));
  });

  it('leaves out a note that is as wide as the table', () => {
    for (const note of ['Exported:;2026-03-01', 'Exported by:;Ann'])
      assert.deepEqual(read(`${note}\nsku;qty\nA;1\nB;2`), records);
    assert.throws(() => read('Name:;City\nAnn;Ulm\nBen;Bonn'), /\(columns\)/);
  });

  it('asks about a single column whose values have commas', () => {
    const text = 'Name\nLee, Ann\nBerg, Bo\nYoung, Cy';
    assert.throws(() => read(text), /\(columns\)/);
    assert.deepEqual(
      read(text, { columns: 'Name' }).map(({ Name }) => Name),
      ['Lee, Ann', 'Berg, Bo', 'Young, Cy'],
    );
  });

  it('splits no statement at the decimal commas inside its quotation marks', () => {
    const text = [
      ';\n"Umsätze";"30 Tage";\n"Neuer Kontostand";"1.000,00 EUR";\n',
      '"Tag";"Vorgang";"Text";"Umsatz";\n"offen";"Karte";"x";"-1,00";\n"01.03.2026";"Karte";"y";"-2,00";\n',
      '"Alter Kontostand";"1.003,00 EUR";',
    ].join('\n');
    assert.throws(() => read(text), /\(skipRows\) to 4\./);
    assert.throws(() => read(text, { skipRows: 4 }), /add -1 to/);
    assert.deepEqual(
      read(text, { skipRows: '4, -1' }).map(({ Umsatz }) => Umsatz),
      ['-1,00', '-2,00'],
    );
  });

  it('takes no first record for a header or a title', () => {
    for (const text of [
      'sku;\nA;red\nB;blue',
      'Full name;\nAnn Lee;\nBo Berg;has moved\nCy Young;',
      'Ann;ann@example.com\nBen;ben@example.com',
      'K-17;Pump\nK-180;Hose',
      'A;2026-03-01\nB;2026-03-02',
      'A;2000\nB;15',
      'A;1;2;3\nB;4;5;6',
      'Ann;open\nBen;open\nCy;paid\nDi;open',
    ]) {
      assert.throws(() => read(text), /\(columns\)/, text);
    }
  });

  it('takes ordinary rows for records', () => {
    for (const text of [
      'supplier;amount\nShell;10\nAral;20\nTotal;15',
      'name;note\nAnn;x\nSubject:;y',
      'sku;qty\nA;many\nB;2',
      'name;age\nAnn;unknown\nBen;2\nCy;3\nDi;4',
      'sku;36;38;40\nA;1;0;2',
      'land;1/22/20;1/23/20\nA;1;2',
      ',name,city\n0,Ann,Ulm\n1,Ben,Bonn',
    ]) {
      assert.equal(read(text).length, text.split('\n').length - 1, text);
    }
    assert.equal(read('supplier;amount\nShell;10\nAral;20\nTotal;30', { skipRows: 0 }).length, 3);
  });

  it('lets rows end early under named columns', () => {
    const text = 'sku,qty,note\nA,1\nB,2,x';
    assert.throws(() => read(text), /end early/);
    assert.deepEqual(read(text, { columns: 'sku,qty,note' })[0], { sku: 'A', qty: '1', note: '' });
  });

  it('leads from a bank’s export to its bookings, one setting at a time', () => {
    const lines = ['Konto;DE02 1203', 'Zeitraum;März', 'Währung;EUR', '', 'Tag;Empfänger;Zweck;Betrag'];
    lines.push('01.03.2026;Müller;5 \x80 Porto;-5,00', '02.03.2026;Total;Diesel;-80,10', 'Endsaldo;914,90');
    const bytes = Buffer.from(lines.join('\r\n'), 'latin1');
    const charset = 'Windows-1252';
    assert.throws(() => read(bytes), /\(charset\)/);
    assert.throws(() => read(bytes, { charset }), /\(skipRows\) to 4\./);
    assert.throws(() => read(bytes, { charset, skipRows: '4' }), /add -1 to/);
    assert.deepEqual(read(bytes, { charset, skipRows: '4, -1' }), [
      { Tag: '01.03.2026', Empfänger: 'Müller', Zweck: '5 € Porto', Betrag: '-5,00' },
      { Tag: '02.03.2026', Empfänger: 'Total', Zweck: 'Diesel', Betrag: '-80,10' },
    ]);
  });

  it('applies the character set to any bytes that declare none, and to no others', () => {
    const settings = { charset: 'latin1' };
    assert.equal(read(saved('orders-windows-1252.csv'), settings)[1].Item, 'Müller & Söhne\n12" pipe');
    assert.deepEqual(read(Buffer.from('{"a":"ü"}', 'latin1'), settings, '', 'auto'), { a: 'ü' });
    assert.deepEqual(read(Buffer.from('\ufeffa\nü'), settings), [{ a: 'ü' }]);
    assert.deepEqual(read(Buffer.from('a\nü'), settings, 'text/csv; charset=utf-8'), [{ a: 'ü' }]);
    assert.deepEqual(read(Buffer.from('a\nü', 'utf16le'), { charset: 'utf-16le' }), [{ a: 'ü' }]);
    const xml = (bytes) => readDocument(bytes, '', 'xml', settings).root.text;
    assert.equal(xml(Buffer.from('<a>ü</a>', 'latin1')), 'ü');
    assert.equal(xml(Buffer.from('<?xml version="1.0" encoding="UTF-8"?><a>ü</a>')), 'ü');
  });

  it('keeps stray quotation marks, and the rows below them', () => {
    const cells = ['"Premium" Box', '12" pipe', '"A" or "B"', 'the "best"'];
    for (const delimiter of ',;\t') {
      const rows = [['name', 'n'], ...cells.map((cell) => [cell, '1']), ['"12" pipe"', '"two\nlines"']];
      assert.deepEqual(read(rows.map((row) => row.join(delimiter)).join('\n')), [
        ...cells.map((name) => ({ name, n: '1' })),
        { name: '12" pipe', n: 'two\nlines' },
      ]);
    }
  });

  it('spells headings as the settings do, in each way if they differ', () => {
    const text = 'SKU;UNIT PRICE;GRÖSSE;Filename\nA;1;L;x';
    const rules = [{ when: [[{ field: "$['unit price']", value: 'filename' }]] }];
    const schema = JSON.stringify({ required: ['größe'] });
    assert.deepEqual(read(text, { key: 'sku', searchFields: ['Sku'], deliveryId: 'msg:filename', rules, schema }), [
      { sku: 'A', Sku: 'A', 'unit price': '1', größe: 'L', Filename: 'x' },
    ]);
    assert.deepEqual(read('ID;Id\n1;2', { key: 'id' }), [{ ID: '1', Id: '2' }]);
  });

  it('refuses settings that it cannot follow', () => {
    for (const [settings, code] of [
      [{ charset: 'ansi' }, 'invalid-charset'],
      [{ columns: 'a, a' }, 'invalid-columns'],
      ...['2, 5', '7-5', 'last'].map((skipRows) => [{ skipRows }, 'invalid-skip-rows']),
    ]) {
      assert.deepEqual(refusalOf(() => read('a', settings)).codes, [code]);
    }
  });
});
