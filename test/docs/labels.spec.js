// In the guides and the nodes' pages, bold is kept for what a form or a screen says.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { root } = require('../support/node-red/node-red');

const CATALOGUES = [
  'nodes/*/locales/en-US/*.json',
  'lib/{locales,ui/words}/en-US/*.json',
  'node_modules/@node-red/{editor-client,nodes}/locales/en-US/*.json',
];
const read = (file) => fs.readFileSync(path.join(root, file), 'utf8');
const textsOf = (value) => (typeof value === 'string' ? value.split(' | ') : Object.values(value).flatMap(textsOf));

describe('The guides and the nodes’ pages', () => {
  it('use only labels that the English forms and screens have', () => {
    const known = new Set(fs.globSync(CATALOGUES, { cwd: root }).flatMap((file) => textsOf(JSON.parse(read(file)))));
    const used = fs
      .globSync('docs/{guides,nodes}/*.md', { cwd: root })
      .flatMap((page) => [...read(page).matchAll(/\*\*([^*]+)\*\*/g)].map(([, label]) => ({ page, label })));
    assert.ok(used.length > 100);
    assert.deepEqual(
      used.filter(({ label }) => !known.has(label)),
      [],
    );
  });
});
