const assert = require('node:assert/strict');
const fc = require('fast-check');
const { JSONPath } = require('jsonpath-plus');
const { compileField } = require('../../../dist/lib/document/fields/field');

describe('JSONPath, beside jsonpath-plus', () => {
  it('finds the same values by names, indexes, wildcards, slices and descent', async () => {
    const { json } = fc.letrec((tie) => ({
      json: fc.record({ a: tie('value'), b: tie('value') }, { requiredKeys: [], noNullPrototype: true }),
      value: fc.oneof(
        { maxDepth: 3 },
        fc.integer({ min: 1, max: 99 }),
        fc.array(tie('value'), { maxLength: 3 }),
        tie('json'),
      ),
    }));
    const steps = fc.array(fc.constantFrom('.a', '.b', '[0]', '[1]', '[*]', '[1:3]', '[0,2]'), {
      minLength: 1,
      maxLength: 3,
    });
    const sorted = (values) => values.map((value) => JSON.stringify(value)).sort((a, b) => a.localeCompare(b));
    const agree = (value, start, rest) => {
      const path = start + rest.join('');
      const found = compileField(path).locate({ document: { kind: 'json', value }, headers: {}, msg: {} });
      assert.deepEqual(sorted(found), sorted(JSONPath({ path, json: value, eval: false })));
    };
    await fc.assert(fc.property(json, fc.constantFrom('$', '$..a'), steps, agree), { seed: 3, numRuns: 1000 });
  });
});
