// What makes a change safe. The parts share one Node-RED and one browser.
const { editorSuite } = require('../../support/browser/editor');

describe('the editor: safe changes', () => {
  const suite = editorSuite();
  for (const part of ['mistakes', 'restore', 'sheets']) describe(part, () => require(`./changes/${part}`)(suite));
});
