const assert = require('node:assert/strict');
const fs = require('node:fs');
const { DatabaseSync } = require('node:sqlite');
const { audit } = require('../support/store/audit');
const { range, useShop } = require('./support/shop');

describe('Node-RED with a file that it cannot trust', () => {
  const shop = useShop();

  it('starts after the write of the eleventh order was cut short, with ten intact, and keeps the damage', async () => {
    const red = await shop.open();
    const log = `${shop.file}-wal`;
    await shop.automate(false);
    await shop.order(...range(1, 10));
    const ten = fs.statSync(log).size;
    await shop.order(11);
    await red.kill();
    fs.truncateSync(log, Math.floor((ten + fs.statSync(log).size) / 2) - 100);
    const found = fs.readFileSync(log);

    await red.launch();
    await shop.logs(/The last write to .*-wal was cut short .* kept as .*-wal\.cut-short/);
    assert.ok(fs.readFileSync(`${log}.cut-short`).equals(found));
    await shop.automate(true);
    await shop.reaches({ completed: 10, queued: 0 });
    assert.deepEqual(shop.called(), range(1, 10));
    await audit(shop.file);
  });

  it('stays up with a newer, then a damaged file, changes neither, and starts anew when it is moved away', async () => {
    const red = await shop.open();
    await shop.order(1);
    await red.kill('SIGTERM');
    const file = new DatabaseSync(shop.file);
    file.exec('insert into migrations values (99, 0)');
    file.close();
    const newer = fs.readFileSync(shop.file);
    await red.launch();
    await shop.refuses(2);
    await shop.logs(/A newer version of this package has written the store \(format 99[^]*shows store too new/);
    assert.ok(fs.readFileSync(shop.file).equals(newer));

    const damaged = newer.subarray(0, 10_000);
    fs.writeFileSync(`${shop.file}.new`, damaged);
    fs.renameSync(`${shop.file}.new`, shop.file);
    await shop.refuses(2);
    await shop.logs(/dispatch\.sqlite is damaged[^]*shows store damaged/);
    const { status, body } = await red.api('GET', 'operations');
    assert.deepEqual([status, body.code], [503, 'store-damaged']);

    fs.renameSync(shop.file, `${shop.file}.damaged`);
    await shop.order(2);
    await shop.reaches({ completed: 1 });
    assert.ok(fs.readFileSync(`${shop.file}.damaged`).equals(damaged));
  });
});
