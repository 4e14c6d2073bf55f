const { editorSuite } = require('../../support/browser/editor');
const { example } = require('../../support/flows/examples');
const guides = require('./guides');
const { Reader } = require('./reader');

for (const [guide, { examples, follow }] of Object.entries(guides)) {
  describe(`docs/guides/${guide}.md`, () => {
    const suite = editorSuite();

    it('can be followed in a browser', async () => {
      const flows = examples.flatMap((name) => example(name));
      const editor = await suite.show(flows, { viewport: { width: 1800, height: 1000 } });
      await follow(new Reader(guide, suite.red, editor));
    });
  });
}
