const assert = require('node:assert/strict');
const { streamWorkbook } = require('../../dist/lib/api/workbook/stream');
const { wallClock } = require('../../dist/lib/api/workbook/wall-clock');
const { catalogues } = require('../../dist/lib/locales/catalogues');
const { STATUSES } = require('../../dist/lib/model/work/operations');
const { openClockwork } = require('../support/store/clockwork');
const { onEachDatabase } = require('../support/store/databases');
const { REFUSED } = require('../support/store/engine');
const { historyOn, readWorkbook, shownTime } = require('../support/store/history');

onEachDatabase('The export as a workbook', (store) => {
  it('has the screen’s words, local times as dates, and keys as text', async () => {
    const works = await openClockwork(store);
    const ask = historyOn(works);
    const route = await works.addRoute({ key: 'id', name: 'Aufträge <&>', concurrency: 10 });
    const keys = ['0004711', '4711E5', '12-03', '=1+1', '@SUM(A1)', '12345678901234567890'];
    for (const id of keys) await works.end((await route.send({ id })).operation, REFUSED);

    const { Verlauf } = await readWorkbook(await ask('operations.xlsx', { timeZone: 'Europe/Berlin' }, 'de'));
    const [heading, ...rows] = Verlauf;
    assert.deepEqual(heading, ['Fachschlüssel', 'Datensatz-Nr.', 'Status', 'Route', 'Details', 'Eingang']);
    assert.deepEqual(rows.map(([key]) => key).reverse(), keys);
    const [, id, status, routeName, details, arrived] = rows[0];
    assert.deepEqual(
      [id, status, routeName, shownTime(arrived)],
      [6, 'In Klärung', 'Aufträge <&>', '2030-01-01T01:00:00'],
    );
    assert.match(details, /^Das Zielsystem .*422/);
    await assert.rejects(ask('operations.xlsx', { timeZone: 'Europe/Nowhere' }), { code: 'bad-time-zone' });
  });

  it('has a column for each search field, as has the CSV', async () => {
    const works = await openClockwork(store);
    const ask = historyOn(works);
    const route = await works.addRoute({ key: 'id', searchFields: [{ name: 'Customer no.', field: 'customer' }] });
    await route.send({ id: 'A', customer: '007' });
    const { History } = await readWorkbook(await ask('operations.xlsx', { search: '007' }));
    assert.deepEqual(
      History.map((cells) => cells.slice(0, 2)),
      [
        ['Business key', 'Customer no.'],
        ['A', '007'],
      ],
    );
    assert.match((await Array.fromAsync(await ask('operations.csv'))).join(''), /,fields.Customer no.\r\n.*,007\r\n$/);
  });
});

describe('A workbook', () => {
  const layout = { name: 'Rows', timeFormat: 'yyyy', columns: [{ title: 'Value', width: 10 }] };

  it('goes on in further sheets when one is full, and reads a page only when it is asked for more', async () => {
    let read = 0;
    async function* pages() {
      while (read < 3) yield [[++read], [-read]];
    }
    const chunks = streamWorkbook(layout, pages(), 4);
    const first = await chunks.next();
    assert.equal(read, 1);
    assert.deepEqual(await readWorkbook([first.value, ...(await Array.fromAsync(chunks))]), {
      Rows: [['Value'], [1], [-1], [2]],
      'Rows 2': [['Value'], [-2], [3], [-3]],
    });
  });

  it('escapes what XML cannot hold, and cuts text that a cell cannot', async () => {
    const texts = ['a\u0001\uFFFFb', '_x0041_', '\uD83D', 'x'.repeat(40_000)];
    const { Rows } = await readWorkbook(streamWorkbook(layout, [texts.map((text) => [text])]));
    assert.deepEqual(Rows.flat(), ['Value', 'a_x0001__xFFFF_b', '_x005F_x0041_', '\uFFFD', 'x'.repeat(32_767)]);
  });

  it('follows summer time, and zones that are half an hour off', () => {
    const shown = (clock, time) => new Date(clock(Date.parse(time))).toISOString().slice(11, 19);
    const berlin = wallClock('Europe/Berlin');
    assert.equal(shown(berlin, '2026-03-29T00:59:59.900Z'), '01:59:59');
    assert.equal(shown(berlin, '2026-03-29T01:00:00Z'), '03:00:00');
    assert.equal(shown(wallClock('America/St_Johns'), '2026-01-01T12:00:00Z'), '08:30:00');
  });

  for (const [language, sheet] of Object.entries(catalogues)) {
    it(`has the same words as the screen, in ${language}`, () => {
      const [common, history] = ['common', 'history'].map((name) =>
        require(`../../lib/ui/words/${language}/${name}.json`),
      );
      const screen = { ...common, ...history };
      const phrases = {
        name: 'view.history',
        key: 'key',
        status: 'status',
        route: 'route',
        details: 'remark',
        arrived: 'operation.arrived',
        'next-attempt': 'operation.nextAttempt',
        ...Object.fromEntries(STATUSES.map((status) => [status, `state.${status}`])),
      };
      for (const [word, phrase] of Object.entries(phrases)) assert.equal(sheet[`sheet-${word}`], screen[phrase]);
    });
  }
});
