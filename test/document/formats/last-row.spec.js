const assert = require('node:assert/strict');
const { readDocument } = require('../../../dist/lib/document/document');
const { readingOf } = require('../../../dist/lib/intake/reading');

const read = (last, settings = {}) =>
  readDocument(
    `id;customer;total\n7201;C-100;10.00\n7202;C-100;10.00\n${last}\n`,
    'text/csv',
    'csv',
    readingOf(settings, 2 ** 20, () => []),
  ).value;
const refusedFor = (code) => (error) => JSON.stringify(error.problem).includes(`"${code}"`);

describe('A file’s last row', () => {
  for (const last of ['A7203;Meier;7.00', 'EILT;Meier;7.00', 'SO-7403;;7.00']) {
    it(`is not skipped if it is ${last}`, () => {
      assert.throws(() => read(last, { skipRows: '-1' }), refusedFor('csv-skips-record'));
    });
  }

  for (const last of ['Summe;;20.01', 'Total;;99.00', 'Total;all;99.00']) {
    it(`is no record if it is ${last}, whose sum is off`, () => {
      assert.throws(() => read(last), refusedFor('csv-total-row'));
      assert.equal(read(last, { skipRows: '-1' }).length, 2);
    });
  }
});
