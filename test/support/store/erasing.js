// What tests of erasure ask of a company.
const assert = require('node:assert/strict');
const { sql } = require('kysely');
const { until } = require('../wait');
const { audit, inStore } = require('./audit');

/** Resolves once the API says that nothing erased can be read in the files. */
const scrubbed = (red) => until(async () => !(await red.get('erasures')).files.scrubbing, 'the files to be scrubbed');

/** Every row of every table, as text. */
const rowsOf = (location) =>
  inStore(location, async (tx) => {
    const { rows } = await sql`select tablename from pg_tables where schemaname = current_schema()`.execute(tx);
    const tables = [];
    for (const { tablename } of rows) tables.push(await tx.selectFrom(tablename).selectAll().execute());
    return JSON.stringify(tables);
  });

const erasing = (company) => ({
  erase: async (search, more, user = 'admin') => (await company.as(user, 'POST', 'erase', { search, ...more })).body,
  caseWith: (key) => until(async () => (await company.red.get(`cases?status=open&key=${key}`)).items[0]),
  async call(method, path, body = {}) {
    const answer = await company.as('admin', method, path, body);
    assert.ok(answer.status < 300, JSON.stringify(answer.body));
    return answer.body;
  },
  /** The rows or, on SQLite, the files themselves. */
  async stored() {
    if (company.kind !== 'SQLite') return rowsOf(company.location);
    await scrubbed(company.red);
    return Buffer.from(company.bytes(), 'latin1').toString();
  },
  idle: () =>
    until(async () => {
      const [{ waiting, listeners = [] }] = (await audit(company.location)).totals;
      return waiting === 0 && listeners.every(({ pending }) => pending === 0);
    }),
});

module.exports = { erasing, rowsOf, scrubbed };
