// The comparison of erasure in a large and a small store, on each database.
const path = require('node:path');
const { emptySchema } = require('../support/store/postgres');
const { temporaryFolder } = require('./embedded');
const { trial } = require('./measure');
const { within } = require('./rows');

async function* erasure() {
  for (const database of ['SQLite', 'PostgreSQL']) {
    const schemas = database === 'SQLite' ? [] : [await emptySchema(), await emptySchema()];
    const [small, large] = [50, 500].map((megabytes, index) => ({
      megabytes,
      location: schemas[index]?.location ?? path.join(temporaryFolder(), 'dispatch.sqlite'),
    }));
    try {
      const found = await trial('erasure', 'erasure', { stores: { small, large } });
      const work = `${database}, erasure at 500 MB`;
      yield within(`${work}: slowest acknowledgement, against the 200 ms allowed`, 'ms', found.slowest, 200, 1);
      for (const [kind, name] of Object.entries({ key: 'one key', nothing: 'no match', preview: 'the preview' }))
        yield within(`${work} against 50 MB: ${name}`, 'ms', found.large[kind], found.small[kind], 2);
      if (schemas.length === 0) {
        yield within(
          `${work} against 50 MB: until the files are clean, first after a start`,
          'ms',
          found.large.firstClean,
          found.small.firstClean,
        );
        yield within(
          `${work} against 50 MB: until the files are clean, later`,
          'ms',
          found.large.clean,
          found.small.clean,
        );
      }
    } finally {
      for (const { remove } of schemas) await remove();
    }
  }
}

module.exports = { erasure };
