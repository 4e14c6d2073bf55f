// Pins what the migrations store. Migrations 4 and 16 call today's masking, so a change to that may change them.
// The texts are in pinned.json. Never change one to show more than before, or to hide what is no secret.
const assert = require('node:assert/strict');
const { hash } = require('node:crypto');
const fs = require('node:fs');
const path = require('node:path');
const { DatabaseSync } = require('node:sqlite');
const { ROWS_PER_STATEMENT } = require('../../dist/lib/store/bulk');
const { MIGRATIONS } = require('../../dist/lib/store/migrations/migrate');
const { connect } = require('../../dist/lib/store/sqlite/connection');
const { ESCAPES } = require('../masking/secrets');
const pinned = require('./pinned.json');

const SQLITE = { name: 'sqlite', idType: 'integer', clustered: 'without rowid', rowsPerStatement: ROWS_PER_STATEMENT };
const SECRET = 'Zq7x&1/ü';
const base64 = (text, charset) => Buffer.from(text, charset).toString('base64');
const bytes = (text, charset) => ({ $dispatch: 'buffer', value: base64(text, charset) });
const quoting = (record, quote = SECRET) => [{ payload: {}, headers: {}, properties: {}, ...record }, `Not ${quote}!`];
const naming = (text) => [{ payload: {}, headers: {}, properties: {} }, text];
const login = { payload: { user: 'ada', password: SECRET } };

/** A record, and what a target has said about it. */
const SAMPLES = {
  'a field': quoting(login),
  ...Object.fromEntries(Object.entries(ESCAPES).map(([name, escape]) => [name, quoting(login, escape(SECRET))])),
  base64: quoting(login, base64(SECRET)),
  'no secret': quoting(login, 'ada'),
  'a short secret': quoting({ payload: { pwd: 'ab' } }, 'ab'),
  'a number': quoting({ payload: { secret: 77441199 } }, '77441199'),
  'a count of tokens': quoting({ payload: { total_tokens: 123456 } }, '123456'),
  'a pair': quoting({ payload: [{ name: 'apiKey', value: SECRET }] }),
  'a map': quoting({ payload: { $dispatch: 'map', value: [['token', SECRET]] } }),
  'JSON text': quoting({ payload: JSON.stringify(login) }),
  'broken JSON': quoting({ payload: `{"password": "${SECRET}", ` }),
  XML: quoting({ payload: `<a><Password>${ESCAPES.xml(SECRET)}</Password></a>` }),
  CSV: quoting({ payload: `user;password\nada;${SECRET}` }),
  'UTF-8 bytes': quoting({ payload: bytes(JSON.stringify(login)) }),
  'Latin-1 bytes': quoting({ payload: bytes(`Password: ${SECRET}`, 'latin1') }),
  'UTF-16 bytes': quoting({ payload: bytes(`\ufeff${JSON.stringify(login)}`, 'utf16le') }),
  'a header': quoting({ headers: { authorization: `Basic ${base64(`ada:${SECRET}`)}` } }),
  'a cookie': quoting({ headers: { cookie: 'theme=dark; sid=Zq7x-cookie' } }, 'Zq7x-cookie'),
  'a property': quoting({ properties: { accessToken: SECRET } }),
  'a query': quoting({ request: { query: { key: SECRET } } }),
  'a named field': naming('{"user": "ada", "client_secret": "Zq7x-1"}'),
  'a named element': naming('<User>ada</User><wsse:Password Type="text">Zq7x-1</wsse:Password>'),
  'an escaped element': naming('&lt;Token&gt;Zq7x-1&lt;/Token&gt;'),
  'a named line': naming('User: ada\nPassword: Zq7x 1\nHost: erp'),
  'a URL': naming('GET https://ada:Zq7x-1@erp.example/orders?page=2&api_key=Zq7x-2'),
  'a bearer token': naming('Bearer Zq7x-12345 has expired'),
  'a web token': naming('Refused eyJZq7x12345.e30.abc'),
  'a fresh token': naming('{"access_token": "Zq7x-12345", "message": "Use Zq7x-12345"}'),
};
const KEYS = ['Order 7', 'so-8', 'a / b', 'Größe', 'e\u0301 \u2013 \ufb01\u200b', '\uff21\u2019s', 'Long '.repeat(30)];

describe('The migrations', () => {
  let file;
  const all = (text, ...values) => file.prepare(text).all(...values);

  async function migrate(from, to) {
    for (const migration of MIGRATIONS.slice(from, to)) await migration(connect(file), SQLITE);
  }

  function open(release) {
    file = new DatabaseSync(':memory:');
    file.exec(fs.readFileSync(path.join(__dirname, release, 'sqlite.sql'), 'utf8'));
  }

  function digests() {
    const tables = all(`select name from sqlite_schema where type = 'table' order by name`).map(({ name }) => name);
    const digestOf = (table) => hash('sha256', JSON.stringify(all(`select * from "${table}"`))).slice(0, 12);
    return Object.fromEntries(tables.map((table) => [table, digestOf(table)]));
  }

  /** Gives each sample an operation, a case and an attempt. Returns the function that reads what became of its text. */
  function plantSamples() {
    const copy = (table, changes) => {
      const row = { ...all(`select * from ${table} limit 1`)[0], ...changes };
      all(`insert into ${table} values (${Object.keys(row).fill('?').join()})`, ...Object.values(row));
    };
    for (const [index, [record, text]] of Object.values(SAMPLES).entries()) {
      const id = 1000 + index;
      const cause = {
        problem: { code: 'target-said', class: 'target', params: { text } },
        reply: { status: 400, text },
      };
      copy('bodies', { id, record: JSON.stringify(record) });
      copy('operations', { id, body: id, key: KEYS[index] ?? null });
      copy('cases', { id, operation: id, detail: JSON.stringify({ ...cause, trail: [] }) });
      copy('attempts', { operation: id, detail: JSON.stringify(cause) });
    }
    const detailIn = (table, id) => JSON.parse(all(`select detail from ${table} where operation = ?`, id)[0].detail);
    const textsIn = ({ problem, reply }) => [problem.params.text, reply.text];
    const textsOf = (id) => ['cases', 'attempts'].flatMap((table) => textsIn(detailIn(table, id)));
    return () => Object.fromEntries(Object.keys(SAMPLES).map((name, at) => [name, [...new Set(textsOf(1000 + at))]]));
  }

  afterEach(() => file.close());

  it('mask the causes in a store of format 1 as pinned, and later ones mask only a token that was left', async () => {
    open('6317295');
    const texts = plantSamples();
    await migrate(1, 4);
    assert.deepEqual(texts(), pinned.masked);
    await migrate(4);
    const token = pinned.masked['a fresh token'].filter((text) => !text.includes('Zq7x'));
    assert.deepEqual(texts(), { ...pinned.masked, 'a fresh token': token });
  });

  it('make the pinned tables of format 11 of a store of format 1', async () => {
    open('6317295');
    plantSamples();
    await migrate(1, 11);
    assert.deepEqual(digests(), pinned.format11);
  });

  it('make the pinned tables of format 16 of a store of format 11', async () => {
    open('d1f684d');
    plantSamples();
    await migrate(11, 16);
    assert.deepEqual(digests(), pinned.format16);
  });
});
