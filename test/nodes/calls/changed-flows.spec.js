// What a record has written stays written when it goes to another route, or its flow is changed.
const assert = require('node:assert/strict');
const { CUT, withCalls } = require('../../support/flows/call-flows');
const { dispatch, gather, route, rule } = require('../../support/flows/flows');
const { until } = require('../../support/wait');

withCalls('A write before a change', (world) => {
  const other = () => `${world.route}b`;
  const writes = (first = 'a') => [world.callNode(first, 'last'), world.callNode('last')];
  const otherCompletes = (completed) => until(async () => (await world.card(other())).counts.completed === completed);
  async function refusedAtLast(nodes, ...records) {
    world.script.last = [422];
    await world.deploy(nodes);
    await world.send(...records);
    return world.asks('target-refused');
  }

  for (const [what, inserted] of [
    ['a route', () => [route(other(), 'a')]],
    ['a dispatch and a route', () => [dispatch('rules', [rule('all')], [[other()]]), route(other(), 'a')]],
  ]) {
    it(`is not repeated once ${what} stand before it`, async () => {
      const item = await refusedAtLast(writes(), { id: 1 });
      await world.redeploy([...inserted(), ...writes()], { first: inserted()[0].id });
      await world.reprocess(item);
      await otherCompletes(1);
      assert.deepEqual(world.booked(), ['a', 'last']);
    });
  }

  it('is not repeated after a person has said that it arrived, although a route now stands before it', async () => {
    world.script.a = [CUT];
    await world.deploy(writes());
    await world.send({ id: 1 });
    const item = await world.asks('outcome-unknown');
    await world.redeploy([route(other(), 'a'), ...writes()], { first: other() });
    await world.confirm(item);
    await otherCompletes(1);
    assert.deepEqual(world.booked(), ['a', 'last']);
  });

  it('is not repeated when the case is moved to a route in front', async () => {
    const item = await refusedAtLast(writes(), { id: 1 });
    await world.redeploy([route(other(), world.route), ...writes()]);
    await world.reprocess(item, { route: other() });
    await otherCompletes(1);
    await until(() => world.booked('last').length === 1);
    assert.deepEqual(world.booked(), ['a', 'last']);
  });

  for (const [what, before, after] of [
    [
      'its node is replaced by one with another URL',
      writes,
      () => [world.callNode('w', 'last', { path: '/a?v=2' }), world.callNode('last')],
    ],
    ['a Join is put before it', writes, () => [gather('w', 1, 'a'), ...writes()]],
    ['the Join before it is removed', () => [gather('a', 1, 'w'), ...writes('w')], () => writes('w')],
  ]) {
    it(`is asked about if ${what}`, async () => {
      const item = await refusedAtLast(before(), { id: 1 });
      await world.redeploy(after(), { first: 'w' });
      await world.reprocess(item);
      await world.asks('request-changed');
      assert.equal(world.booked().length, 1);
    });
  }
});
