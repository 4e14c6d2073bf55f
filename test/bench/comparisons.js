// Each comparison yields rows: what was measured, the product's figure, the peer's, their ratio, and the goal for it.
const { execFileSync } = require('node:child_process');
const path = require('node:path');
const { emptySchema } = require('../support/postgres');
const { temporaryFolder } = require('./embedded');
const { interleave, trial } = require('./measure');

const faster = (work, ours, peer, least) => ({ work, unit: 'µs', ours, peer, ratio: peer / ours, least });
const higher = (work, ours, peer, least) => ({ work, unit: '/s', ours, peer, ratio: ours / peer, least });
const within = (work, unit, ours, peer, most) => ({ work, unit, ours, peer, ratio: ours / peer, most });
const durable = (name, input, env) => () => trial('durable', name, input, env);

async function* forward() {
  const run = (kind, ruleCount, counts) =>
    trial('forward', 'matching', { kind, ruleCount, counts: { dispatch: 50_000, ...counts } });
  const few = await run('equality', 100, { pass: 50_000, switch: 20_000, jsonata: 1000 });
  yield faster('`forward` against Switch, 100 rules', few.dispatch, few.switch, 2);
  const many = await run('equality', 1000, { pass: 50_000, switch: 5000 });
  yield faster('`forward` against Switch, 1,000 rules', many.dispatch, many.switch, 10);
  yield faster('`forward` against Switch with JSONata, 100 rules', few.dispatch, few.jsonata, 50);
  yield within('`forward` against a node that passes on, 100 rules', 'µs', few.dispatch, few.pass, 1.5);
  yield within('`forward` against a node that passes on, 1,000 rules', 'µs', many.dispatch, many.pass, 1.5);
  const most = await run('equality', 10_000, { pass: 50_000 });
  yield within('`forward` against a node that passes on, 10,000 rules', 'µs', most.dispatch, most.pass, 3);
  const ranges = await run('range', 1000, { dispatch: 10_000, switch: 5000 });
  yield faster('`forward` against Switch, 1,000 rules with no equality', ranges.dispatch, ranges.switch, 3);
  const xml = await run('xml', 100, { dispatch: 1000, xml: 500 });
  yield faster('`forward` against XML and Switch, a UBL invoice, 100 rules', xml.dispatch, xml.xml, 1);
}

async function* matcher() {
  const { dispatch, ...peers } = await trial('matcher', 'matchers');
  for (const [name, cpu] of Object.entries(peers))
    yield faster(`Matcher against ${name}, 1,000 rules`, dispatch, cpu, 20);
}

async function* stored() {
  const { dispatch, plainjob, bullmq } = await interleave(
    {
      dispatch: durable('dispatch', { count: 45_000 }),
      plainjob: durable('plainjob', { count: 6000 }),
      bullmq: durable('bullmq', { count: 30_000 }),
    },
    3,
  );
  yield higher('Stored operations against plainjob', dispatch.rate, plainjob.rate, 3);
  yield higher('Stored operations against BullMQ', dispatch.rate, bullmq.rate, 1);
}

async function* http() {
  const { ours, peer } = await interleave(
    { ours: () => trial('http', 'withDispatch'), peer: () => trial('http', 'withSwitch') },
    3,
  );
  yield higher(
    `HTTP requests, all stored, against Switch (backlog at the end: ${ours.backlog})`,
    ours.rate,
    peer.rate,
    0.7,
  );
}

async function* slowDisk() {
  const env = { LD_PRELOAD: path.join(temporaryFolder(), 'slow-flush.so') };
  execFileSync('cc', ['-shared', '-fPIC', '-o', env.LD_PRELOAD, path.join(__dirname, 'slow-flush.c')]);
  const { ours, peer } = await interleave(
    { ours: durable('dispatch', { count: 15_000 }, env), peer: durable('commitEachStep', { count: 150 }, env) },
    3,
  );
  yield higher('5 ms a flush: stored operations against one commit a step', ours.rate, peer.rate, 30);
  yield within('5 ms a flush: event-loop delay p99 above idle, against the 5 ms allowed', 'ms', ours.addedDelay, 5, 1);
}

async function* postgres() {
  const inSchema = (name, count) => async () => {
    const { location: database, schema, remove } = await emptySchema();
    return trial('durable', name, { count, database, schema }).finally(remove);
  };
  const { ours, peer } = await interleave({ ours: inSchema('dispatch', 15_000), peer: inSchema('pgBoss', 4500) }, 3);
  yield higher('PostgreSQL: stored operations against pg-boss', ours.rate, peer.rate, 3);
}

async function* scale() {
  const folder = temporaryFolder();
  const location = (count) => path.join(folder, `${count}.sqlite`);
  const drain = (count) => trial('scale', 'draining', { count, location: location(count) });
  const [short, , long] = [await drain(10_000), await drain(100_000), await drain(1_000_000)];
  yield higher('Draining 1,000,000 against 10,000, ten keys blocked', long.rate, short.rate, 0.5);
  yield within('Draining 1,000,000: memory at the end against the second tenth', 'MB', long.late, long.early, 1.2);
  const { small, large } = await trial('scale', 'history', {
    stores: { small: location(100_000), large: location(1_000_000) },
  });
  const calls = {
    page: 'a page',
    filtered: 'a filtered page',
    key: 'search by key',
    search: 'search by part of a key',
    counts: 'counts',
  };
  for (const [call, name] of Object.entries(calls))
    yield within(`History at 1,000,000 against 100,000: ${name}`, 'ms', large[call], small[call], 2);
}

async function* searchOn(database, [smallStore, largeStore]) {
  const { small, large } = await trial('scale', 'search', {
    stores: { small: { count: 100_000, location: smallStore }, large: { count: 1_000_000, location: largeStore } },
  });
  const searches = {
    key: 'a key',
    field: 'a search field, with route and status',
    delivery: 'a delivery id',
    common: 'a value that half of the records have',
    commonCases: 'the ten cases with that value',
    hidden: 'the records of a dispatch that only hands over',
  };
  for (const [kind, name] of Object.entries(searches))
    yield within(`${database} at 1,000,000 against 100,000: ${name}`, 'ms', large[kind], small[kind], 2);
}

async function* search() {
  const folder = temporaryFolder();
  yield* searchOn('SQLite', [path.join(folder, 'small.sqlite'), path.join(folder, 'large.sqlite')]);
  const schemas = [await emptySchema(), await emptySchema()];
  try {
    yield* searchOn(
      'PostgreSQL',
      schemas.map(({ location }) => location),
    );
  } finally {
    for (const { remove } of schemas) await remove();
  }
}

async function* waits() {
  const [empty, full] = ['empty', 'full'].map((name) => path.join(temporaryFolder(), `${name}.sqlite`));
  await trial('scale', 'fillWithWaits', { count: 100_000, location: full });
  const beside = (location) => () => trial('scale', 'besideWaits', { location });
  const { many, none } = await interleave({ many: beside(full), none: beside(empty) }, 3);
  yield higher('Stored operations beside 100,000 that wait at a step, against none', many.rate, none.rate, 0.8);
  yield within('Memory beside 100,000 that wait at a step, against none', 'MB', many.memory, none.memory, 1.2);
}

async function* longRun() {
  const { seconds, early, late } = await trial('scale', 'longRun', { count: 1_000_000 });
  yield within(
    `A run of 1,000,000 records (${Math.round(seconds)} s): memory at the end against the second tenth`,
    'MB',
    late,
    early,
    1.2,
  );
}

async function* bystander() {
  const run = (input) => () => trial('forward', 'bystander', input);
  const cpu = await interleave(
    { without: run({ withPackage: false }), installed: run({}), beside: run({ withRoute: true }) },
    7,
  );
  yield within('Other flows with the package installed, against without', 'µs', cpu.installed, cpu.without, 1.05);
  yield within('Other flows beside a deployed route, against without the package', 'µs', cpu.beside, cpu.without);
}

module.exports = { forward, matcher, stored, http, slowDisk, postgres, scale, search, waits, longRun, bystander };
