const assert = require('node:assert/strict');
const { json, numbered, withConnections } = require('../../support/flows/connection-flows');
const { node, result, route } = require('../../support/flows/flows');
const { until } = require('../../support/wait');

const ALL = numbered(25);

withConnections(
  'A call that reads a source',
  (world) => {
    /** `pageOf` gets the ten records from the query's `from`, and where the next begin. */
    async function deploy(properties, each, pageOf, connection) {
      world.target.answer = (_, { url }) => {
        const query = new URLSearchParams(url.split('?')[1]);
        const from = query.has('page') ? (query.get('page') - 1) * 10 : Number(query.get('from'));
        return pageOf(ALL.slice(from, from + 10), from + 10 < ALL.length ? from + 10 : undefined);
      };
      await world.deploy(
        node('trigger', 'dispatch-trigger', { to: 'list' }),
        world.callNode('list', { method: 'GET', to: world.stock, ...properties }),
        route(world.stock, 'end', { key: 'id', each, attempts: 2 }),
        result('end'),
        world.connection(connection),
      );
    }
    const link = (next) => next && `${world.target.url}/list?from=${next}`;
    const byLink = ['/list', '/list?from=10', '/list?from=20'];

    for (const [name, properties, each, pageOf, urls] of [
      [
        'a token',
        { path: '/list?from={{msg:run.page}}&since={{msg:run.since}}', nextPage: 'meta.next' },
        'items',
        (items, next = null) => json({ items, meta: { next } }),
        byLink,
      ],
      [
        'OData 4',
        { nextPage: '@odata.nextLink' },
        'value',
        (value, next) => json({ value, '@odata.nextLink': link(next) }),
        byLink,
      ],
      [
        'OData 2',
        { nextPage: 'd.__next' },
        'd.results',
        (results, next) => json({ d: { results, __next: next && `list?from=${next}` } }),
        byLink,
      ],
      [
        'the Link header',
        { nextPage: 'header:Link' },
        '',
        (items, next) =>
          json(items, 200, {
            link: `</list?a=1,2>; rel="prev"${next ? `, <${link(next)}>; title="a; b"; rel="next"` : ''}`,
          }),
        byLink,
      ],
      [
        'offset',
        { path: '/list?from={{msg:run.page}}', nextPage: 'offset:items' },
        'items',
        (items) => json({ items }),
        [0, 10, 20, 25].map((from) => `/list?from=${from}`),
      ],
      [
        'page number',
        { path: '/list?page={{msg:run.page}}', nextPage: 'page:' },
        '',
        (items) => json(items),
        [1, 2, 3, 4].map((page) => `/list?page=${page}`),
      ],
      [
        'a link in XML',
        { nextPage: '//next' },
        '//item',
        (items, next) => ({
          body: `<list>${items.map(({ id }) => `<item><id>${id}</id></item>`).join('')}${next ? `<next>${link(next)}</next>` : ''}</list>`,
        }),
        byLink,
      ],
      [
        'the last record’s key, which may be 0',
        { path: '/list?after={{msg:run.page}}', nextPage: 'items[-1].id' },
        'items',
        () => json({ items: [ALL.slice(0, 1), ALL.slice(1), []][world.target.calls.length - 1] }),
        ['/list', '/list?after=0', '/list?after=24'],
      ],
    ]) {
      it(`pages by ${name}`, async () => {
        await deploy(properties, each, pageOf);
        const { counts, error } = await world.run();
        assert.deepEqual([error, counts.total], [null, 25]);
        assert.deepEqual(
          world.target.calls.map(({ url }) => url),
          urls,
        );
      });
    }

    for (const [name, properties, pageOf, cause] of [
      [
        'does not follow a link',
        {},
        (value, next) => json({ value, '@odata.nextLink': link(next) }),
        /says in @odata.nextLink that there is a further page/,
      ],
      [
        'has misspelt its field',
        { nextPage: 'nxt' },
        (value, next) => json({ value, next: link(next) }),
        /says in next that/,
      ],
      [
        'has misspelt its list',
        { path: '/list?from={{msg:run.page}}', nextPage: 'offset:items' },
        (value) => json({ value }),
        /has them elsewhere/,
      ],
      ['is told that there is more', {}, (value) => json({ value, has_more: true }), /says in has_more that/],
      ['has no place for a token', { nextPage: 'next' }, (value, next) => json({ value, next }), /which is no link/],
      [
        'is led to another origin',
        { nextPage: 'next' },
        (value) => json({ value, next: 'http://127.0.0.1:1/list' }),
        /not the connection's own origin/,
      ],
    ]) {
      it(`fails the run if it ${name}`, async () => {
        await deploy(properties, 'value', pageOf);
        const { status, error } = await world.run();
        assert.equal(status, 'failed');
        assert.match(error.message, cause);
      });
    }

    it('takes no key for gone if the reply lacks the field and has another', async () => {
      const properties = { path: '/list?from={{msg:run.page}}', nextPage: 'next' };
      await deploy(properties, 'kunden', () => json({ kunden: ALL.slice(0, 11) }));
      assert.equal((await world.run()).inStep, true);
      world.target.answer = () => json({ kunden: ALL.slice(0, 10), weiter: '10' });
      const run = await world.run();
      assert.match(run.doubts[0].message, /is next, which the reply lacks\. Beside its records it has: weiter\./);
      assert.deepEqual([run.inStep, run.counts.vanished], [false, 0]);
    });

    for (const [nextPage, rest] of [
      ['next', { next: null, total: 10 }],
      ['next', { weiter: null }],
      ['next', { total: 10, page: 1 }],
      ['nextPageToken', { kind: 'files' }],
      ['@odata.nextLink', { '@odata.context': '$metadata#Items' }],
    ]) {
      it(`takes a page with ${JSON.stringify(rest)} for the only one`, async () => {
        await deploy({ nextPage }, 'value', (value) => json({ value, ...rest }));
        const { inStep, counts } = await world.run();
        assert.deepEqual([inStep, counts.total], [true, 10]);
      });
    }

    it('adds the connection’s query to a link that lacks it', async () => {
      const pageOf = (value, next) => json({ value, next: link(next) });
      await deploy({ nextPage: 'next' }, 'value', pageOf, { url: `${world.target.url}?sap-client=100` });
      await world.run();
      assert.deepEqual(
        world.target.calls.map(({ url }) => url.includes('sap-client=100')),
        [true, true, true],
      );
    });

    it('waits while its connection is paused, however few its attempts', async () => {
      await deploy({}, '', (items) => json(items));
      await world.call('PUT', `connections/${world.erp}/automation`, {
        on: false,
        until: new Date(Date.now() + 2500).toISOString(),
      });
      const ended = world.run();
      await until(async () => /ERP is paused/.test((await world.card(world.stock)).lastRun?.retry?.cause));
      assert.equal((await ended).counts.completed, 10);
    });
  },
  'SQLite',
);
