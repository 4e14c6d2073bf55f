const assert = require('node:assert/strict');
const fs = require('node:fs');
const { onEachDatabase } = require('../support/store/databases');
const { rowsOf, scrubbed } = require('../support/store/erasing');
const { openRelease } = require('./open-d1f684d');

onEachDatabase('Erasure in a store of release d1f684d', (store) => {
  async function stored({ red }) {
    if (store.kind !== 'SQLite') return rowsOf(store.location);
    await scrubbed(red);
    return ['', '-wal'].map((end) => fs.readFileSync(store.location + end, 'latin1')).join();
  }

  it('finds its signals, its remembered keys in any spelling, and the keys that its runs list', async () => {
    const world = await openRelease(
      store,
      `insert into lines (id) values ('versioned\nJörg Weiß');
      update runs set state = replace(state, '"pages":', '"keys":["Jörg Weiß","C1"],"pages":') where id = 1`,
    );
    assert.equal((await world.call('POST', 'erase', { search: 's-EARLY', dryRun: true })).others, 1);
    assert.equal((await world.call('POST', 'erase', { search: 'JÖRG WEISS' })).others, 2);
    const rest = await stored(world);
    assert.doesNotMatch(rest, /rg ?Wei/i);
    assert.match(rest, /keys\\?":\[\\?"C1/);
    await world.audit();
  });

  if (store.kind !== 'SQLite') return;
  it('ends an erasure whose rewrite was cut off, and deletes the copy of the log', async () => {
    fs.writeFileSync(`${store.location}-wal.cut-short`, 'Erika');
    const world = await openRelease(
      store,
      `pragma secure_delete = off;
      insert into bodies values (1000, printf('%.*c', 9000, ' ') || 'Erika'); delete from bodies where id = 1000;
      update totals set state = replace(state, '"ids":{', '"ids":{"erasures":1,')`,
    );
    assert.doesNotMatch(await stored(world), /Erika/);
    assert.deepEqual((await world.red.get('erasures')).files.copies, []);
    await world.audit();
  });
});
