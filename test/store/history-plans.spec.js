const assert = require('node:assert/strict');
const { DatabaseSync } = require('node:sqlite');
const { findOperations } = require('../../dist/lib/store/queries/history/history');
const { connect } = require('../../dist/lib/store/sqlite/connection');
const { onDatabase } = require('../support/store/databases');
const { REFUSED, addRoute, openEngine } = require('../support/store/engine');

onDatabase('SQLite', 'A page of History', (store) => {
  it('is read from the narrowest index, in its order, from the first id on', async () => {
    const route = addRoute(openEngine(store), {}, () => REFUSED);
    await route.send({});
    await route.reaches({ clarification: 1 });
    const file = new DatabaseSync(store.location, { readOnly: true });
    store.cleanUps.push(() => file.close());

    for (const [filter, index] of [
      [{}, 'INTEGER PRIMARY KEY'],
      [{ route: 'route' }, 'operations_by_route'],
      [{ route: 'route', run: 1 }, 'operations_by_run'],
      [{ route: 'route', status: ['completed'], key: 'A' }, 'operations_by_key'],
      [{ status: ['clarification'], from: 1 }, 'operations_by_status'],
    ]) {
      const statements = [];
      const watched = connect({ prepare: (text) => statements.push(text) && file.prepare(text) });
      await findOperations(watched, { ...filter, before: 9, limit: 50 });
      const search = statements.findLast((text) => text.startsWith('select "id" from "operations"'));
      const plan = file.prepare(`explain query plan ${search}`).all();
      assert.match(
        plan.map(({ detail }) => detail).join('\n'),
        new RegExp(`^SEARCH .*${index} .*id>\\? AND \\w*id<\\?\\)$`),
      );
    }
  });
});
