const assert = require('node:assert/strict');
const { execFile } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { promisify } = require('node:util');
const { root, scratchFolder } = require('../support/node-red/node-red');
const { audit, inStore } = require('../support/store/audit');
const { REFUSED, COMPLETED, addRoute, openEngine } = require('../support/store/engine');
const { ownCluster, schemaAt } = require('../support/store/postgres');
const { until } = require('../support/wait');
const { range, useShop } = require('./support/shop');

const MB = 1_000_000;

/** Runs the commands under a heading of the manual, as they are printed there. */
function runFromManual(heading, cwd, env) {
  const manual = fs.readFileSync(path.join(root, 'docs/operation.md'), 'utf8');
  const [, commands] = /```sh\n([^]*?)```/.exec(manual.split(`# ${heading}\n`)[1]);
  const PATH = [path.dirname(process.execPath), env?.PATH, process.env.PATH].filter(Boolean).join(path.delimiter);
  return promisify(execFile)('sh', ['-ec', commands], { cwd, env: { ...process.env, ...env, PATH } });
}

describe('Upkeep', () => {
  const cleanUps = [];
  let folder;
  const used = () => fs.readdirSync(folder).reduce((sum, name) => sum + fs.statSync(path.join(folder, name)).size, 0);
  beforeEach(() => (folder = scratchFolder()));
  afterEach(async () => {
    for (const cleanUp of cleanUps.splice(0)) await cleanUp();
    fs.rmSync(folder, { recursive: true });
  });

  it('gives back the room of three times 2,000 records of 10 kB, and keeps two old cases whole', async () => {
    const location = path.join(folder, 'dispatch.sqlite');
    const engine = openEngine({ location, cleanUps }, { retentionDays: 2 / 86_400 });
    const route = addRoute(engine, { concurrency: 100 }, ({ bad }) => (bad ? REFUSED : COMPLETED));
    const cases = ['a', 'b'].map((letter) => ({ bad: true, text: letter.repeat(10_000) }));
    for (const payload of cases) await route.send(payload);

    for (let round = 0; round < 3; round++) {
      let peak = 0;
      for (let sent = 0; sent < 2000; sent += 200) {
        await Promise.all(range(1, 200).map((n) => route.send({ n, text: 'x'.repeat(10_000) })));
        peak = Math.max(peak, used());
      }
      assert.ok(peak > 2 * MB && peak < 40 * MB, `${peak} bytes at the peak`);
      await route.reaches({ queued: 0, running: 0, completed: 0, clarification: 2 });
      await until(() => used() < MB, 'the files to shrink');
    }
    for (const [index, payload] of cases.entries()) {
      assert.deepEqual(JSON.parse((await engine.read('caseWithRecord', index + 1)).record).payload, payload);
    }
    assert.equal((await audit(location)).totals[0].ids.operations, 6002);
  });

  it('gives room back also when a backup was reading at the time', async () => {
    const location = path.join(folder, 'dispatch.sqlite');
    const engine = openEngine({ location, cleanUps }, { retentionDays: 0.00001 });
    const route = addRoute(engine, {}, () => undefined);
    await route.send('x'.repeat(2 * MB));
    await inStore(location, async (tx) => {
      await tx.selectFrom('bodies').select('id').execute();
      (await until(() => route.attempts[0])).end(COMPLETED);
      await route.reaches({ running: 0, completed: 0 });
      await engine.flush();
    });
    await until(() => used() < MB, 'the files to shrink', 10_000);
  });

  it('prunes faster than work arrives, however large the commits are', async () => {
    const engine = openEngine({ location: path.join(folder, 'dispatch.sqlite'), cleanUps }, { retentionDays: 0.00001 });
    const route = addRoute(engine);
    const arrivals = Array(2000).fill({ route: 'route', status: 'skipped', record: '{}' });
    // With no pause between the commits, a step of a fixed size would never reach the youngest that is due.
    const from = Date.now();
    let last;
    while (Date.now() - from < 2000) [last] = await engine.commit('accept', { arrivals });
    const behind = async () => (await engine.read('operationsWithRecords', [last.operation])).length > 0;
    for (let commits = 0; await behind(); commits++) {
      assert.ok((await route.state()).counts.skipped < 4 * last.operation + 20_000, `behind after ${commits} commits`);
      await Promise.all([engine.commit('accept', { arrivals }), engine.flush()]);
    }
  });

  describe('by backup', () => {
    const shop = useShop();

    /** Takes a backup while orders arrive, and ends Node-RED after one more. */
    async function backUp(take) {
      shop.erp.answer = () => 422;
      await shop.order(0);
      await shop.reaches({ clarification: 1 });
      shop.erp.answer = () => 200;
      await shop.automate(false);
      await shop.order(...range(1, 20));
      let taken = false;
      const taking = take().finally(() => (taken = true));
      for (let id = 21; !taken; id++) await shop.order(id);
      await taking;
      await shop.order('after');
      await shop.red.kill();
    }

    async function checkRestored() {
      await shop.red.launch();
      const { operations } = await audit(shop.file);
      assert.ok(operations.length > 20 && !operations.some(({ key }) => key === 'after'));
      assert.deepEqual((await shop.red.get('cases/1')).record.payload, { id: 0 });
      await shop.automate(true);
      await shop.order(operations.length);
      await shop.reaches({ completed: operations.length, clarification: 1 });
      assert.deepEqual(shop.called(), range(0, operations.length));
    }

    it('restores a SQLite store that was copied under load, as the manual says', async () => {
      const { userDir } = await shop.open();
      await backUp(() => runFromManual('Back up SQLite', userDir));
      assert.equal(fs.statSync(path.join(userDir, 'backup.sqlite')).mode & 0o777, 0o600);
      await runFromManual('Restore SQLite', userDir);
      await checkRestored();
    });

    it('restores a PostgreSQL store that was dumped under load, as the manual says', async function () {
      const { url, programs } = await ownCluster(this);
      const store = schemaAt(url);
      cleanUps.push(store.remove);
      const env = { PATH: programs, URL: url, SCHEMA: store.schema };
      await shop.open({ env: { DISPATCH_DATABASE: store.location } });
      await backUp(() => runFromManual('Back up PostgreSQL', folder, env));
      await runFromManual('Restore PostgreSQL', folder, env);
      await checkRestored();
    });

    it('needs only the one file after an orderly stop', async () => {
      const red = await shop.open();
      await shop.order(1, 2);
      await red.kill('SIGTERM');
      fs.copyFileSync(shop.file, path.join(folder, 'copy'));
      assert.equal((await audit(path.join(folder, 'copy'))).operations.length, 2);
    });
  });
});
