// Each comparison yields rows of the table.
const { execFileSync } = require('node:child_process');
const path = require('node:path');
const { DEFAULT_POLICY } = require('../../dist/lib/model/config/node-settings');
const { relayTo } = require('../support/servers/relay');
const { emptySchema } = require('../support/store/postgres');
const { connections } = require('./connections');
const { mapping } = require('./mapping');
const { files } = require('./files');
const { testing } = require('./testing');
const { report, tracing } = require('./report');
const { search } = require('./search');
const { tables } = require('./tables');
const { temporaryFolder } = require('./embedded');
const { erasure } = require('./erasure');
const { interleave, trial } = require('./measure');
const { faster, higher, within } = require('./rows');
const { warmUpFor } = require('./senders');
const { CALLS, withTarget } = require('./target');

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
  const { ours, peer } = await interleave(
    {
      ours: onPostgres('durable', 'dispatch', { count: 15_000 }),
      peer: onPostgres('durable', 'pgBoss', { count: 4500 }),
    },
    3,
  );
  yield higher('PostgreSQL: stored operations against pg-boss', ours.rate, peer.rate, 3);
}

/** Returns a contender that runs a trial in a new schema, `delay` milliseconds away. */
const onPostgres = (file, name, input, delay) => async () => {
  const { location, schema, remove } = await emptySchema();
  const relay = delay && Object.assign(await relayTo(location), { delay });
  try {
    return await trial(file, name, { ...input, database: relay?.url ?? location, schema });
  } finally {
    relay?.close();
    await remove();
  }
};
const onSqlite = (file, name, input) => () => trial(file, name, input);

async function* steps() {
  const { ours, restate, shared, dbos } = await interleave(
    {
      ours: onSqlite('defaults', 'steps', { count: 6000 }),
      restate: onSqlite('engines', 'restate', { count: 3000 }),
      shared: onPostgres('defaults', 'steps', { count: 3000 }),
      dbos: onPostgres('engines', 'dbos', { count: 1500 }),
    },
    3,
  );
  yield higher('Three steps over HTTP on SQLite, against Restate', ours.rate, restate.rate, 3);
  yield higher('Three steps over HTTP on PostgreSQL, against DBOS', shared.rate, dbos.rate, 4);
}

/** Returns a contender whose orders go to a target of its own. */
const job =
  (on, file, name, count, { calls, delay } = {}) =>
  () =>
    withTarget(warmUpFor(count) + count, (target) => on(file, name, { count, target, calls })(), { calls, delay });

async function* realJob() {
  const { ours, restate, oursEarly, restateEarly, shared, dbos } = await interleave(
    {
      ours: job(onSqlite, 'defaults', 'calls', 18_000),
      restate: job(onSqlite, 'engines', 'restate', 18_000),
      oursEarly: job(onSqlite, 'defaults', 'calls', 4500),
      restateEarly: job(onSqlite, 'engines', 'restate', 4500),
      shared: job(onPostgres, 'defaults', 'calls', 4500),
      dbos: job(onPostgres, 'engines', 'dbos', 1500),
    },
    3,
  );
  yield higher('An order and three calls on SQLite, against Restate', ours.rate, restate.rate, 2);
  yield higher('The same in the first seconds after a start', oursEarly.rate, restateEarly.rate, 2);
  yield higher('An order and three calls on PostgreSQL, against DBOS', shared.rate, dbos.rate, 5);
}

async function* slowTarget() {
  const delay = 50;
  const allowed = (DEFAULT_POLICY.concurrency * 1000) / (CALLS.length * delay);
  for (const [database, on] of Object.entries({ SQLite: onSqlite, PostgreSQL: onPostgres })) {
    const { rate } = await job(on, 'defaults', 'calls', 600, { delay })();
    yield higher(`${database}: a target that takes 50 ms, against what \`concurrency\` allows`, rate, allowed, 0.9);
  }
}

async function* callNode() {
  const calls = CALLS.slice(0, 1);
  const { ours, peer } = await interleave(
    {
      ours: job(onSqlite, 'defaults', 'calls', 9000, { calls }),
      peer: job(onSqlite, 'defaults', 'httpRequest', 9000, { calls }),
    },
    3,
  );
  yield higher('Route → call, against route → HTTP Request → result', ours.rate, peer.rate, 2);
}

async function* concurrency() {
  for (const [database, on, count] of [
    ['SQLite', onSqlite, 15_000],
    ['PostgreSQL', onPostgres, 4500],
  ]) {
    const { usual, wide } = await interleave(
      {
        usual: on('defaults', 'quickTarget', { count }),
        wide: on('defaults', 'quickTarget', { count, concurrency: 128 }),
      },
      3,
    );
    yield higher(
      `${database}: a quick target at the default \`concurrency\`, against 128`,
      usual.rate,
      wide.rate,
      0.85,
    );
  }
}

async function* distance() {
  const load = { count: 90, senders: 1 };
  const { one, three, dbos } = await interleave(
    {
      one: onPostgres('defaults', 'instances', { ...load, instances: 1 }, 3),
      three: onPostgres('defaults', 'instances', { ...load, instances: 3 }, 3),
      dbos: onPostgres('engines', 'dbos', load, 3),
    },
    3,
  );
  yield within('PostgreSQL 3 ms away: time to acknowledge, against DBOS', 'ms', one, dbos.wait, 1);
  yield within('The same with three instances on unrelated routes, against one', 'ms', three, one, 1.3);
}

async function* sizes() {
  for (const [work, load, goal] of [
    ['1 KB from one sender', { count: 3000, senders: 1 }],
    ['1 KB from 64 senders', { count: 15_000, senders: 64 }, 0.9],
    ['100 KB from 16 senders', { count: 1500, senders: 16, bytes: 100_000 }, 0.7],
    ['2 MB from 4 senders', { count: 75, senders: 4, bytes: 2_000_000 }, 0.7],
  ]) {
    const { ours, peer } = await interleave(
      { ours: onSqlite('defaults', 'stored', load), peer: onSqlite('defaults', 'switched', load) },
      3,
    );
    yield higher(`Raw body, all stored, against Switch: ${work}`, ours.rate, peer.rate, goal);
  }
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
    counts: 'counts',
  };
  for (const [call, name] of Object.entries(calls))
    yield within(`History at 1,000,000 against 100,000: ${name}`, 'ms', large[call], small[call], 2);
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
  yield within('Other flows beside a deployed route, against without the package', 'µs', cpu.beside, cpu.without, 1.05);
}

async function* features() {
  const [few, many] = [2000, 20_000];
  const small = await trial('features', 'features', { size: few });
  const large = await trial('features', 'features', { size: many });
  for (const [work, time] of Object.entries(large.whole)) {
    const [ours, peer] = [(many * 1000) / time, (few * 1000) / small.whole[work]];
    yield higher(`${work}: 20,000 records against 2,000`, ours, peer, 0.5);
  }
  for (const [work, time] of Object.entries(large.single))
    yield within(`${work}: among 20,000 against 2,000`, 'ms', time, small.single[work], 2);
}

module.exports = {
  forward,
  matcher,
  stored,
  http,
  slowDisk,
  postgres,
  steps,
  realJob,
  slowTarget,
  callNode,
  connections,
  mapping,
  tables,
  files,
  concurrency,
  distance,
  sizes,
  scale,
  search,
  waits,
  longRun,
  bystander,
  features,
  erasure,
  testing,
  report,
  tracing,
};
