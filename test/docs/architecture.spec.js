const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { root } = require('../support/node-red/node-red');

describe('The page on the architecture', () => {
  it('names only files and folders that exist', () => {
    const existing = fs.globSync('{lib,nodes,scripts,test}/**', { cwd: root }).map((file) => `/${file}`);
    const page = fs.readFileSync(path.join(root, 'docs/architecture.md'), 'utf8');
    const named = [...page.matchAll(/`([\w/.-]+?)(?:\/|(\.ts|\.js))`/g)].map(
      ([, name, type = '']) => `/${name}${type}`,
    );
    assert.ok(named.length > 50);
    assert.deepEqual(
      named.filter((name) => !existing.some((file) => file.endsWith(name))),
      [],
    );
  });
});
