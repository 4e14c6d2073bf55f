// A store whose causes are as earlier versions wrote them.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { DatabaseSync } = require('node:sqlite');
const { driverFor } = require('../../dist/lib/store/drivers');
const { maskStoredCauses } = require('../../dist/lib/store/migrations/004-masked-causes');
const { NodeRed } = require('../support/node-red/node-red');
const { onEachDatabase } = require('../support/store/databases');
const { query } = require('../support/store/postgres');
const { loadDump } = require('../upgrade/dumps');
const { storedText } = require('./secrets');

const M = '********';
const said = (text) => ({ code: 'target-said', class: 'target', params: { text } });
const literal = (value) => `'${JSON.stringify(value)}'`;

onEachDatabase('The migration that masks stored causes', (store) => {
  async function run(statements) {
    if (store.kind !== 'SQLite') return query(store.location, statements.join(';'));
    const file = new DatabaseSync(store.location);
    file.exec(statements.join(';'));
    return file.close();
  }
  const inStore = (table) => (store.kind === 'SQLite' ? table : `${store.schema}.${table}`);
  const setRecord = (operation, payload) =>
    `update ${inStore('bodies')} set record = ${literal({ payload, headers: {}, properties: {} })}
     where id = (select body from ${inStore('operations')} where id = ${operation})`;
  const addAttempt = (operation, number, detail) =>
    `insert into ${inStore('attempts')} values (${operation}, ${number}, 0, 0, 'retry', null, ${literal(detail)}, null)`;

  beforeEach(() => {
    const dump = path.join(__dirname, '../upgrade/6317295', `${store.kind.toLowerCase()}.sql`);
    return loadDump(store, fs.readFileSync(dump, 'utf8'));
  });

  it('masks cases, attempts, reasons, outages and runs, and leaves records alone', async () => {
    const problem = said('Nobody has Zq7x&amp;1');
    const reply = { status: 503, text: 'Nobody has Zq7x\\u00261' };
    const condition = { field: 'header:x-api-key', op: 'eq', value: 'Zq7x-right' };
    const nearMiss = { rule: 'r', condition, found: [{ type: 'text', value: 'Zq7x-wrong' }] };
    const reason = 'Not with Zq7x&1';
    const outage = { since: Date.now(), probeAt: Date.now(), problem };
    await run([
      setRecord(4, { password: 'Zq7x&1' }),
      `update ${inStore('cases')} set operation = 4, detail = ${literal({ problem, reply, nearMiss, trail: [] })} where id = 1`,
      // More than one page of them.
      ...Array.from({ length: 450 }, (_, n) =>
        addAttempt(4, n + 2, { problem, reply, reason, late: { at: 0, reply } }),
      ),
      `update ${inStore('operations')} set reason = '${reason}' where id = 4`,
      `update ${inStore('routes')} set state = replace(state, '"outage":null', '"outage":${JSON.stringify(outage)}') where id = 'shop-orders'`,
      `update ${inStore('runs')} set state = replace(state, '"pages":', '"problem":${JSON.stringify(said('No Bearer Zq7x-1234'))},"pages":')`,
    ]);
    const red = await NodeRed.start({
      settings: { dispatch: { retentionDays: 365_000 } },
      env: { DISPATCH_DATABASE: store.location },
      flows: JSON.parse(fs.readFileSync(path.join(__dirname, '../upgrade/6317295/flows.json'), 'utf8')).filter(
        ({ type }) => ['tab', 'dispatch-clarification'].includes(type),
      ),
    });
    store.cleanUps.push(() => red.stop());

    const shown = await red.get('cases/1');
    assert.deepEqual([shown.cause, shown.reply.text], [`It said: Nobody has ${M}`, `Nobody has ${M}`]);
    assert.equal((await red.get('operations/4')).reason, `Not with ${M}`);
    const { items } = await red.get('routes');
    assert.equal(items.find(({ id }) => id === 'shop-orders').outage.cause, shown.cause);
    assert.equal((await red.get('runs/1')).error.message, `It said: No Bearer ${M}`);
    assert.doesNotMatch(await storedText(store.location), /Zq7x/);
    assert.match(await storedText(store.location, ['bodies']), /Zq7x&1/);
    if (store.kind !== 'SQLite') return;
    await red.kill('SIGINT');
    assert.ok(!fs.readFileSync(store.location).includes('Zq7x-wrong'), 'the old text is left in the file');
  });

  it('loads only the records that a text may quote, and large ones one at a time', async () => {
    const large = { filler: 'x'.repeat(3 * 2 ** 20) };
    const timeout = { problem: { code: 'timeout', class: 'target', params: { seconds: 1 } } };
    const database = await driverFor(store.location).open(store.location, 'writer');
    store.cleanUps.push(() => database.close());
    const loads = [];
    const spy = {
      transformQuery: ({ node }) => node,
      async transformResult({ result }) {
        if (result.rows[0]?.record) loads.push(result.rows.map(({ id }) => id));
        return result;
      },
    };
    await database.write(async (tx) => {
      const [first, second, third] = await tx
        .selectFrom('operations')
        .select(['id', 'body'])
        .where('run', '=', 1)
        .limit(3)
        .execute();
      for (const table of ['cases', 'attempts']) await tx.deleteFrom(table).execute();
      for (const [{ id, body }, detail] of [
        [first, { problem: said('Unknown') }],
        [second, timeout],
        [third, { reason: 'Unknown' }],
      ]) {
        const record = JSON.stringify({ payload: large, headers: {}, properties: {} });
        await tx.updateTable('bodies').set({ record }).where('id', '=', body).execute();
        const attempt = { operation: id, number: 1, startedAt: 0, endedAt: 0, outcome: 'retry' };
        await tx
          .insertInto('attempts')
          .values({ ...attempt, detail: JSON.stringify(detail) })
          .execute();
      }
      await maskStoredCauses(tx.withPlugin(spy), database.dialect);
      assert.deepEqual(loads.flat().sort(), [first.body, third.body].sort());
      assert.equal(loads.length, 2);
    });
  });
});
