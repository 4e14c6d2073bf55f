// Engines on a PostgreSQL whose connections break, hang or are held by a frozen process.
const assert = require('node:assert/strict');
const { Client } = require('pg');
const { beginLocked } = require('../../../dist/lib/store/postgres/write-lock');
const { relayTo } = require('../../support/servers/relay');
const { onDatabase } = require('../../support/store/databases');
const { COMPLETED, addRoute, openEngine, operationOf } = require('../../support/store/engine');
const { until } = require('../../support/wait');

const STAY_OPEN = () => undefined;

onDatabase('PostgreSQL', 'Faults between an engine and its database', (store) => {
  const attemptLog = () => store.query('select number::int, outcome from attempts order by operation, number');

  async function engineBehindRelay() {
    const relay = await relayTo(store.location);
    const engine = openEngine({ ...store, location: relay.url });
    store.cleanUps.push(() => relay.close());
    return { relay, engine };
  }

  it('a hung connection becomes a refusal, and attempts that outlast the outage are not taken for crashes', async () => {
    const [first, second] = [await engineBehindRelay(), await engineBehindRelay()];
    const route = addRoute(first.engine, {}, STAY_OPEN);
    await Promise.all([route.send({}), second.engine.flush()]);
    await until(() => route.attempts.length === 1);

    first.relay.silent = second.relay.silent = true;
    await assert.rejects(route.send({}), { code: 'store-away' });
    await until(() => second.engine.health);
    // The other instance is back first, and finds a heartbeat that is older than the takeover time.
    second.relay.silent = false;
    await until(() => !second.engine.health);
    first.relay.silent = false;
    first.relay.reset();
    await until(() => !first.engine.health);

    route.attempts[0].end(COMPLETED);
    await route.reaches({ completed: 1, queued: 0 });
    assert.deepEqual(await attemptLog(), [{ number: 1, outcome: 'completed' }]);
  });

  it('an attempt is recovered if its instance never heard that the claim was committed', async () => {
    const { relay, engine } = await engineBehindRelay();
    const route = addRoute(engine);
    await engine.flush();
    let claimed = false;
    relay.onRequest = (bytes) => {
      claimed ||= bytes.includes('insert into "operations"');
      if (!claimed || !bytes.includes('commit\0')) return undefined;
      relay.onRequest = () => undefined;
      return 'cut';
    };
    await assert.rejects(route.send({}), { code: 'store-away' });
    await route.reaches({ completed: 1 });
    assert.deepEqual(await attemptLog(), [
      { number: 1, outcome: 'unknown' },
      { number: 2, outcome: 'completed' },
    ]);
  });

  it('an instance that has lost an attempt neither settles it nor keeps its successor alive', async () => {
    const { relay, engine: lost } = await engineBehindRelay();
    const first = addRoute(lost, {}, STAY_OPEN);
    const { operation } = await first.send({});
    await until(() => first.attempts.length === 1);
    first.remove();
    relay.onRequest = () => 'cut';

    const heir = openEngine(store);
    const second = addRoute(heir, {}, STAY_OPEN);
    await until(() => second.attempts.length === 1);
    relay.onRequest = () => undefined;
    await until(() => !lost.health);
    await heir.close();
    await until(async () => (await operationOf(lost, operation)).status === 'retrying');

    first.attempts[0].end(COMPLETED);
    await lost.flush();
    assert.equal((await operationOf(lost, operation)).status, 'retrying');
  });

  for (const [where, freeze, scope] of [
    ['between two statements', () => undefined],
    ['with only its route locked', () => undefined, { locks: ['route'], operations: 1 }],
    ['in the middle of an answer', (client) => client.query(`select repeat('x', 50000000)`).catch(() => undefined)],
  ]) {
    it(`a holder of the write lock that is frozen ${where} is evicted before anyone is refused`, async () => {
      const route = addRoute(openEngine(store));
      await route.send({});
      const frozen = new Client(store.location).on('error', () => undefined);
      await frozen.connect();
      store.cleanUps.push(() => frozen.connection.stream.destroy());
      await beginLocked(
        { begin: (text) => frozen.query(`begin; set local search_path = ${store.schema}; ${text}`) },
        { schema: store.schema, migrated: true },
        scope,
        async () => undefined,
      );
      frozen.connection.stream.pause();
      void freeze(frozen);
      assert.equal((await route.send({})).status, 'accepted');
    });
  }
});
