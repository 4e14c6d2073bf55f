// Holds every search that uses the text index against a scan of all rows.
const assert = require('node:assert/strict');
const fc = require('fast-check');
const { matchingCases } = require('../../dist/lib/api/filters/case-search');
const { matchingOperations } = require('../../dist/lib/api/filters/operation-search');
const { resendOperation } = require('../../dist/lib/cases/actions');
const { searchTerm } = require('../../dist/lib/document/values/search-term');
const { confine } = require('../../dist/lib/store/confine');
const { queries } = require('../../dist/lib/store/queries');
const { causeMatches, isNamed, matchesQuery, recordTest } = require('../../dist/lib/store/queries/cases/matches');
const { audit } = require('../support/store/audit');
const { openClockwork } = require('../support/store/clockwork');
const { onEachDatabase } = require('../support/store/databases');
const { COMPLETED, REFUSED } = require('../support/store/engine');
const { indexAll, openReader, saying, send, times } = require('../support/store/text-index');

const DAY = 86_400_000;
const actor = { user: 'ada' };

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
        const part =
          (length === 99
            ? text
            : Array.from(text)
                .slice(skip, skip + length)
                .join('')) || text;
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
});
