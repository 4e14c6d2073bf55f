// Test, Replay, Create rule and the outlook, held against what live traffic does.
const assert = require('node:assert/strict');
const { dispatch, fn, httpIn, node, result, route, rule, tab } = require('../support/flows/flows');
const { shareNodeRed } = require('../support/node-red/shared-node-red');

const [orders, refunds] = [rule('orders', 'type', 'order'), rule('refunds', 'type', 'refund')];
const changing = (flows, id, properties) => flows.map((each) => (each.id === id ? { ...each, ...properties } : each));
const without = (flows, ...ids) => flows.filter(({ id }) => !ids.includes(id));

describe('One evaluator for the whole way in', () => {
  const world = shareNodeRed();
  let id;
  let count = 0;
  beforeEach(() => void (id = `shop${++count}`));

  const shop = (rules, wires, properties) =>
    tab(
      { ...httpIn('/in', id), id: 'in' },
      dispatch(id, rules, wires, properties),
      route('ERP', 'end'),
      route('Bank', 'end'),
      result('end'),
    );
  const send = async (payload) => (await world.red.post('/in', payload)).body;
  async function ask(call, body) {
    const answer = await world.red.api('POST', call, body);
    assert.equal(answer.status, 200, JSON.stringify(answer.body));
    return answer.body;
  }
  const test = (flows, payload) => ask('lookup', { node: id, flows, payload });
  const replay = (request) => ask('replay', { node: id, ...request });
  const movesOf = ({ moves }) =>
    moves.map(({ fromTargets, toTargets, count }) => `${count} ${fromTargets} → ${toTargets}`);
  const cases = async (route = id) => (await world.red.get(`cases?status=open&route=${route}&limit=200`)).items;

  describe('with a target on another tab', () => {
    const linked = (wires, properties) => [
      ...shop([orders], [wires], properties),
      node('out', 'link out', { name: 'To desk', links: ['entry'], wires: [] }),
      fn('shape', 'return msg', 'out'),
      { id: 'far', type: 'tab', label: 'Service' },
      node('entry', 'link in', { z: 'far', links: ['out'], to: 'Desk' }),
      route('Desk', 'done', { z: 'far' }),
      result('done', { z: 'far' }),
    ];
    const intoSubflow = (flows) => [
      ...flows.map((each) => (each.z === 'far' ? { ...each, z: 'sub' } : each)),
      { id: 'sub', type: 'subflow', name: 'Sub', in: [], out: [] },
      node('instance', 'subflow:sub', { z: 'far' }),
    ];
    const CUTS = {
      'moving it into a subflow': [intoSubflow, /“To desk” leads nowhere/],
      'deleting the route': [
        (flows) => without(flows, 'Desk').map((each) => (each.id === 'entry' ? { ...each, wires: [[]] } : each)),
        /“link in” leads nowhere/,
      ],
      'deleting its link node': [(flows) => without(flows, 'entry'), /“To desk” leads nowhere/],
      'disabling its tab': [(flows) => changing(flows, 'far', { disabled: true }), /“Service” is disabled/],
      'disabling the route': [(flows) => changing(flows, 'Desk', { d: true }), /“Desk” is disabled/],
    };

    for (const [how, [cut, cause]] of Object.entries(CUTS)) {
      it(`a target cut off by ${how} makes a case beside a second target, and Test says so`, async () => {
        const flows = cut(linked(['out', 'ERP']));
        await world.red.deploy(flows);
        assert.equal((await send({ type: 'order' })).status, 'clarification');
        const [item] = await cases();
        assert.match(item.cause, cause);
        assert.equal((await test(flows, { type: 'order' })).error.message, item.cause);
        assert.deepEqual(await world.operations('route=ERP'), []);

        await world.red.deploy(linked(['out', 'ERP']));
        await ask(`cases/${item.id}/reprocess`, {});
        for (const target of ['ERP', 'Desk']) assert.equal((await world.ended(target))[0].status, 'completed');
      });
    }

    it('a cut link makes a case behind a Function and in forward mode too', async () => {
      for (const flows of [linked(['shape']), linked(['out'], { mode: 'forward' })]) {
        // A dispatch that forwards answers no caller.
        const answering = [...changing(flows, 'in', { wires: [[id, 'ok']] }), node('ok', 'http response')];
        await world.red.deploy(without(flows[2].mode ? answering : flows, 'entry'));
        await send({ type: 'order' });
      }
      assert.deepEqual(
        (await world.ended(id, 2)).map(({ status }) => status),
        ['clarification', 'clarification'],
      );
    });

    it('a disabled Debug node and the id of a deleted link are no dead targets', async () => {
      const flows = [...linked(['out', 'log']), node('log', 'debug', { d: true, wires: [] })];
      await world.red.deploy(changing(flows, 'out', { links: ['entry', 'long gone'] }));
      await send({ type: 'order' });
      assert.equal((await world.ended('Desk'))[0].status, 'completed');
    });
  });

  describe('with a way on which no node works', () => {
    const back = node('back', 'link out', { mode: 'return', wires: [] });
    const through = { id: 'P', type: 'subflow', in: [{ wires: [] }], out: [{ wires: [{ id: 'P', port: 0 }] }] };
    const calling = (links, more) => node('x', 'link call', { links, timeout: '5', to: 'ERP', ...more });
    const loop = [node('x', 'link out', { links: ['again'], wires: [] }), node('again', 'link in', { to: 'x' })];
    const WAYS = {
      'an open subflow': [[node('x', 'subflow:P'), through], /“subflow” leads nowhere/],
      'a return without a caller': [[{ ...back, id: 'x' }], /none is waiting/],
      'such a return behind a Function': [[fn('x', 'return msg', 'back'), back], /none is waiting/],
      'a call of a deleted link': [[calling(['gone'])], /“link call” leads nowhere/],
      'a disabled Function': [[fn('x', 'return msg', [], { d: true })], /“x” is disabled/],
      'a loop of links': [loop, /“link out” leads nowhere/],
    };

    for (const [name, [nodes, cause]] of Object.entries(WAYS)) {
      it(`${name} makes a case, and Test says so`, async () => {
        const flows = [...shop([orders], [['x']]), ...nodes];
        await world.red.deploy(flows);
        assert.equal((await send({ type: 'order' })).status, 'clarification');
        const [item] = await cases();
        assert.match(item.cause, cause);
        assert.equal((await test(flows, { type: 'order' })).error.message, item.cause);
      });
    }

    it('a call that returns is sound, also by name, and through a dispatch that forwards', async () => {
      const called = (to) => [node('entry', 'link in', { to }), back];
      for (const flows of [
        [...shop([orders], [['x']]), calling(['entry']), ...called('back')],
        [...shop([orders], [['x']]), calling([], { linkType: 'dynamic' }), ...called('back')],
        [...shop([orders], [['back']], { mode: 'forward' }), ...called(id)],
      ]) {
        assert.equal((await test(flows, { type: 'order' })).error, undefined);
      }
    });

    it('Test and Replay warn of a route that reaches no end', async () => {
      const flows = shop([orders], [['ERP']]);
      await world.red.deploy(flows);
      assert.deepEqual((await test(flows, { type: 'order' })).results[0].warnings, []);
      const open = changing(flows, 'end', { d: true });
      assert.match((await test(open, { type: 'order' })).results[0].warnings[0], /^At “ERP”: .*no result node/);
      assert.match((await replay({ flows: open })).caveats[0], /^At “ERP”: .*no result node/);
    });
  });

  it('Test follows a message through a further dispatch', async () => {
    const next = dispatch('Next', [rule('eu', 'region', 'eu')], [['ERP']]);
    const flows = changing([...shop([orders], [['Next']]), next], 'ERP', { key: 'number' });
    const causeOf = async (more) => (await test(flows, { type: 'order', ...more })).error?.message;
    assert.match(await causeOf({}), /^At “Next”: No rule matches/);
    assert.match(await causeOf({ region: 'eu' }), /^At “ERP”: .*number/);
    assert.equal(await causeOf({ region: 'eu', number: 1 }), undefined);
  });

  it('Replay judges a changed setting, or says that it cannot', async () => {
    const flows = shop([orders], [['ERP']], { each: 'lines' });
    await world.red.deploy(flows);
    await send({ lines: [{ type: 'order' }] });
    const under = (settings) => replay({ flows: changing(flows, id, settings) });
    assert.match((await under({ format: 'xml' })).newCases[0].cause, /was JSON/);
    for (const settings of [{}, { format: 'json' }, { format: 'xml' }])
      assert.deepEqual((await under(settings)).caveats, []);
    for (const settings of [
      { each: 'items' },
      { each: '' },
      { format: 'csv' },
      { sender: 'github' },
      { deliveryId: 'id' },
    ]) {
      assert.match((await under(settings)).caveats.join(), /cannot be tried.*concerned: 1/, JSON.stringify(settings));
    }
  });

  it('Replay names each field that is not stored', async () => {
    await world.red.deploy(shop([orders], [['ERP']]));
    const lost = ['msg:req.method', 'msg:req.originalUrl', 'msg:cookies.a', 'msg:req.headers.authorization'];
    const kept = ['msg:req.query.shop', 'msg:topic', 'msg:payload.type', 'header:x-shop'];
    const { unstored } = await replay({ rules: [...lost, ...kept].map((field) => rule(field, field, 'x')) });
    assert.deepEqual(unstored, lost);
  });

  it('Test gives the cause that live traffic gets from the schema, each, a transform, and the target’s key and schema', async () => {
    const cutting = { ...orders, transforms: [{ target: 'root', source: 'body' }] };
    const own = shop([cutting, refunds], [['ERP'], []], { each: 'all', schema: { required: ['type'] } });
    const flows = changing(own, 'ERP', { key: 'number', schema: { properties: { total: { type: 'number' } } } });
    await world.red.deploy(flows);
    const codes = [];
    for (const payload of [
      {},
      ...[{}, { type: 'refund' }, { type: 'order' }].map((record) => ({ all: [record] })),
      ...[{}, { number: 1, total: 'x' }].map((body) => ({ all: [{ type: 'order', body }] })),
    ]) {
      const { error } = await test(flows, payload);
      await send(payload);
      const [newest] = [...(await cases()), ...(await cases('ERP'))].sort((a, b) => b.id - a.id);
      assert.equal(error.message.replace('At “ERP”: ', ''), newest.cause);
      codes.push(error.code);
    }
    assert.deepEqual(codes, [
      'no-records',
      'schema-misfit',
      'output-not-wired',
      'transform-failed',
      'missing-key',
      'schema-misfit',
    ]);

    const good = { type: 'order', body: { number: 1 } };
    const { error, records, caseCount, laterCases } = await test(flows, { all: [good, { ...good, body: {} }] });
    assert.deepEqual([error, records, caseCount, laterCases[0].record], [undefined, 2, 1, 2]);
  });

  it('Replay counts by destination: a moved wire, a renamed output, and rules sorted so that ports shift', async () => {
    const flows = shop([orders, refunds], [['ERP'], ['Bank']]);
    await world.red.deploy(flows);
    for (const type of ['order', 'order', 'refund']) await send({ type });
    const reviewed = async (draft) =>
      movesOf(await ask('replay', (await ask('draft/review', { flows: draft })).replays[0].request));

    assert.deepEqual(await reviewed(changing(flows, id, { wires: [['Bank'], ['Bank']] })), ['2 ERP → Bank']);
    const renamed = [{ ...orders, to: 'sales' }, refunds];
    assert.deepEqual(await reviewed(changing(flows, id, { rules: renamed })), []);
    assert.deepEqual(movesOf(await replay({ rules: renamed })), []);
    const swapped = ['2 ERP → Bank', '1 Bank → ERP'];
    assert.deepEqual(await reviewed(changing(flows, id, { rules: [refunds, orders] })), swapped);
    assert.deepEqual(movesOf(await replay({ rules: [refunds, orders] })), swapped);
    assert.deepEqual(await reviewed(changing(flows, id, { rules: [refunds, orders], wires: [['Bank'], ['ERP']] })), []);

    await world.red.deploy(changing(flows, id, { rules: [refunds, orders] }));
    assert.deepEqual(movesOf(await replay({})), swapped);
  });

  it('Replay counts the messages that a target’s new key would refuse, and the outlook sees a fix on the route', async () => {
    const flows = shop([orders], [['ERP']]);
    await world.red.deploy(flows);
    for (const number of [1, undefined]) await send({ type: 'order', number });
    const keyed = changing(flows, 'ERP', { key: 'number' });
    const { replays } = await ask('draft/review', { flows: keyed });
    const { changed, newCases } = await ask('replay', replays[0].request);
    assert.deepEqual([changed, newCases.map(({ operations }) => operations.length)], [[], [1]]);
    assert.match(newCases[0].cause, /^At “ERP”: .*number/);

    await world.red.deploy(keyed);
    await send({ type: 'order' });
    const [item] = await cases('ERP');
    const outlook = async (draft) => (await ask(`cases/${item.id}/outlook`, { flows: draft })).draft;
    assert.deepEqual(
      [await outlook(flows), await outlook(changing(keyed, 'ERP', { attempts: 3 }))],
      ['fixes', 'changes'],
    );
  });

  it('Create rule clears no record that lacks the target’s key, and Last 100 counts all of 136 cases', async () => {
    const flows = changing(shop([orders], [['ERP']], { each: '$[*]' }), 'Bank', { key: 'iban' });
    await world.red.deploy(flows);
    await send(
      Array.from({ length: 136 }, (_, index) => ({ type: 'refund', ...(index >= 12 && { iban: `DE${index}` }) })),
    );
    const [item] = (await cases()).slice(-1);
    const counts = async (choice) => {
      const { cleared, refused } = await ask(`cases/${item.id}/proposal`, { flows, ...choice });
      return [cleared.length, ...refused.map(({ operations }) => operations.length)];
    };
    assert.deepEqual(await counts({ route: 'Bank' }), [124, 12]);
    assert.deepEqual(await counts({ output: 'orders' }), [136]);

    const draft = changing(flows, id, { rules: [orders, refunds], wires: [['ERP'], ['Bank']] });
    const { checked, cleared, openCases } = await replay({ flows: draft, limit: 100 });
    assert.deepEqual([checked, cleared.length, openCases], [100, 124, 136]);
    assert.equal((await ask(`cases/${item.id}/outlook`, { flows: draft })).draft, 'changes');
  });

  it('an unnamed rule is Rule 2, and unnamed nodes and subflow instances get names that differ', async () => {
    const large = { id: 'a1b2c3d4e5f60718', to: 'orders', when: [[{ field: 'total', op: 'gt', value: '9' }]] };
    await world.red.deploy([
      ...shop([orders, large], [['ERP']]).map((each) => ({ ...each, name: '' })),
      { id: 'sub', type: 'subflow', name: 'Booking', in: [], out: [] },
      route('book', [], { z: 'sub' }),
      node('one', 'subflow:sub'),
      node('two', 'subflow:sub'),
    ]);
    await send({ total: 'many' });
    assert.match((await cases())[0].cause, /^Rule 2 cannot be decided/);
    await send({ total: 10 });
    assert.equal((await world.ended('ERP'))[0].ruleName, '2');
    const names = new Map((await world.red.get('routes')).items.map((each) => [each.id, each.name]));
    assert.deepEqual(
      [id, 'ERP', 'Bank', 'one-book', 'two-book'].map((each) => names.get(each)),
      ['Dispatch 1', 'Route 1', 'Route 2', 'Booking #1 / book', 'Booking #2 / book'],
    );
  });
});
