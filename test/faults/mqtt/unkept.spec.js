// An MQTT message that fails before it is stored is acknowledged only once a case says so.
const assert = require('node:assert/strict');
const { branch, call, fn, node, result, route, signal, split, step } = require('../../support/flows/flows');
const { SESSION, mqttFlows } = require('../../support/flows/mqtt-flows');
const { onEachStore } = require('../../support/node-red/on-each-store');

const ORDER = { id: 'SO-1', password: 'opensesame-77' };
const THROW = 'throw new Error(`Nobody signs in with ${msg.payload.password}`)';

onEachStore('An MQTT message that is not kept', (world) => {
  const mqtt = mqttFlows(world);
  /** `nodes` lie before the route, and begin with `a`. */
  const deploy = (nodes = [], { input, ...properties } = {}) =>
    mqtt.deploy([mqtt.input(nodes.length > 0 ? 'a' : mqtt.id, input), ...nodes, ...mqtt.booking(properties)], SESSION);
  async function casesAfter(payload, options) {
    await mqtt.publish(payload, options);
    await mqtt.settled();
    return Promise.all((await mqtt.cases()).map(({ id }) => world.red.get(`cases/${id}`)));
  }

  for (const qos of [1, 2]) {
    it(`for its size has a case with its masked beginning, with QoS ${qos}`, async () => {
      await deploy();
      const payload = JSON.stringify({ ...ORDER, again: ORDER.password, note: 'é'.repeat(9 << 20) });
      const [{ id, cause, record }, ...others] = await casesAfter(payload, { qos });
      const size = Buffer.byteLength(payload);
      assert.match(
        cause,
        new RegExp(`of ${size} bytes on the topic “${mqtt.id}/a” was not kept.*larger than the limit.*beginning`),
      );
      assert.deepEqual([record.properties, others], [{ topic: `${mqtt.id}/a`, qos, size }, []]);
      assert.ok(record.payload.startsWith('{"id":"SO-1"') && record.payload.length < 2100);
      assert.doesNotMatch(record.payload, /opensesame/);
      const german = await world.red.api('GET', `cases/${id}`, undefined, { 'accept-language': 'de' });
      assert.match(german.body.cause, /nicht übernommen.*überschreitet die Grenze/);
    });
  }

  const broken = { rules: [{ t: 'set', p: 'payload', pt: 'msg', to: '(', tot: 'jsonata' }] };
  const nested = '['.repeat(300) + ']'.repeat(300);
  for (const [what, nodes, cause, payload = ORDER, properties] of [
    ['it is nested too deeply', () => [], /256/, nested, { input: { datatype: 'buffer' } }],
    ['it has too many records', () => [], /10001|10,001/, Array(10_001).fill(1), { each: '$[*]' }],
    ['MQTT In cannot parse it', () => [], /“mqtt in” reported an error/, '{"id":', { input: { datatype: 'json' } }],
    ['a Function throws', () => [fn('a', THROW, mqtt.id)], /“a” reported an error: .*Nobody signs in/],
    [
      'a Function reports an error later',
      () => [fn('a', 'setTimeout(() => { node.error("late"); node.done() }, 50)', mqtt.id)],
      /late/,
    ],
    [
      'a node has invalid settings',
      () => [node('a', 'change', { ...broken, to: mqtt.id })],
      /“change” takes no messages/,
    ],
    [
      'a parser fails',
      () => [node('a', 'xml', { property: 'payload', to: mqtt.id })],
      /“xml” reported an error/,
      '<a>',
    ],
    [
      'a Catch node only logs it',
      () => [fn('a', THROW, mqtt.id), node('catch', 'catch', { to: 'log' }), fn('log', '')],
      /Nobody/,
    ],
    [
      'a node in a link call throws',
      () => [
        node('a', 'link call', { links: ['called'], timeout: '1', to: mqtt.id }),
        node('called', 'link in', { to: 'inner' }),
        fn('inner', THROW, 'back'),
        node('back', 'link out', { mode: 'return', wires: [] }),
      ],
      /“inner” reported an error/,
    ],
  ]) {
    it(`because ${what} has a case with its payload`, async () => {
      await deploy(nodes(), properties);
      const [item, ...others] = await casesAfter(payload);
      assert.match(item.cause, cause);
      assert.deepEqual([item.error.code, others, world.target.booked()], ['mqtt-not-kept', [], []]);
      if (payload === ORDER) assert.equal(item.record.payload.id, ORDER.id);
      else assert.deepEqual(item.record.payload, payload);
      assert.doesNotMatch(JSON.stringify(item), /opensesame/);
    });
  }

  it('is found by its key, holds up no later record, shares a group with its like, and can only be closed', async () => {
    await deploy([fn('a', `if (msg.payload.password) ${THROW}; return msg`, mqtt.id)], { key: 'id' });
    await mqtt.publish(ORDER);
    await mqtt.publish({ ...ORDER, id: 'SO-2', more: true }, { topic: 'b' });
    const [first, second] = await casesAfter({ id: ORDER.id });
    assert.deepEqual([world.target.booked(), first.group], [[{ id: ORDER.id }], second.group]);
    assert.deepEqual(
      (await world.operations('search=SO-2')).map(({ id }) => id),
      [second.operation],
    );
    const refused = async (path, body) => (await world.red.api('POST', path, body)).body.code;
    for (const body of [{}, { payload: { id: 1 } }])
      assert.equal(await refused(`cases/${first.id}/reprocess`, body), 'mqtt-is-no-record');
    await world.call('POST', `cases/${first.id}/close`, {});
    assert.equal(await refused(`operations/${first.operation}/resend`, {}), 'mqtt-is-no-record');
  });

  it('says so if one of its parts was stored, or the reply of a call that has failed', async () => {
    world.target.answer = (body) => (body.id === 'bad' ? 500 : 200);
    await deploy([
      branch('a', 'topic', [
        [`${mqtt.id}/a`, 'parts'],
        ['else', 'look-up'],
      ]),
      split('parts', 'check'),
      fn('check', `if (msg.payload.password) ${THROW}; return msg`, mqtt.id),
      call('look-up', world.target.url, mqtt.id),
    ]);
    await casesAfter([{ id: 1 }, ORDER]);
    const [ofPart, ofCall] = await casesAfter({ id: 'bad' }, { topic: 'b' });
    assert.match(ofPart.cause, /“check” reported.*is stored/);
    assert.match(ofCall.cause, /500.*is stored/);
  });

  it('has its case on the route that waits for its signal', async () => {
    await mqtt.deploy([
      mqtt.input('paid'),
      signal('paid', [], { value: 'order' }),
      route('other', 'end'),
      route(mqtt.id, 'wait', { key: 'id' }),
      step('wait', 'end', { wait: 'signal', signal: 'paid' }),
      result('end'),
    ]);
    const [{ cause, node: failed }] = await casesAfter(ORDER);
    assert.deepEqual([failed.id, /order/.test(cause)], ['paid', true]);
  });

  it('shows no content to a team while it may be another’s', async () => {
    await deploy([fn('a', THROW, [mqtt.id, 'payroll']), route('payroll', 'end', { team: 'hr' })], { team: 'sales' });
    const [item] = await casesAfter(ORDER);
    assert.match(item.cause, /another team’s/);
    assert.doesNotMatch(JSON.stringify(item), /SO-1/);
  });

  it('has one case although it is retained, and arrives once the flow is mended', async () => {
    await deploy([fn('a', THROW, mqtt.id)]);
    await casesAfter(ORDER, { retain: true });
    await mqtt.redeploy();
    await deploy([fn('a', 'return msg', mqtt.id)]);
    assert.deepEqual([(await mqtt.cases()).length, world.target.booked()], [1, [ORDER]]);
  });

  const limited = { pauseType: 'rate', rate: '1', nbRateUnits: '1', rateUnits: 'hour', drop: true };
  for (const [what, nodes, booked, options] of [
    ['a Switch drops it', () => [branch('a', 'payload.id', [['other', mqtt.id]])], 0],
    ['a Filter drops it', () => [node('a', 'rbe', { func: 'rbe', property: 'payload', to: mqtt.id })], 1],
    ['a rate limit drops it', () => [node('a', 'delay', { ...limited, to: mqtt.id })], 1],
    ['a Function returns nothing', () => [fn('a', 'return null', mqtt.id)], 0],
    ['only a side branch fails', () => [fn('a', 'return msg', [mqtt.id, 'side']), fn('side', THROW)], 2],
    [
      'a Catch node brings it to the route',
      () => [fn('a', THROW, mqtt.id), node('catch', 'catch', { to: mqtt.id })],
      2,
    ],
    ['it has QoS 0', () => [fn('a', THROW, mqtt.id)], 0, { qos: 0 }],
  ]) {
    it(`has no case if ${what}`, async () => {
      await deploy(nodes());
      await mqtt.publish(ORDER, options);
      assert.deepEqual([await casesAfter(ORDER, options), world.target.booked().length], [[], booked]);
    });
  }
});
