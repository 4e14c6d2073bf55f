// The comparison of searches and of Clarification's lists in a large and a small store, on each database.
const path = require('node:path');
const { emptySchema } = require('../support/store/postgres');
const { temporaryFolder } = require('./embedded');
const { trial } = require('./measure');
const { within } = require('./rows');

const LARGE = { operations: 1_000_000, cases: 20_000 };
const SMALL = { operations: 100_000, cases: 2000 };

const pairAt = ([small, large]) => ({ small: { ...SMALL, location: small }, large: { ...LARGE, location: large } });

async function* search() {
  const schemas = [await emptySchema(), await emptySchema()];
  const pairs = {
    SQLite: pairAt(['small', 'large'].map((name) => path.join(temporaryFolder(), `${name}.sqlite`))),
    PostgreSQL: pairAt(schemas.map(({ location }) => location)),
  };
  try {
    const all = Object.values(pairs).flatMap(({ small, large }) => [small, large]);
    await Promise.all(all.map((store) => trial('search', 'fill', store)));
    for (const [database, stores] of Object.entries(pairs)) {
      const { small, large } = await trial('search', 'ask', { stores });
      for (const [work, time] of Object.entries(large))
        yield within(`${database}, ten times the store: ${work}`, 'ms', time, small[work], 2);
    }
  } finally {
    for (const { remove } of schemas) await remove();
  }
}

module.exports = { search };
