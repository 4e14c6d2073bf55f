const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { root } = require('../support/node-red/node-red');

const read = (file) => fs.readFileSync(path.join(root, file), 'utf8');

describe('The product’s texts', () => {
  it('put no article before a count of one', () => {
    const catalogues = fs.globSync(['nodes/*/locales/*/*.json', 'lib/{locales,ui/words}/*/*.json'], { cwd: root });
    assert.ok(catalogues.length > 50);
    assert.deepEqual(
      catalogues.flatMap((file) => read(file).match(/\b(?:the|all|de[mnrs]|die|das|alle) 1 \S+/gi) ?? []),
      [],
    );
  });

  it('name each alert of the manual in the clarification node’s help', () => {
    const topics = read('docs/nodes/clarification.md').match(/(?<=^\|[^|\n]*`)[a-z]+-[a-z]+(?=`)/gm);
    assert.ok(topics.includes('file-refused') && topics.includes('folder-recovered'));
    for (const language of ['en-US', 'de']) {
      const help = read(`nodes/clarification/locales/${language}/clarification.html`);
      assert.deepEqual(
        topics.filter((topic) => !help.includes(`<code>${topic}</code>`)),
        [],
      );
    }
  });
});
