// The scrub on tables of the test's own, whose rows are shuffled between pages far more than records are.
const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { DatabaseSync } = require('node:sqlite');
const { setTimeout: sleep } = require('node:timers/promises');
const { sql } = require('kysely');
const { sqlite } = require('../../../dist/lib/store/sqlite/driver');
const { readBtreePage } = require('../../../dist/lib/store/sqlite/scrub/btree');
const { scratchFolder } = require('../../support/node-red/node-red');
const { until } = require('../../support/wait');

const TABLES = `create table plain (id integer primary key, name text, note text); create index by_name on plain (name);
  create table clustered (name text primary key, id integer) without rowid`;

/** This process must not open the files: closing them would drop the locks of its connections. */
const inOtherProcess = (script, ...args) =>
  execFileSync(process.execPath, ['--no-warnings', '-p', script, ...args], { encoding: 'utf8' }).trim();

describe('The scrub of a SQLite store', () => {
  let folder, location, database, due, seed;
  /** The rows that should be there, by id. */
  let rows, removed;
  beforeEach(() => {
    folder = scratchFolder();
    location = path.join(folder, 'store');
    [rows, removed, due, seed] = [new Map(), new Set(), 0, 1];
  });
  afterEach(async () => {
    await database?.close();
    fs.rmSync(folder, { recursive: true });
  });

  const below = (limit) => (seed = (seed * 48_271) % 2_147_483_647) % limit;
  const filled = (id, length) => `<${id}>`.repeat(Math.ceil(length / `<${id}>`.length));

  /** The statements that add and remove rows at random. Some rows, and some keys, need overflow pages. */
  function churn(adding, removing) {
    const statements = [];
    for (let n = 0; n < adding; n++) {
      const id = 1e9 + below(2 ** 30);
      if (rows.has(id) || removed.has(id)) continue;
      const name = below(1000) + filled(id, 1 + below(below(20) ? 60 : 3000));
      const note = filled(id, below(below(20) ? 400 : 15_000));
      rows.set(id, { id, name, note });
      statements.push(
        `insert into plain values (${id}, '${name}', '${note}')`,
        `insert into clustered values ('${name}', ${id})`,
      );
    }
    for (const ids = [...rows.keys()]; removing > 0; removing--) {
      const [id] = ids.splice(below(ids.length), 1);
      statements.push(
        `delete from plain where id = ${id}`,
        `delete from clustered where name = '${rows.get(id).name}'`,
      );
      rows.delete(id);
      removed.add(id);
    }
    return statements;
  }
  const write = (statements) =>
    database.write(async (tx) => {
      for (const statement of statements) await sql.raw(statement).execute(tx);
    });

  /** `pragmas` say how an earlier program has written the file. */
  async function open(pragmas = 'pragma auto_vacuum = incremental; pragma secure_delete = on', size = 6000) {
    const file = new DatabaseSync(location);
    file.exec(`${pragmas}; ${TABLES}; begin`);
    for (let round = 0; round < 3; round++) for (const statement of churn(size, size / 2)) file.exec(statement);
    file.exec('commit');
    file.close();
    database = await sqlite.open(location, 'writer');
  }

  const ask = (atOnce = false) => database.space.scrub({ due: ++due, urgent: due, done: 0 }, { atOnce });
  const isDone = () => database.space.scrubbed() === due;
  const scrub = () => ask() ?? until(isDone);
  /** The first few of the removed rows of which the files hold something. */
  function readable() {
    fs.writeFileSync(`${location}.removed`, [...removed].map((id) => `<${id}>`).join());
    const script = `const read = (end) => fs.readFileSync(process.argv[1] + end, 'latin1').match(/<\\d+>/g) ?? [];
      const removed = new Set(read('.removed'));
      JSON.stringify(['', '-wal'].flatMap(read).filter((id) => removed.has(id)).slice(0, 10))`;
    return JSON.parse(inOtherProcess(script, location));
  }
  function checkWhole() {
    const file = new DatabaseSync(location, { readOnly: true });
    try {
      assert.equal(file.prepare('pragma integrity_check').get().integrity_check, 'ok');
      assert.deepEqual(
        new Map(
          file
            .prepare('select * from plain')
            .all()
            .map((row) => [row.id, { ...row }]),
        ),
        rows,
      );
      const pairs = file.prepare('select * from clustered').all();
      assert.ok(pairs.length === rows.size && pairs.every(({ id, name }) => rows.get(id).name === name));
    } finally {
      file.close();
    }
  }

  for (const [kind, pragmas] of Object.entries({
    'that secure_delete has left': undefined,
    'of a release that overwrote nothing': 'pragma auto_vacuum = incremental; pragma secure_delete = off',
    'on small pages': 'pragma page_size = 512; pragma auto_vacuum = incremental; pragma secure_delete = off',
    'on large pages': 'pragma page_size = 65536; pragma auto_vacuum = incremental; pragma secure_delete = off',
    'in a file that has no pointer map': 'pragma auto_vacuum = none; pragma secure_delete = on',
  })) {
    it(`overwrites the stray copies ${kind}, and no row`, async () => {
      await open(pragmas);
      assert.notDeepEqual(readable(), []);
      await scrub();
      assert.deepEqual(readable(), []);
      checkWhole();
    });
  }

  it('misses no page that commits split, renumber or move meanwhile, and none comes back from the cache', async () => {
    await open(undefined, 20_000);
    for (let round = 0; round < 3; round++) {
      await write(churn(0, 5000));
      const known = new Set(rows.keys());
      for (ask(); !isDone(); await sleep(1)) {
        await write(churn(100, 0));
        database.space.shrink();
      }
      await write(churn(3000, 0));
      assert.ok(rows.size > known.size + 3000);
      assert.deepEqual(readable(), []);
    }
    checkWhole();
  });

  it('reads only the pages that were written since the last, across SQLite’s own checkpoints', async () => {
    await open(undefined, 20_000);
    await scrub();
    await write(churn(0, 1));
    ask(true);
    assert.ok(isDone());
    for (let commit = 0; commit < 30; commit++) await write(churn(200, 400));
    database.space.checkpoint();
    assert.notDeepEqual(readable(), []);
    await scrub();
    assert.deepEqual(readable(), []);
  });

  it('finds the pages of a log that another program has checkpointed', async () => {
    await open();
    await scrub();
    for (let commit = 0; commit < 10; commit++) {
      await write(churn(200, 600));
      inOtherProcess(
        `new (require('node:sqlite').DatabaseSync)(process.argv[1]).exec('pragma wal_checkpoint(truncate)')`,
        location,
      );
    }
    assert.notDeepEqual(readable(), []);
    await scrub();
    assert.deepEqual(readable(), []);
    checkWhole();
  });

  it('waits for a backup that still reads the removed rows, and leaves them whole for it', async () => {
    await open();
    const backup = new DatabaseSync(location, { readOnly: true });
    const notes = () => backup.prepare('select note from plain').all();
    backup.exec('begin; select * from sqlite_schema');
    const before = notes();
    await write(churn(0, 3000));
    ask(true);
    await sleep(300);
    backup.exec('pragma shrink_memory');
    assert.deepEqual([isDone(), notes()], [false, before]);
    backup.close();
    await until(isDone);
    assert.deepEqual(readable(), []);
  });

  it('keeps SQLite’s locks, so that another program’s last connection does not delete the log', async () => {
    await open();
    await scrub();
    await write(churn(10, 0));
    const visit = `const file = new (require('node:sqlite').DatabaseSync)(process.argv[1]);
      file.exec('select * from sqlite_schema'); file.close(); fs.existsSync(process.argv[1] + '-wal')`;
    assert.equal(inOtherProcess(visit, location), 'true');
  });

  it('takes no byte of a cell for unused in a page whose header is damaged', async () => {
    await open(undefined, 300);
    await database.close();
    database = undefined;
    const file = fs.readFileSync(location);
    let refused = 0;
    for (let at = 2 * 4096; at < file.length; at += 4096) {
      const page = file.subarray(at, at + 4096);
      const { cells = [] } = readBtreePage(page) ?? {};
      for (let bit = 8; cells.length > 0 && bit < 64; bit++) {
        const damaged = Buffer.from(page);
        damaged[bit >> 3] ^= 1 << (bit & 7);
        const unused = readBtreePage(damaged)?.unused;
        if (!unused) refused += 1;
        for (const [start, end] of unused ?? [])
          assert.ok(cells.every(({ range }) => range[1] <= start || range[0] >= end));
      }
    }
    assert.ok(refused > 1000);
  });
});
