const assert = require('node:assert/strict');
const { hash } = require('node:crypto');
const fc = require('fast-check');
const Papa = require('papaparse');
const { readDocument } = require('../../dist/lib/document/document');
const { compileRules } = require('../../dist/lib/rules/rule-set');
const { exportSheet } = require('../../dist/lib/sheets/export');
const { importSheet } = require('../../dist/lib/sheets/import/import');
const { payloads, ruleLists } = require('../rules/arbitraries');
const { AWKWARD, awkwardRules } = require('./awkward');

const RUNS = { seed: 20, numRuns: 150 };
const language = fc.constantFrom('en-US', 'de');
const delimiter = fc.constantFrom(undefined, ',', ';', '\t');
const text = fc.oneof(
  fc.constantFrom(...AWKWARD),
  fc.array(fc.constantFrom(...AWKWARD), { maxLength: 3 }).map((parts) => parts.join(' ')),
  fc.string({ unit: fc.constantFrom(...'a1"\'\\,;:. =<(\n“'.split('')), maxLength: 6 }),
  fc.string({ unit: 'binary', maxLength: 4 }),
);
const filled = text.filter((each) => each.trim() !== '');
const field = fc.oneof(
  fc.constantFrom('a', 'A', '$.a', 'rule', 'Output', 'Regel', 'notes', '#', '2026', '@id', '-x', 'true', '/a/b@c', '$'),
  text.map((name) => `$[${JSON.stringify(name)}]`),
);
const ignoreCase = fc.boolean();
const condition = fc.oneof(
  fc.record({ field, op: fc.constantFrom('eq', 'neq'), value: text, ignoreCase }),
  fc.record({ field, op: fc.constantFrom('contains', 'startsWith', 'endsWith'), value: filled, ignoreCase }),
  fc.record({ field, op: fc.constant('in'), value: fc.array(text, { minLength: 1, maxLength: 3 }), ignoreCase }),
);
const when = fc.array(fc.array(condition, { minLength: 1, maxLength: 3 }), { maxLength: 2 });
const oddRules = fc.array(fc.record({ name: fc.oneof(text, fc.constant('')), to: filled, when }), { maxLength: 5 });

const withIds = (rules) =>
  rules.map((rule, at) => ({ id: `r${at}`, ...rule, transforms: [{ target: 'msg', name: 'at', value: at }] }));

function shuffled(sheet, seed) {
  const [header, ...rows] = Papa.parse(sheet, { delimiter: ',', skipEmptyLines: true }).data;
  const keyed = rows.map((cells, at) => ({ cells, key: hash('sha1', `${seed} ${at}`) }));
  return Papa.unparse([header, ...keyed.sort((a, b) => a.key.localeCompare(b.key)).map(({ cells }) => cells)]);
}

const subjectOf = (payload) => ({ document: readDocument(payload), headers: {}, msg: {} });

function verdicts(rules, messages) {
  const set = compileRules(rules);
  return messages.flatMap((payload) =>
    [false, true].map((all) =>
      set.explain(subjectOf(payload), all).map(({ to, result, selected }) => [to, result, selected]),
    ),
  );
}

/** What a sheet says of rules, whatever the order of the conditions in a group. */
const essence = (rules) =>
  rules.map(({ name = '', to, when: groups }) => [
    name,
    to,
    groups.map((group) =>
      group.map((c) => JSON.stringify([c.field.replace(/^\$\./, ''), c.op, c.value, Boolean(c.ignoreCase)])).sort(),
    ),
  ]);

describe('A rule sheet that is exported and imported', () => {
  it('keeps every verdict, in whatever order its rows are', async () => {
    const property = fc.property(ruleLists, payloads, language, fc.nat(), (rules, messages, words, seed) => {
      const imported = importSheet(shuffled(exportSheet(rules, words, ','), seed));
      assert.deepEqual(verdicts(imported, messages), verdicts(rules, messages));
    });
    await fc.assert(property, { ...RUNS, numRuns: 60 });
  });

  it('keeps every name and value', async () => {
    const property = fc.property(oddRules, language, delimiter, (rules, words, between) => {
      assert.deepEqual(essence(importSheet(exportSheet(rules, words, between))), essence(rules));
    });
    await fc.assert(property, RUNS);
  });

  it('changes nothing in the present rules, in whatever order its rows are', async () => {
    const property = fc.property(fc.oneof(oddRules, ruleLists).map(withIds), fc.nat(), (rules, seed) => {
      assert.deepEqual(importSheet(shuffled(exportSheet(rules), seed), rules), rules);
    });
    await fc.assert(property, RUNS);
  });

  for (const words of ['en-US', 'de']) {
    it(`keeps every operator and awkward value in ${words}`, () => {
      const sheet = exportSheet(awkwardRules, words);
      assert.deepEqual(essence(importSheet(sheet)), essence(awkwardRules));
      assert.deepEqual(importSheet(sheet, awkwardRules), awkwardRules);
    });
  }

  it('keeps every result, or is refused, when it is sorted without its numbers', async () => {
    const equality = (name) =>
      fc.record({ field: fc.constant(name), op: fc.constant('eq'), value: fc.constantFrom('1', '1.0', '2', '3', '4') });
    const limit = fc.record({
      field: fc.constant('b'),
      op: fc.constantFrom('lt', 'gte', 'neq'),
      value: fc.constantFrom('2', '3'),
    });
    const group = fc.oneof(
      fc.tuple(equality('a'), fc.oneof(equality('b'), limit)),
      fc.tuple(equality('a')),
      fc.tuple(limit),
    );
    const rule = fc.record({
      to: fc.constantFrom('p', 'q', 'r'),
      when: fc.array(group, { minLength: 1, maxLength: 2 }),
    });
    const named = fc
      .array(rule, { minLength: 2, maxLength: 4 })
      .map((rules) => rules.map((each, at) => ({ ...each, name: `rule ${at}` })));
    const messages = [1, 2, 3, 4].flatMap((a) => [1, 2, 3, 4].map((b) => subjectOf({ a, b })));
    const outputs = (rules) => {
      const set = compileRules(rules);
      return messages.map((message) => set.match(message).selected[0]?.rule.to);
    };
    let accepted = 0;
    const property = fc.property(named, fc.nat(), (rules, seed) => {
      let imported;
      try {
        imported = importSheet(shuffled(exportSheet(rules), seed).replace(/^[^,]*,/gm, ''), rules);
      } catch (error) {
        return assert.match(error.code, /order-changed|rows-apart/);
      }
      accepted++;
      assert.deepEqual(outputs(imported), outputs(rules));
    });
    await fc.assert(property, RUNS);
    assert.ok(accepted > 10, `Only ${accepted} were accepted`);
  });

  it('keeps its delimiter when it is saved again with a semicolon in every row', () => {
    const rules = withIds([{ to: 'a;b', when: [[{ field: "$['a;b']", op: 'exists' }]] }]);
    assert.deepEqual(importSheet(shuffled(exportSheet(rules), 0), rules), rules);
  });

  it('keeps the verdicts of limits that are saved as numbers', () => {
    const limits = [1.234, 1.5, -0.125, 100, 1e21, 1.5e-7];
    const rules = limits.map((value) => ({ to: 'x', when: [[{ field: 'a', op: 'gt', value }]] }));
    const messages = ['1.234', '1.300', 1.234, 1.3, 1234, '0'].map((a) => ({ a }));
    assert.deepEqual(verdicts(importSheet(exportSheet(rules)), messages), verdicts(rules, messages));
  });

  it('has no cell that begins as a formula, number, date or truth value does', () => {
    const rows = Papa.parse(exportSheet(awkwardRules), { skipEmptyLines: true }).data;
    const converted = /^(?:[-=+@"\s\d(.#]|\$\d|true$|wahr$|mar 1$|eur 5$)/i;
    assert.deepEqual(
      rows.flatMap((cells) => cells.slice(1)).filter((cell) => converted.test(cell)),
      [],
    );
  });
});
