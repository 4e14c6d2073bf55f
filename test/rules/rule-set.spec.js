const assert = require('node:assert/strict');
const fc = require('fast-check');
const { payloadOf } = require('../../dist/lib/document/document');
const { compileField } = require('../../dist/lib/document/fields/field');
const { readIdentifier } = require('../../dist/lib/document/values/identifier');
const { describe: inWords } = require('../../dist/lib/model/problems/problem');
const { proposeRule } = require('../../dist/lib/rules/advice/propose');
const { compileRules } = require('../../dist/lib/rules/rule-set');
const { payloads, ruleLists } = require('./arbitraries');
const { codesOf, refusalOf, rule, subjectOf } = require('./subjects');

const idsOf = ({ selected }) => selected.map(({ rule }) => rule.id);
const matches = (only, messages) => {
  const rules = compileRules([rule('only', only)]);
  return messages.map((payload) => rules.match(subjectOf(payload)).selected.length === 1);
};

describe('a rule set', () => {
  it('tells two 64-bit ids apart and passes on every digit', () => {
    const bodies = ['9007199254740992', '9007199254740993'].map((id) => Buffer.from(`{"id":${id}}`));
    assert.deepEqual(matches(['id', 'eq', '9007199254740993'], bodies), [false, true]);
    const subjects = bodies.map((body) => subjectOf(body));
    assert.deepEqual(
      subjects.map((subject) => readIdentifier(compileField('id'), subject).value),
      ['9007199254740992', '9007199254740993'],
    );
    assert.deepEqual(payloadOf(subjects[1].document), { id: '9007199254740993' });
  });

  it('takes a number for its digits, and shows what it compared', () => {
    const stores = [{ store: 12 }, { store: '12' }, { store: '012' }];
    assert.deepEqual(matches(['store', 'eq', '12'], stores), [true, true, false]);
    const rules = compileRules([rule('a', ['store', 'eq', '12'])]);
    const found = stores.flatMap((store) => rules.explain(subjectOf(store))[0].when[0][0].found);
    assert.deepEqual(
      found.map(({ type, value }) => `${type} ${value}`),
      ['number 12', 'text 12', 'text 012'],
    );
  });

  it('counts null and absent as empty, but not 0 or false', () => {
    const messages = [{ vatId: null }, {}, { vatId: '' }, { vatId: 0 }, { vatId: false }];
    assert.deepEqual(matches(['vatId', 'empty'], messages), [true, true, true, false, false]);
    assert.deepEqual(matches(['vatId', 'notEmpty'], messages), [false, false, false, true, true]);
  });

  it('treats one hit like many', () => {
    const orders = [['K-5'], ['A', 'K-5', 'B'], []].map((skus) => ({ lines: skus.map((sku) => ({ sku })) }));
    assert.deepEqual(matches(['lines[*].sku', 'eq', 'K-5'], orders), [true, true, false]);
  });

  it('ignores the prefixes that a sender chose', () => {
    const invoices = [
      '<Invoice xmlns="urn:i" xmlns:cbc="urn:c"><cbc:TypeCode>380</cbc:TypeCode></Invoice>',
      '<ubl:Invoice xmlns:ubl="urn:i" xmlns:cbc="urn:c"><cbc:TypeCode>380</cbc:TypeCode></ubl:Invoice>',
      '<p1:Invoice xmlns:p1="urn:i" xmlns:p2="urn:c"><p2:TypeCode>380</p2:TypeCode></p1:Invoice>',
    ];
    assert.deepEqual(matches(['/Invoice/TypeCode', 'eq', '380'], invoices), [true, true, true]);
  });

  describe('with an unreadable value', () => {
    const rules = compileRules([
      rule('vip', ['vip', 'eq', true]),
      rule('large', ['type', 'eq', 'order'], ['total', 'gt', 100]),
      rule('rest'),
    ]);
    const match = (payload, all) => rules.match(subjectOf({ total: 'n/a', ...payload }), all);

    it('stops where that value decides a rule', () => {
      const { selected, problem } = match({ type: 'order' });
      assert.deepEqual(selected, []);
      assert.deepEqual(codesOf(problem), ['unreadable-value', 'not-number-or-date']);
      assert.match(inWords(problem, 'de'), /Die Regel 2 .*total.*„n\/a“/);
    });

    it('goes on where it does not', () => {
      assert.deepEqual(idsOf(match({ type: 'order', vip: true })), ['vip']);
      assert.deepEqual(idsOf(match({ type: 'refund' })), ['rest']);
    });

    it('does not drop one of several outputs in silence', () => {
      assert.equal(match({ type: 'order', vip: true }, true).problem.code, 'unreadable-value');
    });
  });

  it('selects the first rule of each output when asked for all', () => {
    const rules = compileRules([rule('a', ['x', 'exists']), { ...rule('b', ['x', 'eq', 1]), to: 'a' }, rule('c')]);
    assert.deepEqual(rules.outputs, ['a', 'c']);
    const { selected } = rules.match(subjectOf({ x: 1 }), true);
    assert.deepEqual(
      selected.map(({ rule, port }) => [rule.id, port]),
      [
        ['a', 0],
        ['c', 1],
      ],
    );
  });

  it('reads a field once, however many rules ask', () => {
    const rules = compileRules(
      Array.from({ length: 10_000 }, (_, at) => rule(`r${at}`, [at % 2 ? 'n' : '$.n', 'lt', at])),
    );
    let reads = 0;
    const payload = {
      get n() {
        reads++;
        return '9998,5';
      },
    };
    assert.deepEqual(idsOf(rules.match(subjectOf(payload))), ['r9999']);
    assert.equal(reads, 1);
  });

  it('matches through the index exactly as it explains without it', () => {
    const property = fc.property(ruleLists, payloads, fc.boolean(), (list, messages, all) => {
      const rules = compileRules(list);
      for (const subject of messages.map((payload) => subjectOf(payload))) {
        const match = rules.match(subject, all);
        const verdicts = rules.explain(subject, all);
        const selected = verdicts.filter((verdict) => verdict.selected).map((verdict) => verdict.rule);
        assert.deepEqual(idsOf(match), selected);
        assert.equal(
          match.problem !== undefined,
          selected.length === 0 && verdicts.some(({ result }) => result !== false),
        );
      }
    });
    return fc.assert(property, { seed: 9, numRuns: 400 });
  });

  it('refuses anything that is no rule list with a sentence, and never with a crash', () => {
    const any = fc.jsonValue({ maxDepth: 2 });
    const op = fc.constantFrom('eq', 'in', 'regex', 'gt', 'schema', 'constructor');
    const when = fc.oneof(
      any,
      fc.array(fc.array(fc.record({ field: fc.oneof(fc.constant('a'), any), op, value: any }))),
    );
    const transforms = fc.oneof(
      any,
      fc.array(fc.record({ target: fc.constantFrom('root', 'type', 'msg'), name: any, source: any })),
    );
    const property = fc.property(
      fc.oneof(any, fc.array(fc.record({ id: any, to: any, when, transforms }), { maxLength: 2 })),
      (list) => {
        assert.equal(
          refusalOf(() => compileRules(Array.isArray(list) ? [...list, {}] : (list ?? 0))).codes[0],
          'invalid-rule',
        );
      },
    );
    return fc.assert(property, { seed: 9, numRuns: 300 });
  });
});

describe('unmatched messages', () => {
  const shop = compileRules([
    rule('invoices', ['/Invoice', 'exists']),
    rule('complaints', ['type', 'eq', 'complaint']),
    rule('large', ['type', 'eq', 'order'], ['total', 'gt', 100]),
    rule('returns', ['type', 'eq', 'return']),
  ]);
  const propose = (rules, messages) =>
    proposeRule(
      rules,
      messages.map((payload) => subjectOf(payload)),
    );

  it('name the rule that came closest', () => {
    assert.deepEqual(shop.nearMiss(subjectOf({ type: 'Return ', total: 500 })), {
      rule: 'returns',
      name: '4',
      condition: { field: 'type', op: 'eq', value: 'return' },
      found: [{ type: 'text', value: 'Return ' }],
    });
    assert.equal(shop.nearMiss(subjectOf({ type: 'order', total: 5 })).condition.field, 'total');
    assert.equal(shop.nearMiss(subjectOf({ type: 'refund' })).condition.field, 'type');
    assert.equal(shop.nearMiss(subjectOf({ type: 'return' })), undefined);
  });

  it('yield a rule on the field that the others go by', () => {
    const when = [[{ field: 'type', op: 'eq', value: 'refund' }]];
    assert.deepEqual(propose(shop, [{ shop: 1, type: 'refund' }]), { id: 'r5', name: 'refund', to: 'refund', when });
    assert.deepEqual(propose(shop, [{ type: 'a' }, { type: 'b' }]).when, [
      [{ field: 'type', op: 'in', value: ['a', 'b'] }],
    ]);
  });

  it('yield a rule on what they share, or none', () => {
    const notes = [1, 2].map((id) => `<Note><ID>${id}</ID><Lang>de</Lang><TypeCode>381</TypeCode></Note>`);
    assert.deepEqual(propose(shop, notes).when, [[{ field: '/Note/TypeCode', op: 'eq', value: '381' }]]);
    assert.equal(propose(shop, [{ id: 1 }, { id: 2 }]), undefined);
    assert.equal(propose(shop, []), undefined);
  });
});
