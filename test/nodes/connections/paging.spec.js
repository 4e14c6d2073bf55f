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
      await world.deploy(node('trigger', 'dispatch-trigger', { to: 'list' }), world.callNode('list', { method: 'GET', to: world.stock, ...properties }), route(world.stock, 'end', { key: 'id', each, attempts: 2 }), result('end'), world.connection(connection));
    }
    const link = (next) => next && `${world.target.url}/list?from=${next}`;
    const byLink = ['/list', '/list?from=10', '/list?from=20'];

    for (const [name, properties, each, pageOf, urls] of [
      ['a token', { path: '/list?from={{msg:run.page}}&since={{msg:run.since}}', nextPage: 'meta.next' }, 'items', (items, next = null) => json({ items, meta: { next } }), byLink],
      ['OData 4', { nextPage: '@odata.nextLink' }, 'value', (value, next) => json({ value, '@odata.nextLink': link(next) }), byLink],
      ['OData 2', { nextPage: 'd.__next' }, 'd.results', (results, next) => json({ d: { results, __next: next && `list?from=${next}` } }), byLink],
      ['the Link header', { nextPage: 'header:Link' }, '', (items, next) => json(items, 200, { link: `</list?a=1,2>; rel="prev"${next ? `, <${link(next)}>; title="a; b"; rel="next"` : ''}` }), byLink],
      ['offset', { path: '/list?from={{msg:run.page}}', nextPage: 'offset:items' }, 'items', (items) => json({ items }), [0, 10, 20, 25].map((from) => `/list?from=${from}`)],
      ['page number', { path: '/list?page={{msg:run.page}}', nextPage: 'page:' }, '', (items) => json(items), [1, 2, 3, 4].map((page) => `/list?page=${page}`)],
      ['a link in XML', { nextPage: '//next' }, '//item', (items, next) => ({ body: `<list>${items.map(({ id }) => `<item><id>${id}</id></item>`).join('')}${next ? `<next>${link(next)}</next>` : ''}</list>` }), byLink],
    ]) {
      it(`pages by ${name}`, async () => {
        await deploy(properties, each, pageOf);
        const { counts, error } = await world.run();
        assert.deepEqual([error, counts.total], [null, 25]);
        assert.deepEqual(world.target.calls.map(({ url }) => url), urls);
      });
    }

    for (const [name, properties, pageOf, cause] of [
      ['does not follow a link', {}, (value, next) => json({ value, '@odata.nextLink': link(next) }), /Set the call's “Next page” to @odata.nextLink/],
      ['has misspelt its field', { nextPage: 'nxt' }, (value, next) => json({ value, next: link(next) }), /“Next page” to next/],
      ['has misspelt its list', { path: '/list?from={{msg:run.page}}', nextPage: 'offset:items' }, (value) => json({ value }), /has them elsewhere/],
      ['has no place for a token', { nextPage: 'next' }, (value, next) => json({ value, next }), /which is no link/],
      ['is led to another origin', { nextPage: 'next' }, (value) => json({ value, next: 'http://127.0.0.1:1/list' }), /not the connection's own origin/],
    ]) {
      it(`fails the run if it ${name}`, async () => {
        await deploy(properties, 'value', pageOf);
        const { status, error } = await world.run();
        assert.equal(status, 'failed');
        assert.match(error.message, cause);
      });
    }

    it('waits while its connection is paused, however few its attempts', async () => {
      await deploy({}, '', (items) => json(items));
      await world.call('PUT', `connections/${world.erp}/automation`, { on: false, until: new Date(Date.now() + 2500).toISOString() });
      const ended = world.run();
      await until(async () => /ERP is paused/.test((await world.card(world.stock)).lastRun?.retry?.cause));
      assert.equal((await ended).counts.completed, 10);
    });
  },
  'SQLite',
);
