// History's calls on a clockwork, so that a test sets the time and ends each attempt itself.
const { strFromU8, unzipSync } = require('fflate');
const { SaxesParser } = require('saxes');
const { perform } = require('../../../dist/lib/api/perform');
const { endpointsAt } = require('../../../dist/lib/api/table');
const { RouteCache } = require('../../../dist/lib/api/views/route-cache');

/** Returns `(path, query, language) => answer`, for a caller who may read only History. */
function historyOn(works) {
  const engine = { stoppedFlows: () => undefined, ...works };
  const services = { engine, api: { routes: new RouteCache() }, passingOn: new Set() };
  const caller = { user: 'clerk', login: true, permissions: ['dispatch.history.read'], teams: [] };
  return (path, query = {}, language = 'en-US') => {
    const [{ endpoint, id }] = endpointsAt(path.split('/'));
    return perform(endpoint, id, query, { services, caller, language });
  };
}

function rowsOf(xml) {
  const rows = [];
  let cell;
  const parser = new SaxesParser();
  parser.on('opentag', ({ name, attributes }) => {
    if (name === 'row') rows.push([]);
    if (name === 'c') cell = { column: attributes.r.charCodeAt(0) - 65, isText: attributes.t === 'inlineStr' };
    if (name === 'f') throw new Error('A cell has a formula');
  });
  parser.on('closetag', ({ name }) => name === 'c' && (cell = undefined));
  parser.on('text', (text) => cell && (rows.at(-1)[cell.column] = cell.isText ? text : Number(text)));
  parser.write(xml).close();
  return rows;
}

/** Returns each sheet's rows by its name. A text cell is a string, and any other a number. */
async function readWorkbook(content) {
  const files = unzipSync(Buffer.isBuffer(content) ? content : Buffer.concat(await Array.fromAsync(content)));
  for (const file of Object.values(files)) new SaxesParser().write(strFromU8(file)).close();
  const sheets = strFromU8(files['xl/workbook.xml']).matchAll(/<sheet name="(.*?)" sheetId="(\d+)"/g);
  return Object.fromEntries(
    [...sheets].map(([, name, id]) => [name, rowsOf(strFromU8(files[`xl/worksheets/sheet${id}.xml`]))]),
  );
}

/** What a spreadsheet shows for the number of a date. */
const shownTime = (days) => new Date(Math.round((days - 25_569) * 86_400_000)).toISOString().slice(0, 19);

module.exports = { historyOn, readWorkbook, shownTime };
