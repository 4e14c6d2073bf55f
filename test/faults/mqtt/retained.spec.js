// A broker sends its retained values after every start and deploy. A target must get each once, and miss no new one.
const assert = require('node:assert/strict');
const { dispatch, fn, httpIn, node, result, route, rule, signal, split, step } = require('../../support/flows/flows');
const { SESSION, mqttFlows } = require('../../support/flows/mqtt-flows');
const { chosenDatabases } = require('../../support/needs');
const { onEachStore } = require('../../support/node-red/on-each-store');
const { until } = require('../../support/wait');

const value = (n, id = 'meter') => ({ id, n });

onEachStore('A retained MQTT message', (world, kind) => {
  const mqtt = mqttFlows(world);
  const direct = (input) => [mqtt.input(mqtt.id, input), ...mqtt.booking({ key: 'id' })];
  const reasons = async () => (await world.operations('status=skipped')).map(({ reason }) => reason);
  async function expectBooked(...expected) {
    await until(() => world.target.booked().length >= expected.length, `${expected.length} bookings`);
    await mqtt.settled();
    assert.deepEqual(
      world.target.booked().map(({ n }) => n),
      expected,
    );
    assert.deepEqual(await mqtt.cases(), []);
  }

  const SUBSCRIPTIONS = [
    ['MQTT 3.1.1', {}, 1],
    ['MQTT 3.1.1 and QoS 0', {}, 0],
    ['MQTT 3.1.1, a session and QoS 2', SESSION, 2],
    ['MQTT 5 and QoS 0', { protocolVersion: '5' }, 0],
    ['MQTT 5 and a session', { protocolVersion: '5', ...SESSION }, 1],
    ['MQTT 5 without the publisher’s flag', { protocolVersion: '5' }, 1, { rap: false }],
  ];
  // A subscription decides what is asked of the store, and each database answers alike. So they take turns.
  const inTurn = SUBSCRIPTIONS.filter((_, index) => chosenDatabases[index % chosenDatabases.length] === kind);
  for (const [name, connection, qos, input] of inTurn) {
    it(`arrives once through deploys and a crash, while live ones may repeat, with ${name}`, async () => {
      await mqtt.retain(value(1), { qos });
      await mqtt.deploy(direct(input), connection);
      await mqtt.publish(value(5), { qos });
      await expectBooked(1, 5);
      await mqtt.redeploy();
      await mqtt.redeploy();
      await expectBooked(1, 5);

      for (const n of [1, 7, 7]) await mqtt.retain(value(n), { qos });
      for (const n of [5, 5]) await mqtt.publish(value(n), { qos });
      await expectBooked(1, 5, 1, 7, 7, 5, 5);
      await mqtt.restart();
      await mqtt.retain(value(7), { qos });
      await expectBooked(1, 5, 1, 7, 7, 5, 5, 7);

      await mqtt.restart(() => mqtt.retain(value(8), { qos }), 'SIGTERM');
      await mqtt.retain('', { qos });
      await mqtt.settled();
      await mqtt.redeploy();
      await mqtt.retain(value(8), { qos });
      await expectBooked(1, 5, 1, 7, 7, 5, 5, 7, 8, 8);
    });
  }

  for (const [name, connection, skipped] of [
    ['arrives with MQTT 5', { protocolVersion: '5' }, []],
    ['arrives with a session', SESSION, []],
    ['is otherwise shown as skipped', {}, ['retained']],
  ]) {
    it(`that has gone back to an earlier value while Node-RED was away ${name}`, async () => {
      await mqtt.deploy(direct(), connection);
      for (const n of [1, 2]) await mqtt.retain(value(n));
      await expectBooked(1, 2);
      await mqtt.restart(() => mqtt.retain(value(1)));
      await expectBooked(1, 2, ...(skipped.length > 0 ? [] : [1]));
      assert.deepEqual(await reasons(), skipped);
      for (const { id } of await world.operations('status=skipped')) {
        await world.call('POST', `operations/${id}/resend`, {});
        await expectBooked(1, 2, 1);
      }
    });
  }

  it('is known for each topic and each node, and after many live ones', async () => {
    await mqtt.deploy(direct());
    for (const topic of ['a', 'b']) await mqtt.retain(value(1), { topic });
    const many = Array.from({ length: 50 }, (_, index) => 100 + index);
    for (const n of many) await mqtt.publish(value(n));
    await expectBooked(1, 1, ...many);
    await mqtt.deploy([mqtt.input([mqtt.id, 'added']), ...mqtt.booking({ key: 'id' }), route('added', 'end')]);
    await expectBooked(1, 1, ...many);
    assert.equal((await world.operations('route=added&status=completed')).length, 2);
  });

  it('arrives with all its parts, once, through other nodes and a dispatch, and still reaches a side branch', async () => {
    await mqtt.retain([value(1), value(1), value(2)]);
    await mqtt.deploy([
      mqtt.input(['parts', 'display']),
      fn('display', `node.log('${mqtt.id} shown')`),
      split('parts', 'stamp'),
      fn('stamp', 'return { payload: { ...msg.payload, at: Date.now() } }', 'sort'),
      dispatch('sort', [rule('all')], [[mqtt.id]]),
      ...mqtt.booking({ key: 'id' }),
    ]);
    await mqtt.publish([value(5)]);
    await expectBooked(1, 1, 2, 5);
    await mqtt.redeploy();
    await expectBooked(1, 1, 2, 5);
    assert.deepEqual(
      [await reasons(), world.red.log.split(`${mqtt.id} shown`).length - 1],
      [Array(3).fill('retained'), 3],
    );
  });

  it('that is invalid opens one case', async () => {
    await mqtt.retain('{"id":');
    await mqtt.deploy(direct());
    await mqtt.redeploy();
    assert.deepEqual(
      (await mqtt.cases()).map(({ error }) => error.code),
      ['broken-json'],
    );
  });

  for (const protocolVersion of ['4', '5']) {
    it(`is one signal, however often it comes, with protocol version ${protocolVersion}`, async () => {
      const name = `${mqtt.id}-paid`;
      await mqtt.retain(value(1));
      await mqtt.deploy(
        [
          mqtt.input(name),
          signal(name, 'told', { value: 'id' }),
          fn('told', `node.log('${name} passed on')`),
          httpIn('/in', mqtt.id),
          route(mqtt.id, 'wait', { key: 'id' }),
          step('wait', 'take', { wait: 'signal', signal: name }),
          fn('take', 'return { payload: msg.signal }', 'erp'),
          ...mqtt.booking().slice(1),
        ],
        { protocolVersion },
      );
      await mqtt.publish(value(5));
      await mqtt.settled();
      await mqtt.redeploy();
      await mqtt.retain('');
      await world.send({ id: 'meter' });
      await expectBooked(1);
      assert.equal(world.red.log.split(`${name} passed on`).length - 1, 2);
    });

    it(`that is empty opens no case and is not sent, with protocol version ${protocolVersion}`, async () => {
      await mqtt.deploy(
        [
          mqtt.input([mqtt.id, 'parse', 'strict']),
          node('parse', 'json', { action: 'obj', property: 'payload', to: 'parsed' }),
          route('parsed', 'end'),
          route('strict', 'end', { key: 'id' }),
          ...mqtt.booking(),
        ],
        { protocolVersion },
      );
      await mqtt.retain(value(1));
      await mqtt.retain('');
      await expectBooked(1);
      assert.deepEqual(
        [await mqtt.cases('parsed'), await mqtt.cases('strict'), await reasons()],
        [[], [], ['empty', 'empty']],
      );
    });

    it(`is not what an empty message on a topic without values is taken for, with protocol version ${protocolVersion}`, async () => {
      await mqtt.deploy([mqtt.input(mqtt.id), route(mqtt.id, 'end', { key: 'msg:topic' }), result('end')], {
        protocolVersion,
      });
      for (const _ of [1, 2]) await mqtt.publish('', { topic: 'bell' });
      assert.deepEqual(
        (await world.ended(mqtt.id, 2)).map(({ status }) => status),
        ['completed', 'completed'],
      );
    });
  }
});
