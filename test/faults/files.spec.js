const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { DatabaseSync } = require('node:sqlite');
const { scratchFolder } = require('../support/node-red/node-red');
const { audit } = require('../support/store/audit');
const { COMPLETED, addRoute, openEngine, operationOf } = require('../support/store/engine');
const { until } = require('../support/wait');
const { range } = require('./support/shop');

const PAGE = 4096;
const FRAME = 24 + PAGE;

describe('The files of the store', () => {
  let folder;
  const cleanUps = [];
  beforeEach(() => (folder = scratchFolder()));
  afterEach(async () => {
    for (const cleanUp of cleanUps.splice(0)) await cleanUp();
    fs.rmSync(folder, { recursive: true });
  });

  /** An engine whose route holds what it is sent. `told` has the codes that would go to the log. */
  function open(name, target) {
    const location = path.join(folder, name);
    const engine = openEngine({ location, cleanUps });
    const told = [];
    for (const event of ['health', 'notice']) engine.on(event, (cause) => told.push(cause?.code ?? 'back'));
    const route = addRoute(engine, {}, target);
    if (!target) engine.commit('setAutomation', { route: 'route', on: false }).catch(() => undefined);
    const stored = async () => {
      const found = await engine.read('operationsWithRecords', range(1, 100));
      return found.map(({ record }) => JSON.parse(record).payload);
    };
    return { location, engine, route, told, stored };
  }

  async function filled(name, payloads) {
    const store = open(name);
    for (const payload of payloads) await store.route.send(payload);
    return store;
  }

  /** The file and log that a crash would leave after ten commits, as `crashed`. */
  async function crashed(harm) {
    const { location, engine } = await filled('source', range(1, 10));
    const log = fs.readFileSync(`${location}-wal`);
    const file = fs.readFileSync(location);
    await engine.close();
    const found = { file, log, ...harm({ file, log }) };
    fs.writeFileSync(path.join(folder, 'crashed'), found.file);
    fs.writeFileSync(path.join(folder, 'crashed-wal'), found.log);
    return { ...open('crashed'), found };
  }

  const holds = (name, bytes) => assert.ok(fs.readFileSync(path.join(folder, name)).equals(bytes), `${name} differs`);
  const named = (part) => fs.readdirSync(folder).filter((name) => name.includes(part));

  it('say nothing after a crash between two commits, also with frames of an earlier round in the log', async () => {
    const store = await crashed(({ log }) => ({ log: Buffer.concat([log, Buffer.alloc(FRAME * 3, 7)]) }));
    assert.deepEqual(await store.stored(), range(1, 10));
    assert.deepEqual(store.told, []);
  });

  const unfinished = {
    'ends within a frame': (log) => log.subarray(0, -100),
    'lacks its last frame': (log) => log.subarray(0, -FRAME),
    'has a hole in its last commit': (log) => log.fill(0, log.length - FRAME - 600, log.length - FRAME),
  };
  for (const [kind, harm] of Object.entries(unfinished)) {
    it(`keep a copy of a log that ${kind}, and all before that commit`, async () => {
      const store = await crashed(({ log }) => ({ log: harm(log) }));
      assert.deepEqual(await store.stored(), range(1, 9));
      assert.deepEqual(store.told, ['store-log-cut-short']);
      holds('crashed-wal.cut-short', store.found.log);
      await audit(store.location);
    });
  }

  for (const [kind, place] of Object.entries({ header: () => 12, middle: (log) => log.length - 20 * FRAME - 50 })) {
    it(`refuse a log with a flipped bit in its ${kind}, which would drop acknowledged messages`, async () => {
      const store = await crashed(({ log }) => void (log[place(log)] ^= 1));
      await assert.rejects(store.route.send(11), { code: 'store-log-damaged' });
      holds('crashed-wal', store.found.log);
      fs.renameSync(`${store.location}-wal`, path.join(folder, 'away'));
      assert.equal((await store.route.send(11)).status, 'accepted');
    });
  }

  it('keep a log whose file has been emptied', async () => {
    const store = await crashed(() => ({ file: Buffer.alloc(0) }));
    assert.deepEqual(await store.stored(), []);
    assert.deepEqual(store.told, ['store-log-orphaned']);
    holds(named('orphan')[0], store.found.log);
  });

  it('stay refused and untouched once a damaged page is met, and are read afresh when restored', async () => {
    const backup = await filled('backup', ['from the backup']);
    const source = await filled('store', range(1, 3));
    await Promise.all([backup.engine.close(), source.engine.close()]);
    const file = new DatabaseSync(source.location);
    const { rootpage } = file.prepare(`select rootpage from sqlite_schema where name = 'bodies'`).get();
    file.close();
    const damaged = fs.readFileSync(source.location).fill(0xff, (rootpage - 1) * PAGE, rootpage * PAGE);
    fs.writeFileSync(source.location, damaged);

    const { location, engine, route, told, stored } = open('store');
    assert.equal((await route.state()).counts.queued, 3);
    await assert.rejects(route.send(4), { code: 'store-damaged' });
    await assert.rejects(engine.commit('nothing'), { code: 'store-damaged' });
    holds('store', damaged);
    assert.ok(fs.statSync(`${location}-wal`).size > 0);

    for (const name of ['store-wal', 'store-shm']) fs.rmSync(path.join(folder, name));
    fs.renameSync(backup.location, location);
    await route.send('new');
    assert.deepEqual(await stored(), ['from the backup', 'new']);
    assert.deepEqual(told, ['store-damaged', 'back']);
  });

  for (const deleted of ['data/store', 'data/store-wal', 'data/store-shm', 'data']) {
    it(`are written back when ${deleted} is deleted while in use`, async () => {
      const { location, engine, route, told, stored } = await filled('data/store', [1, 2]);
      assert.deepEqual(await stored(), [1, 2]);
      fs.rmSync(path.join(folder, deleted), { recursive: true });
      await until(() => route.send(3));
      assert.deepEqual(await stored(), [1, 2, 3]);
      assert.deepEqual(told, ['store-deleted', 'back']);
      await engine.close();
      assert.equal((await audit(location)).operations.length, 3);
      assert.equal(fs.statSync(location).mode & 0o777, 0o600);
    });
  }

  it('stay open while they cannot be written back', async () => {
    const { route, told, stored } = await filled('data/store', [1, 2]);
    const data = path.join(folder, 'data');
    fs.rmSync(data, { recursive: true });
    fs.symlinkSync(path.join(folder, 'nowhere'), data);
    await assert.rejects(route.send(3), { code: 'store-only-open' });
    fs.rmSync(data);
    await until(() => route.send(3));
    assert.deepEqual(await stored(), [1, 2, 3]);
    assert.deepEqual(told, ['store-only-open', 'store-deleted', 'back']);
  });

  it('are kept when another file takes their place, where an old attempt settles nothing', async () => {
    const other = open('other');
    await other.engine.commit('setAutomation', { route: 'route', on: true });
    await other.engine.close();
    const { location, engine, route, told, stored } = open('store', () => undefined);
    await route.send('old');
    assert.deepEqual(await stored(), ['old']);
    fs.renameSync(other.location, location);
    await until(() => route.send('new'));
    await until(() => route.attempts.length === 2);
    route.attempts[0].end(COMPLETED);
    await engine.flush();
    assert.deepEqual(await stored(), ['new']);
    assert.equal((await operationOf(engine, 1)).status, 'running');
    assert.deepEqual(told, ['store-replaced', 'back']);
    assert.deepEqual(await open(named('rescued')[0]).stored(), ['old']);
  });

  it('refuse while another program holds a write lock', async () => {
    const { location, route } = await filled('store', [1]);
    const other = new DatabaseSync(location);
    other.exec('pragma busy_timeout = 5000; begin immediate');
    await assert.rejects(route.send(2), { code: 'store-locked' });
    other.close();
    assert.equal((await route.send(2)).operation, 2);
  });
});
