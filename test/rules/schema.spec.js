const assert = require('node:assert/strict');
const { readDocument } = require('../../dist/lib/document/document');
const { describe: inWords } = require('../../dist/lib/model/problems/problem');
const { compileSchema } = require('../../dist/lib/rules/schema/schema');
const { codesOf, refusalOf } = require('./subjects');

const misfits = (schema, value) => compileSchema(schema)(value)?.because.map((cause) => inWords(cause)) ?? [];

describe('schemas', () => {
  it('say in plain words what does not fit', () => {
    const line = { properties: { qty: { type: 'integer', minimum: 1 } } };
    const schema = {
      required: ['id'],
      properties: { mail: { format: 'email' }, state: { enum: ['new', 'paid'] }, lines: { items: line } },
    };
    assert.deepEqual(
      misfits(JSON.stringify(schema), { mail: 'none', state: 'old', lines: [{ qty: 0 }, { qty: '2' }] }),
      [
        'id is missing.',
        'mail is "none", which does not have the required form (email).',
        'state is "old"; allowed: "new", "paid".',
        'lines[0].qty is 0, but must be at least 1.',
        'lines[1].qty is "2", but must be a whole number.',
      ],
    );
  });

  it('name a few misfits only', () => {
    const check = compileSchema({ items: { type: 'string' } });
    assert.deepEqual(codesOf(check(Array(100).fill(1))).slice(5), ['misfit-type-string', 'more-misfits']);
    assert.equal(check(Array(100_000).fill(1)).because.length, 1);
  });

  it('follow the draft that they name', () => {
    const draft = (name) => `https://json-schema.org/${name}/schema#`;
    assert.equal(misfits({ $schema: draft('draft-07'), items: [{ const: 1 }] }, [2]).length, 1);
    assert.deepEqual(misfits({ $schema: draft('draft/2019-09'), unevaluatedProperties: false }, { a: 1 }), [
      'a is not allowed.',
    ]);
    assert.equal(misfits({ $schema: draft('draft/2020-12'), prefixItems: [{ const: 1 }] }, [2]).length, 1);
    assert.equal(misfits({ prefixItems: [{ const: 1 }] }, [2]).length, 1);
  });

  it('take a large integer for an integer, and a long code for text', () => {
    const schema =
      '{"properties":{"id":{"type":"integer","minimum":0,"maximum":9223372036854775807},"sscc":{"type":"string"}}}';
    const record = (id) => readDocument(`{"id":${id},"sscc":"340123450000000017"}`).value;
    assert.deepEqual(misfits(schema, record('9007199254740993')), []);
    assert.match(misfits(schema, record('-9007199254740993'))[0], /at least 0/);
  });

  it('are not misled by cents, inherited names or $async', () => {
    assert.deepEqual(misfits({ multipleOf: 0.01 }, 19.99), []);
    assert.deepEqual(misfits({ $async: true, required: ['constructor'] }, {}), ['constructor is missing.']);
  });

  it('keep two patterns apart, and do not backtrack', () => {
    const schema = { properties: { a: { pattern: '^(a+)+$' }, b: { pattern: '^b$' } } };
    assert.deepEqual(misfits(schema, { a: 'aa', b: 'b' }), []);
    assert.equal(misfits(schema, { a: `${'a'.repeat(10_000)}!` }).length, 1);
  });

  it('find a repeated item in a long list, whatever the order of its keys', () => {
    const items = Array.from({ length: 100_000 }, (_, a) => ({ a, b: 1 }));
    assert.deepEqual(misfits({ uniqueItems: true }, items), []);
    assert.deepEqual(misfits({ uniqueItems: true }, [...items, { b: 1, a: 0 }]), ['$ has the same item twice.']);
  });

  it('are refused if they are none', () => {
    for (const schema of [
      '{"type":',
      '[]',
      undefined,
      { type: 'text' },
      { pattern: '(?=a)' },
      { $ref: 'other.json' },
    ]) {
      assert.equal(refusalOf(() => compileSchema(schema)).codes[0], 'bad-schema');
    }
  });
});
