const assert = require('node:assert/strict');
const { payloadOf, readDocument } = require('../../dist/lib/document/document');
const { checkField } = require('../../dist/lib/document/fields/field-syntax');
const { compileRules } = require('../../dist/lib/rules/rule-set');
const { refusalOf, rule, subjectOf, truthOf } = require('./subjects');
const conditions = require('./tables/conditions.json');
const searches = require('./tables/search-expressions.json');

function treeOf({ name, text, attributes, children }) {
  const elements = children.filter((child) => child.name);
  return { type: name, value: text, properties: { ...attributes }, children: elements.map(treeOf) };
}

describe('the case tables', () => {
  for (const { why, payload, condition, result } of [...conditions.cases, ...searches.cases]) {
    it(`${condition.op}: ${why}`, () => assert.equal(truthOf(condition, payload), result));
  }

  for (const field of [...conditions.malformedFields, ...searches.malformedFields]) {
    it(`refuses the field "${field}"`, () => {
      const { codes } = refusalOf(() => compileRules([rule('a', [field, 'exists'])]));
      assert.deepEqual(codes.slice(0, 2), ['invalid-rule', checkField(field).code]);
    });
  }

  for (const { why, payload, transforms, expected, error } of searches.transforms) {
    it(`transform: ${why}`, () => {
      const subject = subjectOf(payload);
      const before = treeOf(subject.document.root);
      const run = () => {
        const [{ transform }] = compileRules([{ to: 'out', transforms }]).match(subject).selected;
        return payloadOf((transform?.(subject) ?? subject).document);
      };
      if (error) assert.equal(refusalOf(run).codes[0], error === 'case' ? 'transform-failed' : 'invalid-rule');
      else assert.deepEqual(treeOf(readDocument(run()).root), expected);
      assert.deepEqual(treeOf(subject.document.root), before);
    });
  }
});
