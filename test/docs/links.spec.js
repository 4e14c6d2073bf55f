const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { root } = require('../support/node-red/node-red');

const manual = fs.globSync('docs/**/*.md', { cwd: root });
const prose = (file) => fs.readFileSync(path.resolve(root, file), 'utf8').replace(/```[^]*?```/g, '');

const anchorsOf = (file) =>
  [...prose(file).matchAll(/^#+ (.*)$/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\p{L}\p{N}_ -]/gu, '')
      .replaceAll(' ', '-'),
  );

const linksOf = (page) =>
  [
    ...prose(page)
      .replace(/`[^`\n]*`/g, '')
      .matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g),
  ].map(([written, file, anchor]) => ({
    written: `${page}: ${written}`,
    file: file ? path.join(path.dirname(page), decodeURI(file)) : page,
    anchor,
  }));

describe('The manual', () => {
  const links = ['README.md', 'CHANGELOG.md', 'test/README.md', ...manual].flatMap(linksOf);
  const unlinked = (files, among) => files.filter((file) => !among.some((link) => link.file === file));

  it('links only to files and headings that exist', () => {
    const broken = links.filter(
      ({ file, anchor }) => !fs.existsSync(path.join(root, file)) || (anchor && !anchorsOf(file).includes(anchor)),
    );
    assert.deepEqual(
      broken.map(({ written }) => written),
      [],
    );
  });

  it('has each page in the README, and each picture on a page', () => {
    assert.deepEqual(unlinked(manual, linksOf('README.md')), []);
    assert.deepEqual(unlinked(fs.globSync('docs/images/*', { cwd: root }), links), []);
  });

  it('names only scripts that exist', () => {
    const { scripts } = require('../../package.json');
    const text = ['README.md', 'test/README.md', ...manual]
      .map((page) => fs.readFileSync(path.join(root, page), 'utf8'))
      .join('\n');
    const named = [...text.matchAll(/npm run ([\w:]+)/g)].map(([, name]) => name);
    assert.ok(named.includes('test:quick'));
    assert.deepEqual(
      named.filter((name) => !scripts[name]),
      [],
    );
  });
});
