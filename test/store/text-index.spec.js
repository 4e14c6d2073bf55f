const assert = require('node:assert/strict');
const fs = require('node:fs');
const { DatabaseSync } = require('node:sqlite');
const fc = require('fast-check');
const { matchingCases } = require('../../dist/lib/api/filters/case-search');
const { Eraser } = require('../../dist/lib/cases/erasure');
const { driverFor } = require('../../dist/lib/store/drivers');
const { queries } = require('../../dist/lib/store/queries');
const { connect } = require('../../dist/lib/store/sqlite/connection');
const { blockOf } = require('../../dist/lib/store/text-index/blocks');
const { candidatesFor, textIndexState } = require('../../dist/lib/store/text-index/candidates');
const { ANY_TEXT, gramsOfBlock, gramsToSeek } = require('../../dist/lib/store/text-index/grams');
const { UnitOfWork } = require('../../dist/lib/store/unit-of-work/unit-of-work');
const { audit, inStore } = require('../support/store/audit');
const { openClockwork } = require('../support/store/clockwork');
const { onDatabase, onEachDatabase } = require('../support/store/databases');
const { COMPLETED, REFUSED, addRoute, openEngine } = require('../support/store/engine');
const { indexAll, openReader, saying, send, times } = require('../support/store/text-index');
const { until } = require('../support/wait');

const DAY = 86_400_000;
const actor = { user: 'ada' };

/** The ranges of ids that a search for the text would read, up to `last`. */
async function rangesFor({ sql }, kind, text, last) {
  return (await candidatesFor(sql, await textIndexState(sql), [[kind, text]], [1, last])).ranges;
}

/** Those of the text's grams that some block has. */
async function gramsLeft({ sql }, kind, text) {
  const stored = (await sql.selectFrom('textBlocks').select('grams').execute()).flatMap(({ grams }) =>
    grams.split(' '),
  );
  const sought = new Set(gramsToSeek(kind, text).split(' '));
  return [...new Set(stored)].filter((gram) => sought.has(gram));
}

describe('The grams of a text', () => {
  it('include those of each of its parts, in any letter case', async () => {
    const letters = fc.array(fc.constantFrom(...Array.from('aAiIıİßẞsσςΣǅŉK kÄä😀𐐀-1\u0307')), { maxLength: 8 });
    await fc.assert(
      fc.asyncProperty(letters, letters, letters, (before, part, after) => {
        const stored = gramsOfBlock('keys', [[...before, ...part, ...after].join('')]).split(' ');
        for (const text of [part.join(''), part.join('').toLowerCase(), part.join('').toUpperCase()])
          for (const gram of gramsToSeek('keys', text).split(' ').filter(Boolean)) assert.ok(stored.includes(gram));
      }),
      { numRuns: 2000 },
    );
  });

  it('stay as stores have them', () => {
    assert.deepEqual(
      [gramsOfBlock('keys', ['a b']), gramsToSeek('reasons', 'Größe')],
      ['3kmqx 4dfjj 6hkeg', '9a7e 4l39p 3ixma'],
    );
  });
});

onEachDatabase('The text index', (store) => {
  async function withCases(payloads, result = () => REFUSED) {
    const engine = openEngine(store);
    const route = addRoute(engine, { key: 'id', concurrency: 1 }, result);
    await send(engine, route, payloads);
    await route.reaches({ clarification: payloads.length });
    return { engine, database: await openReader(store) };
  }
  const found = async (engine, search) => {
    const context = { language: 'en-US', services: { engine } };
    return (await Array.fromAsync(matchingCases({ search }, context))).map(({ id }) => id);
  };

  it('is built by itself, rules out all but a text’s block, and has nothing of a secret', async () => {
    const payloadAt = (n) => ({ id: `SO-${n + 1}`, ...(n === 39 && { name: 'Quixotic', password: 'Jabberwocky' }) });
    const { engine, database } = await withCases(times(300, payloadAt));
    await until(async () => (await textIndexState(database.sql))?.reached.reasons === 256, 'the index', 30_000);
    await indexAll(engine);
    assert.deepEqual(await rangesFor(database, 'records', 'QUIXOTIC', 300), [
      [288, 300],
      [32, 47],
    ]);
    assert.deepEqual(await rangesFor(database, 'keys', 'o-100', 300), [
      [256, 300],
      [1, 127],
    ]);
    assert.deepEqual([await found(engine, 'uixo'), await found(engine, 'Jabber')], [[40], []]);
    assert.deepEqual(await gramsLeft(database, 'records', 'Jabberwocky'), []);
  }).timeout(60_000);

  it('leaves out large records, which every search then reads', async () => {
    const { engine, database } = await withCases(
      times(32, (id) => ({ id, note: id === 3 ? 'Needle'.padStart(600_000, 'x') : 'hay' })),
    );
    await indexAll(engine);
    const block = database.sql.selectFrom('textBlocks').select('grams').where('id', '=', blockOf('records', 4));
    assert.equal((await block.executeTakeFirst()).grams, ANY_TEXT);
    assert.deepEqual(await found(engine, 'needle'), [4]);
  });

  it('is not relied on if another release has made it, and is made anew', async () => {
    const { engine, database } = await withCases(times(32, (id) => ({ id, note: id === 3 ? 'Needle' : 'hay' })));
    await indexAll(engine);
    await engine.close();
    const writer = await driverFor(store.location).open(store.location, 'writer');
    await UnitOfWork.write(writer, async ({ totals, tx }) => {
      totals.textIndex.edition = 'earlier';
      const id = blockOf('records', 4);
      await tx.deleteFrom('textBlocks').where('id', '=', id).execute();
      await tx
        .insertInto('textBlocks')
        .values({ id, grams: gramsOfBlock('records', ['Unmasked']) })
        .execute();
    });
    await writer.close();
    assert.equal((await queries.searchCases(database.sql, { search: 'needle', language: 'en-US' })).found.length, 1);
    const later = openEngine(store);
    await indexAll(later);
    assert.deepEqual([await found(later, 'needle'), await gramsLeft(database, 'records', 'Unmasked')], [[4], []]);
    assert.deepEqual(await rangesFor(database, 'records', 'NEEDLE', 31), [[1, 15]]);
  });

  it('follows a value that a flow remembers, and a key that a deploy changes', async () => {
    const works = await openClockwork(store);
    const route = await works.addRoute({ key: 'id', concurrency: 1 });
    await send(
      works,
      route,
      times(255, (n) => ({ id: `SO-${n}`, other: n === 200 ? 'Quixotic' : `K${n}` })),
    );
    await indexAll(works);
    const database = await openReader(store);
    const ranges = () => Promise.all(['Zygomorph', 'Quixotic'].map((text) => rangesFor(database, 'keys', text, 255)));
    assert.deepEqual(await ranges(), [[], []]);
    const [by] = works.held.values();
    await works.commit('remember', { by, entries: [{ table: 'ids', key: 'a', value: 'Zygomorph' }] });
    assert.deepEqual((await ranges())[0], [[1, 127]]);
    await works.addRoute({ key: 'other', concurrency: 1 });
    await indexAll(works);
    assert.deepEqual(await ranges(), [[[1, 127]], [[128, 255]]]);
  });

  const PERSON = { keys: 'Quixotic', causes: 'Zygomorph', records: 'Jabberwocky' };
  const leftOfPerson = async (database) =>
    (await Promise.all(Object.entries(PERSON).map(([kind, text]) => gramsLeft(database, kind, text)))).flat();

  async function withPerson() {
    const payloads = times(200, (n) => (n === 39 ? { id: PERSON.keys, name: PERSON.records } : { id: `SO-${n}` }));
    const { engine, database } = await withCases(payloads, ({ name }) => saying(name ? PERSON.causes : 'No'));
    await engine.commit('close', { id: 40, actor });
    await indexAll(engine);
    assert.equal((await leftOfPerson(database)).length, 19);
    return { engine, database };
  }

  it('has no gram of an erased person once the erasure answers, not even in SQLite’s files', async () => {
    const { engine, database } = await withPerson();
    const grams = await leftOfPerson(database);
    assert.equal((await new Eraser(engine).erase({ search: PERSON.keys }, actor)).operations, 1);
    assert.deepEqual(await leftOfPerson(database), []);
    assert.deepEqual(await found(engine, '"SO-38"'), [39]);
    if (store.kind !== 'SQLite') return;
    await until(async () => {
      const [{ scrub }] = (await audit(store.location)).totals;
      return scrub.done >= scrub.urgent;
    });
    const bytes = ['', '-wal'].map((suffix) => fs.readFileSync(store.location + suffix, 'latin1')).join();
    // The index leaves out what a gram shares with the one before it.
    assert.deepEqual(
      grams.filter((gram) => gram.length === 5 && bytes.includes(gram.slice(1))),
      [],
    );
    const file = new DatabaseSync(store.location, { readOnly: true });
    assert.equal(file.prepare('pragma integrity_check').get().integrity_check, 'ok');
    file.close();
  });

  it('loses what retention removes', async () => {
    const { engine, database } = await withPerson();
    await engine.close();
    openEngine(store, { retentionDays: 0.00001 });
    await until(async () => (await leftOfPerson(database)).length === 0);
  });

  it('is rid of all that retention has removed before an erasure answers, however much that is', async () => {
    const works = await openClockwork(store);
    const route = await works.addRoute({ key: 'id', concurrency: 500 });
    await send(
      works,
      route,
      times(520, () => ({ id: crypto.randomUUID() })),
    );
    await works.during(DAY, () => COMPLETED);
    await indexAll(works);
    await works.prune(DAY / 2, 1000);
    const blocks = () => inStore(store.location, (tx) => tx.selectFrom('textBlocks').select('id').execute());
    assert.equal((await blocks()).length, 4);
    await new Eraser({ ...works, on: () => undefined, flush: () => undefined }).erase({ search: 'nobody' }, actor);
    assert.deepEqual(await blocks(), []);
    if (store.kind !== 'SQLite') return;
    const file = new DatabaseSync(store.location);
    store.cleanUps.push(() => file.close());
    file.exec(`insert into "textIndex" ("textIndex", rank) values ('integrity-check', 1)`);
    assert.deepEqual(file.prepare('select block from "textIndex_data" where length(block) > 200').all(), []);
  });
});

onDatabase('SQLite', 'Clarification’s lists', (store) => {
  it('are read from indexes, in their order', async () => {
    const route = addRoute(openEngine(store), {}, () => REFUSED);
    await route.send({});
    await route.reaches({ clarification: 1 });
    const file = new DatabaseSync(store.location, { readOnly: true });
    store.cleanUps.push(() => file.close());
    const status = ['open'];
    for (const [query, filter, expected] of [
      ['findCases', { status }, /^SEARCH .*cases_by_status \(status=\? AND id<\?\)$/],
      ['findCases', { status, route: 'route' }, /^SEARCH .*cases_by_route \(route=\? AND status=\? AND id<[^\n]*$/],
      [
        'findCases',
        { status, route: 'route', group: 'a' },
        /^SEARCH .*by_causeGroup \(causeGroup=\? AND status=[^\n]*$/,
      ],
      ['findCases', { status, owner: 'ada' }, /^SEARCH .*cases_by_owner \(owner=\? AND status=[^\n]*$/],
      ['openCaseGroups', {}, /^(?![^]*(?:cases_by_status|SCAN cases))[^]*cases_by_pile/],
    ]) {
      const statements = [];
      await queries[query](
        connect({ prepare: (text) => statements.push(text) && file.prepare(text) }),
        Object.assign({ limit: 9 }, filter),
      );
      const plan = file.prepare(`explain query plan ${statements[0]}`).all();
      assert.match(plan.map(({ detail }) => detail).join('\n'), expected);
    }
  });
});
