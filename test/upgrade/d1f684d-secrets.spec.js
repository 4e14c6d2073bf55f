// Release d1f684d showed a secret in clear once a flow had renamed it and handed it to a further route.
const assert = require('node:assert/strict');
const { onEachDatabase } = require('../support/store/databases');
const { openRelease } = require('./open-d1f684d');

const record = (payload) => `'${JSON.stringify({ payload, headers: {}, properties: {} })}'`;
const failure = JSON.stringify({ code: 'target-said', class: 'target', params: { text: 'No user with hush-hush' } });

onEachDatabase('The secrets in a store of release d1f684d', (store) => {
  it('are masked in a child, in its search values and in a route’s last failure', async () => {
    const prefix = store.kind === 'SQLite' ? '' : `${store.schema}.`;
    const [operations, bodies, routes] = ['operations', 'bodies', 'routes'].map((table) => prefix + table);
    const child = `(select min(own.id) from ${operations} as own join ${operations} as giver on giver.id = own.parent
      where own.body <> giver.body and own.origin is null)`;
    const bodyOf = (id) => `(select body from ${operations} where id = ${id})`;
    const parent = `(select parent from ${operations} where id = ${child})`;
    const values = JSON.stringify({
      fields: [
        ['Word', ['hush-hush']],
        ['Name', ['planted']],
      ],
      others: [],
    });
    const world = await openRelease(
      store,
      `update ${bodies} set record = ${record({ password: 'hush-hush' })} where id = ${bodyOf(parent)};
       update ${bodies} set record = ${record({ word: 'hush-hush' })} where id = ${bodyOf(child)};
       update ${operations} set "searchValues" = '${values}' where id = ${child};
       update ${routes} set state = substr(state, 1, length(state) - 1) || ',"lastFailure":${failure}}'`,
    );
    const { id, fields } = (await world.list('operations?limit=200')).find((each) => each.fields.Name);
    assert.deepEqual(
      [fields, (await world.red.get(`operations/${id}`)).record.payload],
      [{ Name: 'planted' }, { word: '********' }],
    );
    assert.doesNotMatch(JSON.stringify(await world.red.get('routes')), /hush/);
  });
});
