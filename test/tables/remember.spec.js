// No crash loses an id that a flow remembers, and none outlives an erasure.
const assert = require('node:assert/strict');
const { JSON_TYPE } = require('../support/flows/call-flows');
const { branch, gather, httpIn, node, result, step } = require('../support/flows/flows');
const { lookUp, withTables } = require('../support/flows/table-flows');
const { until } = require('../support/wait');

withTables('Remembering', (world) => {
  const { callNode, requestNode, send, reaches, entries, booked } = world;
  const remember = (key = 'id', value = 'reply:number') => ({ remember: [{ table: world.table, key, value }] });
  const found = async (search) =>
    (await world.operations(`route=${world.route}&search=${search}`)).map(({ key }) => key);

  it('at a call holds for the next map, and finds the record in History', async () => {
    const map = lookUp('m', 'confirm', [{ from: 'id', table: world.table }]);
    await world.deploy([callNode('a', 'm', remember('id', 'msg:reply.number')), map, callNode('confirm')]);
    await send({ id: 'A' });
    const { id, attempts } = await world.completes();
    assert.deepEqual([attempts, booked('confirm'), await found('n1')], [1, [{ id: 'N1' }], ['A']]);
    const [{ source, operation }] = await world.trail();
    assert.deepEqual([source, operation], ['remembered', id]);
    const { items } = await world.red.get('tables');
    assert.equal(items.find(({ name }) => name === world.table).routes[0].id, world.route);
  });

  for (const [place, nodes] of Object.entries({
    'a call that is an end': () => [callNode('a', [], remember())],
    'a step': () => [callNode('a', 's'), step('s', 'end', remember())],
    'a result node': () => [callNode('a', 'r'), result('r', remember('{{id}}'))],
    'a result node behind HTTP Request': () => [
      requestNode('a', 'r'),
      result('r', remember('msg:dispatch.key', 'number')),
    ],
  })) {
    it(`at ${place} takes a success, and no refusal`, async () => {
      await world.deploy(nodes());
      world.script.a = [{ status: 422, headers: JSON_TYPE, body: { number: 'wrong' } }];
      await send({ id: 'refused' });
      await reaches({ clarification: 1 });
      await send({ id: 'A' });
      await reaches({ clarification: 1, completed: 1 });
      assert.deepEqual([await entries(), await found('N1')], [{ A: 'N1' }, ['A']]);
    });
  }

  it('works at a call outside any attempt', async () => {
    await world.deploy([
      callNode('a'),
      httpIn('/plain', 'p'),
      callNode('p', 'out', remember()),
      node('out', 'http response'),
    ]);
    assert.equal((await world.red.post('/plain', { id: 'P' })).status, 200);
    const [{ source, operation }] = await world.trail();
    assert.deepEqual([await entries(), source, operation], [{ P: 'N1' }, 'remembered', null]);
  });

  it('reads a reply in XML, a header, and lists in pairs', async () => {
    const rows = [
      { table: world.table, key: 'lines[*].sku', value: 'reply:/Order/Line/@id' },
      { table: world.other, key: '{{shop}}-{{id}}', value: 'reply:header:location' },
    ];
    await world.deploy([callNode('a', [], { remember: rows })]);
    const headers = { 'content-type': 'application/xml', location: '/orders/9' };
    world.script.a = [{ headers, body: '<Order><Line id="007"/><Line id="008"/></Order>' }];
    await send({ id: 1, shop: 'de', lines: [{ sku: 'x' }, { sku: 'y' }] });
    await world.completes();
    assert.deepEqual([await entries(), await entries(world.other)], [{ x: '007', y: '008' }, { 'de-1': '/orders/9' }]);
  });

  for (const [what, key, value, body, cause] of [
    [
      'gaps in JSON',
      'items[*].sku',
      'items[*].id',
      { items: [{ sku: 'A' }, { sku: 'B', id: 2 }, { id: 3 }] },
      /has no value/,
    ],
    [
      'gaps in XML',
      '//Sku',
      '//Id',
      '<O><L><Sku>A</Sku></L><L><Sku>B</Sku><Id>2</Id></L><L><Id>3</Id></L></O>',
      /has no value/,
    ],
    [
      'a key that comes twice',
      'items[*].sku',
      'items[*].id',
      { items: [1, 2].map((id) => ({ sku: 'A', id })) },
      /comes twice/,
    ],
  ]) {
    it(`pairs nothing wrongly in lists with ${what}`, async () => {
      await world.deploy([
        callNode('a', [], { remember: [{ table: world.table, key: `reply:${key}`, value: `reply:${value}` }] }),
      ]);
      world.script.a = [
        { headers: typeof body === 'string' ? { 'content-type': 'application/xml' } : JSON_TYPE, body },
      ];
      await send({ id: 1 });
      assert.match((await world.asks('not-remembered')).cause, cause);
      assert.equal((await world.red.get('tables')).items.find(({ name }) => name === world.table).size, 0);
    });
  }

  for (const [place, nodes] of Object.entries({
    call: (settings) => [callNode('batch', [], settings)],
    'call that goes on': (settings) => [callNode('batch', 'end', settings)],
    'result node': (settings) => [callNode('batch', 'r'), result('r', settings)],
  })) {
    it(`at a ${place} gives each record of a batch its own result`, async () => {
      await world.deploy([gather('a', 3, 'batch'), ...nodes({ ...remember(), eachResult: 'results' })]);
      const resultOf = ({ id }) => (id === 'B' ? { error: 'Blocked' } : { number: `N-${id}` });
      world.script.batch = [(_book, body) => ({ headers: JSON_TYPE, body: { results: body.map(resultOf) } })];
      await send({ id: 'A' }, { id: 'B' }, { id: 'C' });
      await reaches({ completed: 2, clarification: 1 });
      assert.deepEqual([await entries(), await found('N-C')], [{ A: 'N-A', C: 'N-C' }, ['C']]);
    });
  }

  it('opens a case where the reply has no value, and takes it from the recorded reply once the flow is mended', async () => {
    await world.deploy([callNode('a', [], remember('id', 'reply:nummer'))]);
    await send({ id: 'A' });
    const item = await world.asks('not-remembered');
    assert.match(item.cause, /“reply:nummer” has no value/);
    await world.redeploy([callNode('a', [], remember())]);
    await world.reprocess(item);
    await world.completes();
    assert.deepEqual([booked(), await entries()], [['a'], { A: 'N1' }]);
  });

  it('outlasts a crash, after which the recorded reply does not undo a correction', async () => {
    await world.deploy([callNode('a', 'b', remember()), callNode('b', [], { effect: 'repeatable' })]);
    world.script.b = [() => new Promise(() => {})];
    await send({ id: 'A' });
    await until(() => world.sentTo('b').length === 1);
    assert.deepEqual(await entries(), { A: 'N1' });
    await world.save({ A: 'corrected' });
    await world.crash();
    await until(() => world.sentTo('b').length === 2, 'the retry', 50_000);
    await world.completes();
    assert.deepEqual([booked(), await entries()], [['a', 'b'], { A: 'corrected' }]);
  });

  it('ends the wait of another record, and matches in no other letter case', async () => {
    const map = lookUp('m', 'order', [{ from: 'customer', table: world.table, missing: 'wait' }]);
    const ways = branch('a', 'payload.kind', [
      ['order', 'm'],
      ['else', 'customer'],
    ]);
    await world.deploy([ways, map, callNode('order'), callNode('customer', [], remember())]);
    await send({ id: 1, kind: 'order', customer: 'aB' }, { id: 2, kind: 'order', customer: 'ab' });
    await reaches({ waiting: 2 });
    await send({ id: 'aB' });
    await reaches({ waiting: 1, completed: 2 });
    assert.deepEqual(booked('order'), [{ id: 1, kind: 'order', customer: 'N1' }]);
  });

  it('is undone by an erasure, with the trail, while codes and other people stay', async () => {
    const searchFields = [{ name: 'E-mail', field: 'email' }];
    await world.deploy([callNode('a', [], remember('account'))], { searchFields });
    await send({ id: 1, account: 71, email: 'ann@example.org' }, { id: 2, account: 72, email: 'bob@example.org' });
    await reaches({ completed: 2 });
    await world.save({ 'Ann@example.org': 'VIP', 1: 'a code' }, world.other);
    const { others } = await world.call('POST', 'erase', { search: 'ann@example.org' });
    assert.ok(others >= 2);
    assert.deepEqual([Object.keys(await entries()), await entries(world.other)], [['72'], { 1: 'a code' }]);
    const keys = [...(await world.trail()), ...(await world.trail(world.other))].map(({ key }) => key);
    assert.deepEqual(keys, ['72', '1']);
    assert.equal((await world.red.get('tables')).items.find(({ name }) => name === world.table).size, 1);
  });
});
