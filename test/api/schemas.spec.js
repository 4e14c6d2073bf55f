const assert = require('node:assert/strict');
const { globSync, readFileSync } = require('node:fs');
const { join } = require('node:path');
const { ENDPOINTS } = require('../../dist/lib/api/table');
const { RESPONSES } = require('../../dist/lib/model/api/responses');

const ROOT = join(__dirname, '..', '..');

describe('The API’s schemas', () => {
  it('have exactly one endpoint for each response that the clients know', () => {
    const names = ENDPOINTS.filter(({ response }) => response.json).map(({ method, path }) => `${method} ${path}`);
    assert.deepEqual(names.sort(), Object.keys(RESPONSES).sort());
  });

  it('bring no TypeBox code into the browser', () => {
    for (const pattern of ['resources/*.js', 'dist/nodes/*/*.html']) {
      const bundles = globSync(pattern, { cwd: ROOT });
      assert.notEqual(bundles.length, 0, pattern);
      // TypeBox names its symbols `TypeBox.Kind` and so on, which survives minifying.
      const affected = bundles.filter((file) => readFileSync(join(ROOT, file), 'utf8').includes('TypeBox.'));
      assert.deepEqual(affected, []);
    }
  });
});
