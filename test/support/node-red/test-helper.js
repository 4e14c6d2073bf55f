// Nodes in the test's own process, under node-red-node-test-helper, as in users' tests of their flows.
const fs = require('node:fs');
const path = require('node:path');
const helper = require('node-red-node-test-helper');
const { scratchFolder } = require('./node-red');

/** Gives each test of the suite a store of its own, at `place.database`. */
function useTestHelper(settings) {
  const place = {};
  let folder;
  before(() => (folder = scratchFolder()));
  beforeEach(function () {
    place.database = path.join(folder, `${this.currentTest.title}.sqlite`);
    helper.init(require.resolve('node-red'), { dispatch: { database: place.database, ...settings } });
  });
  afterEach(() => helper.unload());
  after(() => fs.rmSync(folder, { recursive: true }));
  return place;
}

/** The next message that a node gets. */
const next = (id) => new Promise((resolve) => helper.getNode(id).on('input', resolve));

module.exports = { helper, next, useTestHelper };
