const assert = require('node:assert/strict');
const { readFileSync } = require('node:fs');
const { join } = require('node:path');
const { lintRules } = require('../../dist/lib/rules/advice/lint');
const { lookUp } = require('../../dist/lib/rules/lookup');
const { compileRules } = require('../../dist/lib/rules/rule-set');
const { subjectOf, truthOf } = require('./subjects');

const page = readFileSync(join(__dirname, '../../docs/rules.md'), 'utf8');
const section = (title) => page.split(/^## /m).find((text) => text.startsWith(title));
const blocksOf = (text) => [...text.matchAll(/```\w+\n([^]*?)\n```/g)].map(([, block]) => block);

/** The rows of the table with that first heading, without their code marks. */
function rowsOf(heading) {
  const table = page.split('\n\n').find((text) => new RegExp(`^\\| ${heading} +\\|`).test(text));
  const rows = table.trim().split('\n').slice(2);
  return rows.map((row) =>
    row
      .split('|')
      .slice(1, -1)
      .map((cell) => cell.trim().replaceAll('`', '')),
  );
}

describe('docs/rules.md', () => {
  it('routes its first example as it says', () => {
    const rules = JSON.parse(blocksOf(page)[0]);
    assert.deepEqual(lintRules(rules), []);
    for (const [payload, outcome] of rowsOf('Payload')) {
      const { to, problem } = lookUp(compileRules(rules), subjectOf(payload));
      assert.equal(problem ? 'a case' : to, outcome.split(':')[0], payload);
    }
  });

  it('compares as it says', () => {
    for (const [found, op, value, result] of rowsOf('Found')) {
      assert.equal(String(truthOf({ field: 'f', op, value }, `{"f":${found}}`)), result.split(':')[0], found);
    }
  });

  it('unwraps the envelope as it says', () => {
    const [rule, input, output] = blocksOf(section('Transforms'));
    const { payload, properties } = lookUp(compileRules([JSON.parse(rule)]), subjectOf(input));
    assert.deepEqual([payload, properties], [output, { topic: 'acme' }]);
  });
});
