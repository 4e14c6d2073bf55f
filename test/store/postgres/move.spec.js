const assert = require('node:assert/strict');
const { execFile } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { DatabaseSync } = require('node:sqlite');
const { postgres } = require('../../../dist/lib/store/postgres/driver');
const { lookUp } = require('../../../dist/lib/tables/look-up');
const { bin } = require('../../../package.json');
const { root, scratchFolder } = require('../../support/node-red/node-red');
const { onDatabase } = require('../../support/store/databases');
const { COMPLETED, REFUSED, addRoute, caseOf, openEngine } = require('../../support/store/engine');
const { indexAll } = require('../../support/store/text-index');
const { until } = require('../../support/wait');

function move(args, env) {
  const command = [path.join(root, bin['node-red-dispatch-move']), ...args];
  return new Promise((resolve) => {
    execFile(process.execPath, command, { env: { LC_ALL: 'en_US', ...env } }, (error, out, errors) =>
      resolve({ failed: Boolean(error), said: out + errors }),
    );
  });
}

const sorted = (rows) => rows.map((row) => JSON.stringify(row)).sort((a, b) => a.localeCompare(b));

onDatabase('PostgreSQL', 'The move command', (store) => {
  let file;
  let engine;
  let route;

  function inFile(work) {
    const database = new DatabaseSync(file);
    try {
      return work(database);
    } finally {
      database.close();
    }
  }

  beforeEach(async () => {
    const folder = scratchFolder();
    file = path.join(folder, 'my store.sqlite');
    engine = openEngine({ ...store, location: file });
    store.cleanUps.push(() => fs.rmSync(folder, { recursive: true }));
    route = addRoute(engine, { key: 'key', deliveryId: 'id', concurrency: 1 }, ({ result }) => result);
    await route.send({ id: 1, key: 'done', result: COMPLETED, text: 'Größe \0 😀', file: Buffer.alloc(4_000_000) });
    await route.reaches({ completed: 1 });
  });

  it('brings history, cases, cursors and waiting work, and the work goes on', async () => {
    await route.send({ id: 2, key: 'refused', result: REFUSED });
    await route.send({ id: 3, key: 'running' });
    await route.reaches({ clarification: 1, running: 1 });
    const waiting = Array.from({ length: 450 }, (_, index) => ({ id: index + 4, key: `key ${index % 150}` }));
    await Promise.all(waiting.map((payload) => route.send(payload)));
    const cursor = { field: 'revision', value: 42 };
    await engine.commit('setCursor', { route: 'route', trigger: 't', expected: null, cursor });
    const edits = [{ key: 'Größe', value: 'L' }];
    await engine.commit('saveEntries', { table: 'sizes', edits, source: 'entered', actor: { user: 'ada' } });
    await indexAll(engine);
    await engine.close();

    const { failed, said } = await move([file], { DISPATCH_DATABASE: store.location });
    assert.match(said, /Operations: 453, cases: 1/);
    assert.equal(failed, false);
    const reader = await postgres.open(store.location, 'reader');
    store.cleanUps.push(() => reader.close());
    const names = `select name from sqlite_schema where type = 'table' and name not in ('migrations', 'tickets')
      and name not like 'textIndex%'`;
    for (const { name } of inFile((source) => source.prepare(names).all())) {
      const original = inFile((source) => source.prepare(`select * from "${name}"`).all());
      assert.deepEqual(sorted(await reader.sql.selectFrom(name).selectAll().execute()), sorted(original), name);
    }

    const shared = openEngine(store);
    const moved = addRoute(shared, { key: 'key', deliveryId: 'id', concurrency: 200 });
    await moved.reaches({ completed: 452, clarification: 1 });
    const sent = moved.payloads().map(({ id }) => id);
    assert.deepEqual(
      sent.filter((id) => id !== 3),
      waiting.map(({ id }) => id),
    );
    assert.equal(moved.attempts.find(({ claim }) => claim.key === 'running').claim.attempt, 2);
    assert.deepEqual((await moved.state()).cursors, { t: cursor });
    assert.deepEqual(await lookUp(shared, [{ table: 'sizes', key: 'GRÖSSE' }]), ['L']);
    assert.equal((await caseOf(shared, 1)).status, 'open');
    assert.equal((await shared.read('findOperations', { q: 'unnin', limit: 9 })).length, 1);
    assert.deepEqual(await moved.send({ id: 1, key: 'done' }), { operation: 1, status: 'duplicate' });
    await until(async () => Object.values((await moved.state()).lanes).every((tickets) => tickets === 0));
  });

  it('refuses a file in use, and then a target that is not empty', async () => {
    assert.match((await move([file, store.location])).said, /Another process uses/);
    await engine.close();
    assert.equal((await move([file, store.location])).failed, false);
    assert.match((await move([file, store.location])).said, /has been moved to PostgreSQL/);
    await move(['--take-back', file]);
    const again = await move([file, store.location]);
    assert.match(again.said, /The target is not empty/);
    assert.equal(again.failed, true);
  });

  it('leaves a file that sends nothing, even under another name, until it is taken back', async () => {
    await route.send({ id: 2, key: 'running' });
    await route.reaches({ completed: 1, running: 1 });
    await engine.close();
    assert.equal((await move([file, store.location])).failed, false);
    const location = `${file}.renamed`;
    fs.renameSync(file, location);

    const refused = openEngine({ ...store, location });
    const idle = addRoute(refused, { key: 'key' });
    await assert.rejects(idle.send({ key: 'new' }), { code: 'store-moved', message: /--take-back ".*renamed"/ });
    await refused.close();
    assert.deepEqual(idle.payloads(), []);

    assert.match((await move(['--take-back', location])).said, /can be used again/);
    await addRoute(openEngine({ ...store, location }), { key: 'key' }).reaches({ completed: 2 });
  });

  it('copies nothing if one row is refused, and can then be run again', async () => {
    await engine.close();
    inFile((source) => source.exec(`update tallies set count = 'many'`));
    assert.match((await move([file, store.location])).said, /refused a statement.*"many"/);
    assert.deepEqual(await store.query('select from operations union all select from bodies'), []);
    inFile((source) => source.exec('update tallies set count = 1'));
    assert.equal((await move([file, store.location])).failed, false);
  });

  it('names the mistake in its arguments, and never the password', async () => {
    await engine.close();
    const wrong = Object.assign(new URL(store.location), { username: 'stranger', password: 'hunter2' }).href;
    for (const [args, expected] of [
      [[file], /Stop Node-RED, then run/],
      [[wrong, file], /Stop Node-RED, then run/],
      [[`${file}.typo`, wrong], /There is no dispatch store at/],
      [['--take-back', wrong], /Stop Node-RED, then run/],
      [['--take-back', `${file}.typo`], /There is no dispatch store at/],
      [[__filename, wrong], /not a database/],
      [[file, wrong], /cannot be reached: .*("stranger"|authentication failed)/],
    ]) {
      const { failed, said } = await move(args);
      assert.match(said, expected);
      assert.deepEqual([failed, said.includes('hunter2')], [true, false]);
    }
    assert.equal(fs.existsSync(`${file}.typo`), false);
  });
});
