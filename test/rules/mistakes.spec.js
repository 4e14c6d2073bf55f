const assert = require('node:assert/strict');
const { readDocument } = require('../../dist/lib/document/document');
const { lintRules } = require('../../dist/lib/rules/advice/lint');
const { lookUp } = require('../../dist/lib/rules/lookup');
const { compileRules } = require('../../dist/lib/rules/rule-set');

const withTransforms = (...transforms) => [{ id: 'r', to: 'out', when: [], transforms }];
const findings = (rules) => lintRules(rules).map(({ level, problem }) => `${level} ${problem.code}`);
const run = (rules, payload) => lookUp(compileRules(rules), { document: readDocument(payload), headers: {}, msg: {} });

describe('Mistakes in rules that would pass unseen', () => {
  it('a transform left blank is an error, and one that only empties the payload a warning', () => {
    for (const target of ['root', 'child'])
      assert.deepEqual(findings(withTransforms({ target, source: ' ' })), ['error source-blank']);
    assert.throws(() => compileRules(withTransforms({ target: 'root', source: '' })), /Rule 1 is not valid/);
    assert.deepEqual(findings(withTransforms({ target: 'root' })), ['warning payload-emptied']);
    assert.deepEqual(findings(withTransforms({ target: 'root' }, { target: 'property', name: 'a', value: 1 })), []);
  });

  it('a transform from lines[*].sku warns that only the first is taken', () => {
    const from = (source) => findings(withTransforms({ target: 'property', name: 'sku', source }));
    for (const source of ['lines[*].sku', '$..sku', 'lines[0,1]', 'lines[1:]', 'msg:parts[*]'])
      assert.deepEqual(from(source), ['warning source-takes-first'], source);
    for (const source of ['lines', 'lines[0].sku']) assert.deepEqual(from(source), []);
  });

  it('a transform to the name $.Kopf.Nr nests, and other paths are refused', () => {
    const to = (name) => withTransforms({ target: 'property', name, source: 'id' });
    assert.deepEqual(run(to('$.Kopf.Nr'), { id: 7 }).payload, { id: 7, Kopf: { Nr: 7 } });
    assert.deepEqual(run(to('$.Kopf.Nr'), { id: 7, Kopf: { Art: 'A' } }).payload.Kopf, { Art: 'A', Nr: 7 });
    assert.equal(run(to('$.Kopf.Nr'), { id: 7, Kopf: 'A' }).problem.because[0].code, 'parent-not-object');
    for (const name of ['$.lines[*].id', '$.lines[0]', '/Order/Nr'])
      assert.deepEqual(findings(to(name)), ['error name-not-plain']);
    assert.deepEqual([findings(to('Kopf.Nr')), findings(to("$['Kopf.Nr']"))], [['warning name-not-nested'], []]);
    for (const name of ['Kopf.Nr', "$['Kopf.Nr']"]) assert.equal(run(to(name), { id: 7 }).payload['Kopf.Nr'], 7);
  });

  it('a nested name does not reach a prototype', () => {
    const { payload } = run(withTransforms({ target: 'property', name: '$.__proto__.polluted', value: 1 }), {});
    assert.deepEqual([JSON.stringify(payload), {}.polluted], ['{"__proto__":{"polluted":1}}', undefined]);
  });

  it('a saved list whose only value is DE, AT, CH gets a warning', () => {
    const among = (value) => findings([{ id: 'r', to: 'out', when: [[{ field: 'country', op: 'in', value }]] }]);
    assert.deepEqual([among(['DE, AT, CH']), among(['DE', 'AT', 'CH'])], [['warning list-of-one'], []]);
  });
});
