const assert = require('node:assert/strict');
const { withTables } = require('../support/flows/table-flows');

withTables('A connection whose origins are in a table', (world) => {
  for (const [spelling, originsOf] of Object.entries({
    'in a list': (name) => ['partner.test', `table:${name}`],
    alone: (name) => name,
  })) {
    it(`calls only what the table, named ${spelling}, has at that moment`, async () => {
      const { url } = world.target;
      await world.deploy([world.callNode('a')], { connection: { url: '{{url}}', origins: originsOf(world.table) } });
      await world.save({ [new URL(url).host]: 'No URL' });
      await world.send({ id: 1, url });
      const item = await world.asks('origin-not-allowed');
      await world.save({ Acme: `${url}/api` });
      await world.reprocess(item);
      await world.completes();
      await world.call('POST', `${world.pathOf()}/entries/delete`, { entries: [{ key: 'Acme' }] });
      await world.send({ id: 2, url });
      await world.reaches({ completed: 1, clarification: 1 });
      assert.deepEqual(world.booked(), ['a']);
      const { items } = await world.red.get('tables');
      assert.equal(items.find(({ name }) => name === world.table).routes[0].id, world.route);
    });
  }
});
