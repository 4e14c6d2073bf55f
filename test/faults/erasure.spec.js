// Erasure where the disk is small, the process dies, or a fault has left copies.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { DatabaseSync } = require('node:sqlite');
const { setTimeout: sleep } = require('node:timers/promises');
const { scratchFolder } = require('../support/node-red/node-red');
const { audit } = require('../support/store/audit');
const { scrubbed } = require('../support/store/erasing');
const { until } = require('../support/wait');
const { onSmallDisk } = require('./support/confined');
const { range, useShop } = require('./support/shop');

const MIB = 1 << 20;

describe('Erasure on SQLite', () => {
  const shop = useShop();
  let folder;
  beforeEach(() => (folder = scratchFolder()));
  afterEach(() => fs.rmSync(folder, { recursive: true }));

  const inFolder = () => ({ env: { DISPATCH_DATABASE: path.join(folder, 'dispatch.sqlite') } });
  const holding = (place, text) =>
    fs.readdirSync(place).filter((name) => fs.readFileSync(path.join(place, name)).includes(text));
  async function erase(search) {
    const { status, body } = await shop.red.api('POST', 'erase', { search });
    assert.equal(status, 200, JSON.stringify(body));
    return body;
  }
  async function fill(orders, noteOf) {
    const ids = [...orders];
    const sender = async () => {
      for (let id; (id = ids.shift());) assert.equal((await shop.post(id, { note: noteOf(id) })).status, 202);
    };
    await Promise.all(range(1, 8).map(sender));
    await shop.reaches({ queued: 0, running: 0, retrying: 0 });
  }
  function checkIntegrity(location) {
    const file = new DatabaseSync(location, { readOnly: true });
    assert.equal(file.prepare('pragma integrity_check').get().integrity_check, 'ok');
    file.close();
  }

  /** The small disk ends with its process. So a restart takes the files along, to a new one of the same size. */
  async function restartOnSmallDisk(context, size, meanwhile) {
    const saved = scratchFolder();
    try {
      shop.red.process.kill('SIGSTOP');
      fs.cpSync(smallDisk(), saved, { recursive: true });
      await shop.red.kill();
      meanwhile?.(saved);
      Object.assign(shop.red.options, onSmallDisk(context, folder, size, saved));
      await shop.red.launch();
    } finally {
      fs.rmSync(saved, { recursive: true });
    }
  }
  const smallDisk = () => `/proc/${shop.red.process.pid}/root${folder}`;
  const used = () =>
    fs.readdirSync(smallDisk()).reduce((sum, name) => sum + fs.statSync(path.join(smallDisk(), name)).size, 0);

  it('takes one key, and then most of 85 MiB, with 55 MiB free, and leaves no copy after a restart', async function () {
    await shop.open(onSmallDisk(this, folder, 140));
    await fill(['Erika', ...Array(75).fill('Large'), ...range(1, 10)], (id) => `${id}-text `.padEnd(MIB, 'x'));
    assert.ok(used() > 85 * MIB);
    assert.equal((await erase('Erika')).operations, 1);
    await shop.order(11);
    await restartOnSmallDisk(this, 140);
    await shop.order(12);
    await scrubbed(shop.red);
    assert.deepEqual(holding(smallDisk(), 'Erika'), []);

    const before = fs.statSync(path.join(smallDisk(), 'dispatch.sqlite')).size;
    let peak = 0;
    const watch = setInterval(() => (peak = Math.max(peak, used())), 5);
    assert.equal((await erase('Large').finally(() => clearInterval(watch))).operations, 75);
    await shop.order(13);
    await scrubbed(shop.red);
    // The log adds up to a seventh. A copy of the store would fill the disk, which holds 1.5 times its size.
    assert.ok(
      peak >= before && peak < 1.25 * before,
      `${peak / MIB} MiB at the peak, for a store of ${before / MIB} MiB`,
    );
    assert.deepEqual(holding(smallDisk(), 'Large'), []);
    assert.doesNotMatch(shop.red.log, /is full/);
  });

  it('starts on a disk that an unfinished write has filled, where there is no room for a copy of the log', async function () {
    await shop.open(onSmallDisk(this, folder, 24));
    await fill(range(1, 3), () => 'small');
    await restartOnSmallDisk(this, 24, (saved) => {
      const location = path.join(saved, 'dispatch.sqlite');
      const file = new DatabaseSync(location);
      file.exec(`pragma wal_checkpoint(truncate); pragma cache_size = 10; begin;
        insert into bodies values (1000, printf('Unfinished%.*c', ${20 * MIB}, 'x'))`);
      const log = fs.readFileSync(`${location}-wal`);
      file.close();
      fs.writeFileSync(`${location}-wal`, log);
      fs.writeFileSync(`${location}-wal.cut-short`, log.subarray(0, 3.25 * MIB));
    });
    await fill(range(4, 8), () => 'x'.repeat(MIB));
    await shop.logs(/cut short .* no room to keep a copy/);
    assert.deepEqual(holding(smallDisk(), 'Unfinished'), []);
  });

  it('deletes the copy of a cut log even if it finds nothing, and names the copies that it must leave', async () => {
    await shop.open(inFolder());
    await shop.order(1);
    const copies = ['dispatch.sqlite-wal.orphan-1', 'dispatch.sqlite.rescued-2'];
    for (const name of [...copies, 'dispatch.sqlite-wal.cut-short']) fs.writeFileSync(path.join(folder, name), 'Erika');
    assert.deepEqual((await erase('Erika')).files.copies.sort(), copies);
    assert.deepEqual(holding(folder, 'Erika'), copies);
  });

  it('says that the files are not clean while a backup reads them, and cleans them after a crash', async () => {
    await shop.open(inFolder());
    await fill(['Erika', 'Other'], (id) => id);
    const backup = new DatabaseSync(shop.file, { readOnly: true });
    backup.exec('begin; select * from bodies');
    assert.equal((await erase('Erika')).files.scrubbing, true);
    await shop.order(1);
    assert.equal((await shop.red.get('erasures')).files.scrubbing, true);
    await shop.red.kill();
    backup.close();
    fs.truncateSync(`${shop.file}-wal`, fs.statSync(`${shop.file}-wal`).size - 100);
    await shop.red.launch();
    await shop.logs(/was cut short/);
    await scrubbed(shop.red);
    assert.deepEqual(holding(folder, 'Erika'), []);
  });

  it('damages nothing and loses no order when Node-RED is killed again and again during scrubs under load', async function () {
    this.timeout(180_000);
    await shop.open(inFolder());
    const name = (n) => `Person-${(n * 7919) % 10_007}-x`;
    const noteOf = (id) => `${id} `.repeat(1 + ((id.length * id.charCodeAt(8) ** 2) % 1500));
    await fill(range(1, 2500).map(name), noteOf);
    const [acknowledged, erased] = [range(1001, 2500).map(name), []];
    let [next, killedInScrub] = [2501, 0];
    for (let round = 0; round < 8; round++) {
      const sender = async () => {
        for (let id; shop.red.running;) {
          const answer = await shop.post((id = `${name(next)}${next++}`), { note: noteOf(id) }).catch(() => undefined);
          if (answer?.status === 202) acknowledged.push(id);
        }
      };
      const senders = Promise.all(range(1, 4).map(sender));
      for (const id of range(1, 1 + round).map((n) => name(round * 100 + n)))
        erased.push(await erase(id).then(() => id));
      await sleep(round * 10);
      await shop.red.kill();
      await senders;
      checkIntegrity(shop.file);
      const [{ scrub }] = (await audit(shop.file)).totals;
      if (scrub.done < scrub.urgent) killedInScrub += 1;
      await shop.red.launch();
      await until(() => shop.red.get('summary'));
    }
    await scrubbed(shop.red);
    assert.ok(killedInScrub > 0);
    assert.deepEqual(
      erased.filter((id) => holding(folder, `${id} `).length + holding(folder, `"${id}"`).length > 0),
      [],
    );
    checkIntegrity(shop.file);
    const file = new DatabaseSync(shop.file, { readOnly: true });
    const records = file
      .prepare('select record from bodies')
      .all()
      .map(({ record }) => JSON.parse(record).payload);
    file.close();
    const notes = new Map(records.map(({ id, note }) => [id, note]));
    assert.deepEqual(
      acknowledged.filter((id) => notes.get(id) !== noteOf(id)),
      [],
    );
  });

  it('like retention leaves nothing readable in a file of over 32 MiB', async () => {
    await shop.open({ ...inFolder(), settings: { dispatch: { retentionDays: 0.00002 } } });
    shop.erp.answer = ({ id }) => (id.startsWith('open') ? 422 : 200);
    await fill(
      range(1, 40).map((n) => `open-${n}`),
      () => 'x'.repeat(MIB),
    );
    const ids = range(1, 3000).map((n) => (n % 10 ? `${(n * 7919) % 10_007}-Pruned` : `open-${(n * 7919) % 10_007}-b`));
    await fill(ids, (id) => id.repeat((id.charCodeAt(1) * 7) % 90));
    await shop.reaches({ completed: 0, clarification: 340 });
    await until(
      () => holding(folder, 'Pruned').length + holding(folder, 'PRUNED').length === 0,
      'the files to be clean',
    );
    assert.ok(fs.statSync(shop.file).size > 40 * MIB);
    checkIntegrity(shop.file);
  }).timeout(120_000);
});
