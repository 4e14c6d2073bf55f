// The comparisons of a large and a small table, and of acknowledgements during an import, on each database.
const path = require('node:path');
const { emptySchema } = require('../support/store/postgres');
const { temporaryFolder } = require('./embedded');
const { interleave, trial } = require('./measure');
const { within } = require('./rows');

async function* tables() {
  for (const database of ['SQLite', 'PostgreSQL']) {
    const schemas = database === 'SQLite' ? [] : [await emptySchema(), await emptySchema()];
    const [few, many] = [1000, 1_000_000].map((count, index) => ({
      count,
      location: schemas[index]?.location ?? path.join(temporaryFolder(), 'dispatch.sqlite'),
    }));
    try {
      for (const store of [few, many]) await trial('tables', 'fill', store);
      const lookUps = (store) => () => trial('tables', 'lookUps', store);
      const { small, large } = await interleave({ small: lookUps(few), large: lookUps(many) }, 3);
      const work = `${database}, 1,000,000 entries against 1,000`;
      yield within(`${work}: a lookup`, 'µs', large.time, small.time, 2);
      yield within(`${work}: memory after 20,000 lookups`, 'MB', large.memory, small.memory, 1.5);
      const { slowest, seconds } = await trial('tables', 'importing', { location: few.location, count: 100_000 });
      const importing = `${database}, importing 100,000 entries (${Math.round(seconds)} s)`;
      yield within(`${importing}: slowest acknowledgement, against the 200 ms allowed`, 'ms', slowest, 200, 1);
    } finally {
      for (const { remove } of schemas) await remove();
    }
  }
}

module.exports = { tables };
