// A commit reads ahead in the round trip that begins it, and writes in the one that ends it.
const assert = require('node:assert/strict');
const { setTimeout: sleep } = require('node:timers/promises');
const { CompiledQuery } = require('kysely');
const { driverFor } = require('../../../dist/lib/store/drivers');
const { UnitOfWork } = require('../../../dist/lib/store/unit-of-work/unit-of-work');
const { onDatabase } = require('../../support/store/databases');

onDatabase('PostgreSQL', 'A commit in two round trips', (store) => {
  async function open() {
    const database = await driverFor(store.location).open(store.location, 'writer');
    store.cleanUps.push(() => database.close());
    return database;
  }
  const insert = (id, record) => CompiledQuery.raw('insert into bodies (id, record) values ($1, $2)', [id, record]);
  const records = async ({ sql }) =>
    (await sql.selectFrom('bodies').select('record').execute()).map(({ record }) => record);
  const expected = () => ({ rows: { bodies: [1] } });

  const unencodable = {
    toPostgres() {
      throw new Error('No room');
    },
  };
  for (const [whom, bad, cause] of [
    ['server', insert(1, 'again'), /duplicate key/],
    ['client', insert(2, unencodable), /No room/],
  ]) {
    it(`stores nothing if the ${whom} refuses one of its last statements`, async () => {
      const database = await open();
      const failing = database.write(async (_tx, _now, send) => send([insert(1, 'first'), bad, insert(3, 'last')]));
      await assert.rejects(failing, cause);
      assert.deepEqual(await records(database), []);
      await database.write(async (_tx, _now, send) => send([insert(1, 'next')]));
      assert.deepEqual(await records(database), ['next']);
    });
  }

  for (const [when, held] of [
    ['', 100],
    [', also after a first wait for the lock has timed out', 1300],
  ]) {
    it(`reads ahead what the lock’s previous holder has written${when}`, async () => {
      const [one, other] = [await open(), await open()];
      let reading;
      await UnitOfWork.write(one, async ({ bodies }) => {
        bodies.put({ id: 1, record: 'new' });
        reading = UnitOfWork.write(other, ({ bodies: seen }) => seen.find(1), expected);
        await sleep(held);
      });
      assert.equal((await reading).record, 'new');
    });
  }

  it('does not use a row that it has read ahead after a statement of its own', async () => {
    const database = await open();
    await database.write((tx) => tx.executeQuery(insert(1, 'old')));
    const work = async (db) => {
      await db.tx.updateTable('bodies').set({ record: 'changed' }).execute();
      return db.bodies.find(1);
    };
    assert.equal((await UnitOfWork.write(database, work, expected)).record, 'changed');
  });
});
