const { emptySchema } = require('../support/store/postgres');
const { interleave, trial } = require('./measure');
const { higher, within } = require('./rows');

const RATE = 100;

async function* connections() {
  const schema = await emptySchema();
  const shared = await trial('connections', 'sharedRate', { database: schema.location, rate: RATE }).finally(() =>
    schema.remove(),
  );
  yield { ...higher('Two instances on one connection, against its `rate`', shared.rate, RATE, 0.9), most: 1.1 };
  yield within('The same, in the busiest second', '/s', shared.most, RATE, 1.1);
  const longest = await trial('connections', 'behindRun', { records: 100_000, rate: 20 });
  yield within('The slowest live order beside a run of 100,000, against the second allowed', 'ms', longest, 1000, 1);
  const pace = (hanging) => () => trial('connections', 'partners', { count: 20_000, hanging });
  const { hindered, usual } = await interleave({ hindered: pace(true), usual: pace(false) }, 3);
  yield higher('180 partners while 20 others hang, against while none does', hindered, usual, 0.9);
  const [first, , , , last] = await trial('connections', 'parked', { records: 100_000 });
  yield within('Memory while 100,000 records wait for a connection, against 20,000', 'MB', last.rss, first.rss, 1.2);
  yield within('Of that, Node-RED’s live heap', 'MB', last.heap, first.heap, 1.2);
  const [some, , , , all] = await trial('connections', 'parked', { records: 400_000 });
  yield within('Memory while 400,000 wait, against 80,000', 'MB', all.rss, some.rss, 1.2);
}

module.exports = { connections };
