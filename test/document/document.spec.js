const assert = require('node:assert/strict');
const fc = require('fast-check');
const { payloadOf, readDocument } = require('../../dist/lib/document/document');
const { writeXml } = require('../../dist/lib/document/formats/xml-tree');
const { MAX_DEPTH } = require('../../dist/lib/document/limits');
const { refusalOf } = require('../rules/subjects');

const SEEDED = { seed: 3, numRuns: 1000 };
const refusal = (payload, contentType) => refusalOf(() => readDocument(payload, contentType));
const latin1 = (text) => Buffer.from(text, 'latin1');
const utf16 = (text) => Buffer.from(`\ufeff${text}`, 'utf16le');

describe('reading a payload', () => {
  it('takes an object as it is', () => {
    const order = { id: 1 };
    assert.equal(payloadOf(readDocument(order, 'application/xml')), order);
    assert.deepEqual(readDocument(undefined, 'application/json'), { kind: 'other', value: undefined });
  });

  it('goes by the content, not by the content type', () => {
    assert.deepEqual(readDocument(Buffer.from('\ufeff\r\n {"a":1}\n'), 'text/xml'), { kind: 'json', value: { a: 1 } });
    assert.equal(
      payloadOf(readDocument('\n<?xml version="1.0"?><a/>', 'application/json')),
      '<?xml version="1.0"?><a/>',
    );
    assert.deepEqual(readDocument(new TextEncoder().encode(' [1]').subarray(1)).value, [1]);
  });

  it('leaves ordinary text alone, unless it is said to be JSON or XML', () => {
    const texts = [
      '[INFO] started',
      '[2026-03-01] up',
      '[1] note',
      '{name}',
      '{{a}}',
      '<3',
      '<a@b.org>',
      '<html><br>',
      '',
    ];
    for (const text of texts) {
      assert.deepEqual(readDocument(text), { kind: 'other', value: text });
      assert.deepEqual(readDocument(Buffer.from(text), 'text/plain'), { kind: 'other', value: text });
      assert.match(refusal(text, 'application/cloudevents+json; charset=utf-8').codes[0], /^broken-/);
      assert.match(refusal(Buffer.from(text), 'Text/XML').codes[0], /^broken-/);
    }
  });

  it('leaves binary content a Buffer', () => {
    for (const bytes of [latin1('%PDF\xff\xfe'), latin1('{\xff\x00'), Buffer.from('plain')]) {
      assert.equal(readDocument(bytes, 'application/octet-stream').value, bytes);
    }
  });

  for (const [text, line, column, ...codes] of [
    ['{"a":1,}', 1, 8, 'broken-json', 'unexpected-text'],
    ['\n{"id":90071992547409931,\n "b": tru}', 3, 7, 'broken-json', 'unexpected-text'],
    ["{'a':1}", 1, 2, 'broken-json', 'unexpected-text'],
    ['{"a":1,90071992547409931:2}', 1, 8, 'broken-json', 'unexpected-text'],
    ['{"a":1}\r\n\r\n  {"a":}\r\n', 3, 8, 'broken-json', 'unexpected-text'],
    ['[{"a":"b', 1, 9, 'broken-json', 'ends-early'],
    ['<a>\n<b></a>', 2, 7, 'broken-xml', 'xml-wrong-closing-tag'],
    ['<a><!-- & -->\nMüller & Co</a>', 2, 8, 'broken-xml', 'xml-bare-ampersand'],
    ['<a>&nbsp;</a>', 1, 9, 'broken-xml', 'xml-unknown-entity'],
    ['<a><b>', 1, 7, 'broken-xml', 'ends-early'],
    ['<a/><b/>', 1, 7, 'broken-xml', 'parser-says'],
  ]) {
    it(`names the place and cause in ${JSON.stringify(text)}`, () => {
      assert.deepEqual(refusal(text).codes, codes);
      assert.deepEqual(refusal(text).params, { line, column });
    });
  }

  it('honours the declared encoding, and passes XML on as UTF-8', () => {
    const xml = (encoding) => `<?xml version="1.0" encoding="${encoding}"?><a>Müller</a>`;
    for (const [bytes, contentType] of [
      [latin1(xml('ISO-8859-1'))],
      [latin1(`\r\n${xml('ISO-8859-1')}`)],
      [latin1(xml('UTF-8')), 'text/xml; charset="ISO-8859-1"'],
      [utf16(xml('UTF-16'))],
      [utf16(xml('UTF-16')).swap16()],
    ]) {
      assert.equal(payloadOf(readDocument(bytes, contentType)), xml('UTF-8'));
    }
    assert.deepEqual(readDocument(latin1('["ü"]'), 'application/json; charset=latin1').value, ['ü']);
    assert.deepEqual(readDocument(utf16('["ü"]')).value, ['ü']);
  });

  it('does not take a quoted meta element for a declaration', () => {
    assert.deepEqual(readDocument(Buffer.from('["<meta charset=latin1>","ü"]')).value[1], 'ü');
    assert.equal(readDocument(Buffer.from('<a><meta charset="latin1"/>ü</a>')).root.text, 'ü');
  });

  it('refuses bytes that do not fit their encoding', () => {
    assert.deepEqual(refusal(latin1('{\n"a":"Müller"}')).params, { encoding: 'UTF-8', line: 2, column: 7 });
    assert.deepEqual(refusal(latin1('<a>ü</a>')).codes, ['undecodable']);
  });

  it('keeps every digit of a large integer, wherever it stands', () => {
    const text =
      '[9007199254740991,-9007199254740993,0.12345678901234567890,"a\\\\",12345678901234567890,"\\" 12345678901234567890"]';
    const expected = [
      9007199254740991,
      '-9007199254740993',
      '0.12345678901234567890',
      'a\\',
      '12345678901234567890',
      '" 12345678901234567890',
    ];
    assert.deepEqual(readDocument(text).value, expected);
    assert.equal(readDocument('9007199254740993', 'application/json').value, '9007199254740993');
    assert.equal(readDocument(`["${'1'.repeat(40)}",9007199254740993]`).value[1], '9007199254740993');
    for (let shift = 0; shift < 40; shift++) {
      assert.equal(
        readDocument(`[${'1,'.repeat(shift >> 1)}${' '.repeat(shift & 1)}9007199254740993]`).value.at(-1),
        '9007199254740993',
      );
    }
  });

  it('refuses nesting past the limit, and nothing short of it', () => {
    for (const [open, close] of [
      ['[', ']'],
      ['<a>', '</a>'],
    ]) {
      const nested = (depth) => open.repeat(depth) + close.repeat(depth);
      assert.notEqual(readDocument(nested(MAX_DEPTH)).kind, 'other');
      assert.deepEqual(refusal(nested(MAX_DEPTH + 1)).codes, ['too-deep']);
      assert.deepEqual(refusal(open.repeat(1e6)).codes, ['too-deep']);
    }
    assert.equal(readDocument(JSON.stringify(['['.repeat(1000)])).kind, 'json');
  });

  it('expands plain entities, and neither nested, external nor endless ones', () => {
    const withEntities = (declarations, content) => `<!DOCTYPE a [${declarations}]><a>${content}</a>`;
    assert.equal(readDocument(withEntities('<!ENTITY co "M&#252;ller &amp; Co">', '&co;')).root.text, 'Müller & Co');
    const laughs = Array.from({ length: 9 }, (_, at) => `<!ENTITY e${at + 1} "${`&e${at};`.repeat(10)}">`).join('');
    for (const text of [
      withEntities(`<!ENTITY e0 "ha">${laughs}`, '&e9;'),
      withEntities('<!ENTITY e SYSTEM "note.txt">', '&e;'),
    ]) {
      assert.deepEqual(refusal(text).codes, ['broken-xml', 'xml-unknown-entity']);
    }
    const wide = withEntities(`<!ENTITY e "${'x'.repeat(50_000)}">`, '&e;'.repeat(50_000));
    assert.deepEqual(refusal(wide).codes, ['xml-entities-too-large']);
  });

  it('writes XML back as it was meant', () => {
    const text = '<a b="&quot;&lt;&#10;" __proto__="x">1 &amp; ]]&gt;&#13;<!-- note --><?pi data?><c/></a>';
    assert.equal(writeXml(readDocument(text).root), text);
  });

  it('accepts exactly the JSON that JSON.parse accepts', () => {
    const pieces = fc.constantFrom(...'{}[]",:\\-.e0'.split(''), '"a"', '12345678901234567890', 'null', '');
    const damaged = fc.tuple(fc.json({ maxDepth: 3 }), fc.nat(30), fc.nat(2), pieces);
    const property = fc.property(damaged, ([json, at, cut, piece]) => {
      const text = `[${json.slice(0, at)}${piece}${json.slice(at + cut)}]`;
      let expected;
      try {
        expected = JSON.parse(text);
      } catch {
        return assert.equal(refusal(text, 'application/json').codes[0], 'broken-json');
      }
      const rounded = (_, value) =>
        /^-?[\d.]{16,}(?:e[-+]?\d+)?$/.test(typeof value === 'string' ? value : '') ? Number(value) : value;
      assert.equal(JSON.stringify(readDocument(text).value, rounded), JSON.stringify(expected, rounded));
    });
    return fc.assert(property, SEEDED);
  });
});
