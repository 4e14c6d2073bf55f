// A whole store as SQL text. Loading one needs only the database's client.
const { execFileSync } = require('node:child_process');
const path = require('node:path');
const { DatabaseSync } = require('node:sqlite');
const { query } = require('../support/store/postgres');

/** The name of the schema in a PostgreSQL dump. No other text in a dump contains it. */
const DUMPED_SCHEMA = 'released_store';

function withFile(location, work) {
  const file = new DatabaseSync(location);
  try {
    return work(file);
  } finally {
    file.close();
  }
}

function dumpSqlite(location) {
  return withFile(location, (file) => {
    const all = (text) => file.prepare(text).all();
    const statements = [`pragma auto_vacuum = ${all('pragma auto_vacuum')[0].auto_vacuum}`, 'begin'];
    const kinds = new Map(all('pragma table_list').map(({ name, type }) => [name, type]));
    // FTS5 makes its own tables, and the triggers fill them, so the rows come last.
    const parts = all('select * from sqlite_schema where sql is not null').filter(
      ({ name }) => kinds.get(name) !== 'shadow',
    );
    statements.push(...parts.map(({ sql }) => sql));
    for (const { name } of parts.filter((part) => kinds.get(part.name) === 'virtual')) {
      const settings = all(`select k, v from "${name}_config" where k <> 'version'`);
      statements.push(...settings.map(({ k, v }) => `insert into "${name}" ("${name}", rank) values ('${k}', ${v})`));
    }
    for (const { name } of parts.filter((part) => kinds.get(part.name) === 'table')) {
      const values = all(`pragma table_info("${name}")`).map((column) => `quote("${column.name}")`);
      const rows = all(`select concat_ws(', ', ${values.join()}) as row from "${name}"`);
      statements.push(...rows.map(({ row }) => `insert into "${name}" values (${row})`));
    }
    return `${[...statements, 'commit'].join(';\n')};\n`;
  });
}

function dumpPostgres({ programs, url }) {
  const options = ['--schema', DUMPED_SCHEMA, '--inserts', '--no-owner', '--no-privileges'];
  const text = execFileSync(path.join(programs, 'pg_dump'), [...options, url], { encoding: 'utf8' });
  // Leaves out comments, blank lines and the commands that only psql knows.
  return text.replace(/^(--.*|\\(un)?restrict .*)?\n/gm, '');
}

/** Fills an empty store from `onEachDatabase`. */
async function loadDump({ kind, location, schema }, text) {
  if (kind === 'SQLite') withFile(location, (file) => file.exec(text));
  else await query(location, text.replaceAll(DUMPED_SCHEMA, schema));
}

module.exports = { DUMPED_SCHEMA, dumpPostgres, dumpSqlite, loadDump };
