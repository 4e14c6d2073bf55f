const assert = require('node:assert/strict');
const { reprocessCase } = require('../../dist/lib/cases/actions');
const { noCounts } = require('../../dist/lib/model/work/operations');
const { openClockwork } = require('../support/store/clockwork');
const { onEachDatabase } = require('../support/store/databases');
const { COMPLETED, REFUSED } = require('../support/store/engine');
const { historyOn, readWorkbook } = require('../support/store/history');

const DAY = 86_400_000;

onEachDatabase('Totals, list and export', (store) => {
  let works, ask;
  beforeEach(async () => (ask = historyOn((works = await openClockwork(store)))));

  /** Returns the number on which they agree. */
  async function agreed(filter) {
    const query = { view: 'records', ...filter };
    const [listed, charted] = [noCounts(), noCounts()];
    const { items } = await ask('operations', query);
    for (const { status } of items) listed[status] += 1;
    for (const { counts } of (await ask('operations/chart', query)).buckets) {
      for (const status in counts) charted[status] += counts[status];
    }
    assert.deepEqual(charted, listed, JSON.stringify(filter));
    const { History: sheet } = await readWorkbook(await ask('operations.xlsx', query));
    assert.equal(sheet.length - 1, items.length);
    return items.length;
  }

  it('agree for every period, also one that starts or ends inside a minute', async () => {
    const routes = [await works.addRoute({ id: 'a' }), await works.addRoute({ id: 'b' })];
    const start = Math.ceil(works.now / DAY) * DAY;
    const offsets = [0, 20_000, 59_999, 60_000, 90_000, 150_000];
    for (const [index, offset] of offsets.entries()) {
      works.pass(start + offset - works.now);
      const { operation } = await routes[index % 2].send({});
      await works.end(operation, index % 3 ? COMPLETED : REFUSED);
    }
    await reprocessCase(works, 1);
    const times = [0, 1, 20_000, 59_999, 60_000, 150_000].map((offset) => new Date(start + offset).toISOString());
    for (const [index, from] of times.entries()) {
      for (const to of times.slice(index)) await agreed({ from, to });
      for (const filter of [{ route: 'a' }, { status: 'completed,clarification' }, { view: 'operations' }]) {
        await agreed({ from, ...filter });
      }
    }
    assert.equal(await agreed({ from: times[2], to: times[4] }), 3);
    assert.equal(await agreed({ to: times[3] }), 2);
  });

  it('cover all of History for any time, from last week to ahead of the clock', async () => {
    assert.equal(await agreed({}), 0);
    works.now = Date.now() - 7 * DAY;
    const route = await works.addRoute();
    await route.send({});
    works.pass(7 * DAY + 3_600_000);
    await route.send({});
    assert.equal(await agreed({}), 2);
    assert.equal(await agreed({ from: new Date(Date.now() - DAY).toISOString() }), 1);
  });
});
