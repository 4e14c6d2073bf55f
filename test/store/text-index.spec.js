const assert = require('node:assert/strict');
const fs = require('node:fs');
const { DatabaseSync } = require('node:sqlite');
const fc = require('fast-check');
const { matchingCases } = require('../../dist/lib/api/filters/case-search');
const { matchingOperations } = require('../../dist/lib/api/filters/operation-search');
const { resendOperation } = require('../../dist/lib/cases/actions');
const { Eraser } = require('../../dist/lib/cases/erasure');
const { searchTerm } = require('../../dist/lib/document/values/search-term');
const { confine } = require('../../dist/lib/store/confine');
const { driverFor } = require('../../dist/lib/store/drivers');
const { queries } = require('../../dist/lib/store/queries');
const { causeMatches, isNamed, matchesQuery, recordTest } = require('../../dist/lib/store/queries/cases/matches');
const { connect } = require('../../dist/lib/store/sqlite/connection');
const { blockOf } = require('../../dist/lib/store/text-index/blocks');
const { candidatesFor, textIndexState } = require('../../dist/lib/store/text-index/candidates');
const { ANY_TEXT, gramsOfBlock, gramsToSeek } = require('../../dist/lib/store/text-index/grams');
const { UnitOfWork } = require('../../dist/lib/store/unit-of-work/unit-of-work');
const { audit, inStore } = require('../support/store/audit');
const { openClockwork } = require('../support/store/clockwork');
const { onDatabase, onEachDatabase } = require('../support/store/databases');
const { COMPLETED, REFUSED, addRoute, openEngine } = require('../support/store/engine');
const { indexAll } = require('../support/store/text-index');
const { until } = require('../support/wait');

const DAY = 86_400_000;
const actor = { user: 'ada' };
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const saying = (text) => ({ outcome: 'clarify', problem: { code: 'target-said', class: 'target', params: { text } } });
const send = (engine, route, payloads) =>
  engine.commit('accept', {
    arrivals: payloads.flatMap((payload) => route.plan({ record: { payload, headers: {}, properties: {} } }).arrivals),
  });

async function openReader(store) {
  const database = await driverFor(store.location).open(store.location, 'reader');
  store.cleanUps.push(() => database.close());
  return database;
}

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
  it('include those of each of its parts, in any letter case', () => {
    const letters = fc.array(fc.constantFrom(...'aAiIıİßẞsσςΣǅŉK kÄä😀𐐀-1\u0307'), { maxLength: 8 });
    fc.assert(
      fc.property(letters, letters, letters, (before, part, after) => {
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
  const WORDS = [
    'Müller',
    'MU\u0308LLER',
    'Straße',
    'İzmir',
    'ΟΔΟΣ',
    'a%20b',
    '50%_',
    'O’Neil',
    'ＡＢ－１',
    '😀x',
    'q"z',
  ];
  const wordOf = (n) => (n % 37 < 2 ? WORDS[n % WORDS.length] : `w${n % 5}`);
  const payloadOf = (n) => ({
    id: n % 3 ? `SO-${n}` : `${wordOf(n + 1)} ${n}`,
    other: `K${n * 7}`,
    name: n % 4 ? `n${n * 13}` : wordOf(n),
    note: `${wordOf(n + 17)} t${n * 31}`,
    password: `secret-${n}`,
  });
  function resultOf({ other }) {
    const n = Number(other.slice(1)) / 7;
    if (n % 9 === 0) return n % 2 ? REFUSED : saying(`No ${wordOf(n + 9)} c${n}`);
    return n % 101 === 0 ? { outcome: 'failed', reason: `Gone r${n}` } : COMPLETED;
  }

  /** The same store, as it looks to a search without the index. */
  const withoutIndex = (sql) =>
    sql.withPlugin({
      transformQuery: ({ node }) => node,
      transformResult: async ({ result }) => ({
        ...result,
        rows: result.rows.filter((row) => !row.state?.includes('"textIndex"')),
      }),
    });

  async function compareWithScan(database, routes) {
    const sql = routes ? confine(database, routes) : database.sql;
    const operations = await sql.selectFrom('operations').selectAll().execute();
    const cases = await queries.findCases(sql, { limit: 1e6 });
    const bodies = new Map(
      (await sql.selectFrom('bodies').selectAll().execute()).map(({ id, record }) => [id, record]),
    );
    const records = new Map(operations.map(({ id, body }) => [id, bodies.get(body)]));
    const [ofOperations, ofCases] = [operations, cases].map((rows) => fc.constantFrom(...rows));
    const whole = fc.oneof(
      ofOperations.map(({ key }) => key ?? 'none'),
      ofOperations.map(({ searchValues }) => JSON.parse(searchValues)?.fields[0]?.[1][0] ?? 'none'),
      fc.constantFrom(...operations.flatMap(({ reason }) => reason ?? [])),
      ofCases.map(({ key, detail }) => detail.problem.params?.text ?? key ?? 'none'),
      ofCases.map(({ operation }) => JSON.parse(records.get(operation)).payload.note),
      ofCases.chain(({ id, operation, code }) => fc.constantFrom(`#0${id}`, `c-${id}`, `${operation}`, code)),
      fc.constantFrom(...WORDS, 'strasse', 'izmir', 'a b', 'secret-', 'abgelehnt', 'refused', 'absent', ' '),
    );
    const texts = fc
      .tuple(whole, fc.nat(2), fc.constantFrom(1, 2, 3, 5, 99, 99, 99), fc.boolean())
      .map(([text, skip, length, isLower]) => {
        const part = (length === 99 ? text : [...text].slice(skip, skip + length).join('')) || text;
        return isLower ? part.toLowerCase() : part;
      });
    const maybe = (values) => fc.option(values, { nil: undefined, freq: 2 });
    const asked = fc.record({
      text: texts,
      language: fc.constantFrom('en-US', 'de'),
      route: maybe(fc.constantFrom('orders', 'returns')),
      isOpen: fc.boolean(),
      limit: fc.constantFrom(1, 7, 51),
      operation: maybe(ofOperations),
      item: maybe(ofCases),
    });
    // Every ninth operation has this reason, and the stretches of two statuses both find it.
    const examples = [[{ text: 'rget-', language: 'de', isOpen: true, limit: 51 }]];
    const idsOf = (rows) => rows.map(({ id }) => id);

    async function check({ text, language, route, isOpen, limit, operation, item }) {
      const context = { language, services: { engine: { read: (query, input) => queries[query](sql, input) } } };
      const term = searchTerm(text);
      const hasTerm = recordTest(term);
      const tests = {
        search: (each) => term !== '' && (isNamed(each, term, language) || hasTerm(records.get(each.operation))),
        cause: (each) => causeMatches(each, text, language),
        q: (each) => matchesQuery(each, text, language),
      };
      const ofRoute = cases.filter((each) => each.route === (route ?? each.route));
      for (const [name, matches] of Object.entries(tests)) {
        const filter = { [name]: text, route, status: isOpen ? ['open', 'reprocessing'] : undefined };
        const found = await Array.fromAsync(matchingCases(filter, context, { before: item?.id, limit }));
        const listed = ofRoute.filter(
          ({ id, status }) => id < (item?.id ?? Infinity) && (filter.status?.includes(status) ?? true),
        );
        assert.deepEqual(idsOf(found), idsOf(listed.filter(matches)), name);
      }
      const range = { before: operation?.id, limit };
      const filter = { view: 'records', route, status: isOpen ? ['clarification', 'completed'] : undefined };
      const scan = async (more) =>
        idsOf(await queries.findOperations(withoutIndex(sql), { ...filter, ...range, ...more }));
      assert.deepEqual(
        idsOf(await matchingOperations({ ...filter, q: text }, context, range)),
        await scan({ q: text }),
      );
      const among = ofRoute
        .filter(
          (each) =>
            (['open', 'closed'].includes(each.status) && tests.cause(each)) ||
            (each.status === 'open' && tests.search(each)),
        )
        .map((each) => each.operation);
      const expected = [...new Set([...(await scan({ part: text })), ...(await scan({ among }))])].sort(
        (a, b) => b - a,
      );
      assert.deepEqual(
        idsOf(await matchingOperations({ ...filter, part: text }, context, range)),
        expected.slice(0, limit),
      );
    }
    await fc.assert(fc.asyncProperty(asked, check), { numRuns: 20, examples, endOnFailure: true });
  }

  it('changes nothing of what is found, while it is built, stale and up to date', async () => {
    const works = await openClockwork(store);
    const settings = { key: 'id', order: 'none', concurrency: 500, searchFields: [{ name: 'Name', field: 'name' }] };
    const orders = await works.addRoute({ id: 'orders', ...settings });
    const returns = await works.addRoute({ id: 'returns', ...settings, order: 'key' });
    const database = await openReader(store);
    let sent = 0;
    async function fill(rounds) {
      for (let round = 0; round < rounds; round++) {
        await send(
          works,
          orders,
          times(550, () => payloadOf(sent++)),
        );
        await send(
          works,
          returns,
          times(50, () => payloadOf(sent++)),
        );
      }
    }
    await fill(3);
    await works.during(DAY, resultOf);
    await fill(7);
    await indexAll(works);
    await works.during(1000, resultOf);
    await works.commit('indexTexts', { rest: 0 });
    await compareWithScan(database);

    await indexAll(works);
    await works.addRoute({ id: 'returns', ...settings, order: 'key', key: 'other' });
    for (const { id } of (await works.openCases()).filter(({ id }) => id % 7 === 0))
      await works.commit('close', { id, actor });
    await resendOperation(works, 2);
    await works.prune(DAY / 2, 700);
    await compareWithScan(database);
    await indexAll(works);
    await compareWithScan(database);
    await compareWithScan(database, ['orders']);
    await audit(store.location);
  }).timeout(240_000);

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
      await queries[query](connect({ prepare: (text) => statements.push(text) && file.prepare(text) }), {
        ...filter,
        limit: 9,
      });
      const plan = file.prepare(`explain query plan ${statements[0]}`).all();
      assert.match(plan.map(({ detail }) => detail).join('\n'), expected);
    }
  });
});
