// How targets write a secret, and what a store holds of one.
const { driverFor } = require('../../dist/lib/store/drivers');

const ENTITIES = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', "'": '&apos;' };
const hex = (char) => char.charCodeAt(0).toString(16).padStart(4, '0');

const ESCAPES = {
  xml: (text) => text.replace(/[&<>"']/g, (char) => ENTITIES[char]),
  numericXml: (text) => text.replace(/[^\w ]/gu, (char) => `&#${char.codePointAt(0)};`),
  json: (text) => JSON.stringify(text).slice(1, -1).replaceAll('/', '\\/'),
  asciiJson: (text) => text.replace(/[^\w ]/g, (char) => `\\u${hex(char)}`),
  url: encodeURIComponent,
  form: (text) => new URLSearchParams({ a: text }).toString().slice(2),
};

/** Every row of these tables, as text. A record keeps its secrets, so `bodies` is left out unless it is asked for. */
async function storedText(location, tables = ['cases', 'attempts', 'operations', 'routes', 'runs', 'deliveries']) {
  const database = await driverFor(location).open(location, 'reader');
  try {
    const rows = [];
    for (const table of tables) rows.push(await database.sql.selectFrom(table).selectAll().execute());
    return JSON.stringify(rows);
  } finally {
    await database.close();
  }
}

module.exports = { ESCAPES, storedText };
