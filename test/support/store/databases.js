const fs = require('node:fs');
const path = require('node:path');
const { chosenDatabases } = require('../needs');
const { scratchFolder } = require('../node-red/node-red');
const { emptySchema } = require('./postgres');

/** Each makes an empty database, and returns its `location` with the function that removes it. */
const databases = {
  SQLite: async () => {
    const folder = scratchFolder();
    return { location: path.join(folder, 'dispatch.sqlite'), remove: () => fs.rmSync(folder, { recursive: true }) };
  },
  // The shortest takeover, so that tests of lost attempts wait little.
  PostgreSQL: (context) => emptySchema(context, { takeover: 3 }),
};

/** Declares a suite on one kind of database. Each of its tests finds an empty one at `store.location`. */
function onDatabase(kind, title, declare) {
  if (kind === 'PostgreSQL' && !chosenDatabases.includes(kind)) return;
  describe(`${title}, on ${kind}`, () => {
    const store = { kind, cleanUps: [] };
    beforeEach(async function () {
      Object.assign(store, await databases[kind](this));
    });
    afterEach(async () => {
      for (const cleanUp of store.cleanUps.splice(0)) await cleanUp();
      await store.remove?.();
    });
    declare(store);
  });
}

function onEachDatabase(title, declare) {
  for (const kind of chosenDatabases) onDatabase(kind, title, declare);
}

module.exports = { onDatabase, onEachDatabase };
