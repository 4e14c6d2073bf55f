// The comparison of searches and of Clarification's lists in a large and a small store, on each database.
const path = require('node:path');
const { emptySchema } = require('../support/store/postgres');
const { temporaryFolder } = require('./embedded');
const { trial } = require('./measure');
const { within } = require('./rows');

const LARGE = { operations: 1_000_000, cases: 20_000 };
const SMALL = { operations: 100_000, cases: 2000 };

async function* search() {
  for (const database of ['SQLite', 'PostgreSQL']) {
    const schemas = database === 'SQLite' ? [] : [await emptySchema(), await emptySchema()];
    const [small, large] = [SMALL, LARGE].map((size, index) => ({
      ...size,
      location: schemas[index]?.location ?? path.join(temporaryFolder(), 'dispatch.sqlite'),
    }));
    try {
      await Promise.all([small, large].map((store) => trial('search', 'fill', store)));
      const found = await trial('search', 'ask', { stores: { small, large } });
      for (const [work, time] of Object.entries(found.large))
        yield within(`${database}, ten times the store: ${work}`, 'ms', time, found.small[work], 2);
    } finally {
      for (const { remove } of schemas) await remove();
    }
  }
}

module.exports = { search };
