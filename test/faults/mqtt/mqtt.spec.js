const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { DatabaseSync } = require('node:sqlite');
const {
  branch,
  call,
  delay,
  dispatch,
  fn,
  gather,
  node,
  result,
  route,
  rule,
  signal,
  split,
  tab,
} = require('../../support/flows/flows');
const { NodeRed, onEachVersion, scratchFolder } = require('../../support/node-red/node-red');
const { startBroker } = require('../../support/servers/broker');
const { relayTo } = require('../../support/servers/relay');
const { startTarget } = require('../../support/servers/target');
const { until } = require('../../support/wait');

const range = (first, last) => Array.from({ length: last - first + 1 }, (_, index) => first + index);
const orders = (first, last, more) => range(first, last).map((id) => ({ id, ...more }));
const mqttIn = (topic, to, properties) =>
  node(`in-${topic}`, 'mqtt in', {
    topic,
    qos: '2',
    datatype: 'auto-detect',
    rap: true,
    broker: 'broker',
    to,
    ...properties,
  });

describe('MQTT', () => {
  let broker, relay, target, red, folder, session, redScript;
  /** The MQTT nodes are the same in each version, but Link, Function and Delay are not. */
  const itOnEachVersion = onEachVersion((script) => (redScript = script));
  let sessions = 0;
  before(async function () {
    broker = await startBroker(this);
  });
  after(() => broker?.stop());
  beforeEach(async () => {
    [relay, target, folder] = [await relayTo(broker.url), await startTarget(), scratchFolder()];
    redScript = undefined;
    session = `shop${++sessions}x`;
  });
  afterEach(async () => {
    await red?.stop();
    relay.close();
    target.close();
    fs.rmSync(folder, { recursive: true });
  });

  const flowsOf = (nodes, connection) =>
    tab(nodes, {
      id: 'broker',
      type: 'mqtt-broker',
      broker: relay.url,
      clientid: session,
      cleansession: false,
      autoUnsubscribe: false,
      protocolVersion: '4',
      keepalive: '60',
      ...connection,
    });
  const storeFile = () => path.join(folder, 'dispatch.sqlite');

  async function start(nodes, settings, connection) {
    red = await NodeRed.start({
      redScript,
      flows: flowsOf(nodes, connection),
      settings: { mqttReconnectTime: 50, dispatch: settings },
      env: { DISPATCH_DATABASE: storeFile() },
    });
    const inputs = nodes.filter(({ type }) => type === 'mqtt in').length;
    const steps = connection?.protocolVersion === '5' ? 2 : 1;
    await until(() => broker.count(`Sending SUBACK to ${session}`) >= inputs * steps, 'the subscriptions');
  }

  const acknowledged = () =>
    broker.count(`Received PUBACK from ${session}`) + broker.count(`Received PUBREC from ${session}`);
  const booking = (properties) => [route('orders', 'erp', properties), call('erp', target.url, 'done'), result('done')];
  const booked = () => target.booked().map(({ id }) => id);

  /** The business keys of the stored operations, oldest first. */
  function storedKeys() {
    const database = new DatabaseSync(storeFile(), { readOnly: true });
    const rows = database.prepare('select key from operations where key is not null order by id').all();
    database.close();
    return rows.map(({ key }) => Number(key));
  }

  /** Returns the function that lets the target answer. */
  function stallTarget() {
    const released = Promise.withResolvers();
    target.answer = () => released.promise;
    return () => released.resolve(200);
  }

  for (const [qos, count] of [
    [1, 5000],
    [2, 1000],
  ]) {
    it(`loses none of ${count} messages with QoS ${qos} to kill -9`, async () => {
      await start([mqttIn('orders', 'orders'), route('orders', 'done', { key: 'id' }), result('done')]);
      await red.kill();
      await broker.publish('orders', orders(1, count), qos);
      await red.launch();
      await until(() => acknowledged() > count / 10);
      await red.kill();
      assert.ok(acknowledged() < count);
      assert.ok(storedKeys().length >= acknowledged());
      await red.launch();
      await until(() => acknowledged() >= count);
      await red.kill();
      assert.deepEqual([...new Set(storedKeys())], range(1, count));
    });
  }

  itOnEachVersion(
    'holds the broker back while the store is full, through pings, a reconnect and deploys, and keeps the order',
    async () => {
      const release = stallTarget();
      const nodes = (name) => [
        mqttIn('orders', 'out'),
        node('out', 'link out', { links: ['in'], wires: [] }),
        node('in', 'link in', { to: 'copy' }),
        fn('copy', 'return { payload: msg.payload };', 'sort'),
        dispatch('sort', [rule('all')], [['orders']], { name }),
        ...booking({ key: 'customer' }),
        mqttIn('pulse', 'log'),
        fn('log', 'node.warn("pulse seen");'),
      ];
      const connection = { keepalive: '1' };
      await start(nodes('first'), { maxWaiting: 10 }, connection);
      await broker.publish('orders', orders(1, 60, { customer: 7 }));
      await until(() => red.log.includes('They stay unacknowledged'));
      const pings = broker.count(`Sending PINGRESP to ${session}`);
      await until(() => broker.count(`Sending PINGRESP to ${session}`) >= pings + 2);
      await broker.publish('pulse', [1], 0);
      await until(() => red.log.includes('pulse seen'));
      assert.equal(broker.count(`Sending CONNACK to ${session}`), 1);

      relay.reset();
      await until(() => broker.count(`Sending CONNACK to ${session}`) === 2);
      assert.ok(acknowledged() <= 11);
      await red.deploy(flowsOf(nodes('second'), connection), 'nodes');
      release();
      await until(() => booked().length > 20);
      await red.deploy(flowsOf(nodes('third'), connection), 'full');
      await until(() => booked().includes(60));
      assert.deepEqual([...new Set(booked())], range(1, 60));
    },
  );

  it('lets no small message overtake a large one that waits for room', async () => {
    const release = stallTarget();
    await start([mqttIn('orders', 'orders'), ...booking({ each: 'lines', key: 'customer' })], { maxWaiting: 5 });
    const message = (first, last) => ({ lines: orders(first, last, { customer: 7 }) });
    await broker.publish('orders', [message(1, 3), message(4, 7), message(8, 8), message(100, 110), message(9, 9)]);
    await until(() => red.log.includes('They stay unacknowledged'));
    release();
    await until(() => acknowledged() === 5 && booked().includes(9));
    assert.deepEqual(booked(), range(1, 9));
  });

  it('waits for a store that is away, also before a signal node, with MQTT 5', async () => {
    const nodes = [mqttIn('paid', 'paid'), signal('paid', 'erp', { value: 'id' }), call('erp', target.url)];
    await start(
      [...nodes, route('orders', 'done'), result('done')],
      {},
      { protocolVersion: '5', sessionExpiry: '600' },
    );
    await broker.publish('paid', orders(1, 1), 2);
    await until(() => acknowledged() === 1);
    const other = new DatabaseSync(storeFile());
    await until(() => other.exec('begin immediate') ?? true);
    await broker.publish('paid', orders(2, 4), 2);
    await until(() => red.log.includes('They stay unacknowledged'));
    assert.equal(acknowledged(), 1);
    other.close();
    await until(() => acknowledged() === 4 && booked().length === 4);
    assert.deepEqual(
      booked().sort((a, b) => a - b),
      range(1, 4),
    );
    assert.doesNotMatch(red.log, /The broker forgets/);
  });

  itOnEachVersion(
    'acknowledges a message that has failed only once its case is stored, also across a deploy and a crash',
    async () => {
      const nodes = (name) => [
        mqttIn('orders', 'check', { name }),
        fn('check', 'throw new Error("bad order");', 'orders'),
        ...booking(),
      ];
      await start(nodes('first'));
      await red.get('cases');
      const other = new DatabaseSync(storeFile());
      await until(() => other.exec('begin immediate') ?? true);
      await broker.publish('orders', orders(1, 2));
      await until(() => red.log.includes('They stay unacknowledged'));
      await red.deploy(flowsOf(nodes('second')), 'nodes');
      await until(() => red.log.split('bad order').length > 4);
      await red.kill();
      assert.equal(acknowledged(), 0);
      other.close();
      await red.launch();
      await until(() => acknowledged() === 2);
      assert.equal((await red.get('cases')).items.length, 2);
    },
  );

  it('loses nothing of a broker that sends more than memory is to hold', async function () {
    const usual = broker;
    relay.close();
    broker = await startBroker(this, 0);
    try {
      relay = await relayTo(broker.url);
      const release = stallTarget();
      await start([mqttIn('orders', ['orders', 'count']), fn('count', 'node.warn("seen");'), ...booking()], {
        maxWaiting: 4,
      });
      await broker.publish('orders', orders(1, 45, { note: 'x'.repeat(1 << 20) }));
      const seen = () => red.log.split('] seen').length - 1;
      await until(() => seen() >= 32 && red.log.includes('They stay unacknowledged'));
      assert.ok(seen() < 45);
      release();
      await until(() => booked().length === 45);
      assert.deepEqual(new Set(booked()), new Set(range(1, 45)));
    } finally {
      await broker.stop();
      broker = usual;
    }
  });

  itOnEachVersion('follows a message through a subflow, a link call, a timer and a Trigger', async () => {
    const release = stallTarget();
    const later = 'setTimeout(() => { node.send(msg); node.done(); }, 5);';
    const ports = { in: [{ wires: [{ id: 'inner' }] }], out: [{ wires: [{ id: 'inner', port: 0 }] }] };
    const watchdog = { op1type: 'nul', op2type: 'str', op2: 'silent', duration: '1', units: 'hr', extend: true };
    await start(
      [
        { id: 'part', type: 'subflow', name: 'Part', ...ports },
        { ...delay('inner', 5, []), z: 'part' },
        mqttIn('orders', ['instance', 'watchdog']),
        node('watchdog', 'trigger', { ...watchdog, to: 'orders' }),
        node('instance', 'subflow:part', { to: 'ask' }),
        node('ask', 'link call', { links: ['asked'], timeout: '30', to: 'orders' }),
        node('asked', 'link in', { to: 'later' }),
        fn('later', later, 'back'),
        node('back', 'link out', { mode: 'return', wires: [] }),
        ...booking(),
      ],
      { maxWaiting: 2 },
    );
    await broker.publish('orders', orders(1, 10));
    await until(() => red.log.includes('They stay unacknowledged'));
    assert.ok(acknowledged() <= 4);
    release();
    await until(() => acknowledged() === 10 && booked().length === 10);
  });

  it('brings a long decimal to the target with its digits', async () => {
    await start([mqttIn('orders', 'orders', { datatype: 'buffer' }), ...booking({ key: 'id' })]);
    await broker.publish('orders', ['{"id":7712345678.1234567891,"total":19.899999999999999}']);
    await until(() => booked().length === 1);
    assert.deepEqual(target.booked(), [{ id: '7712345678.1234567891', total: 19.9 }]);
  });

  it('stores each message once across deploys', async () => {
    const nodes = (name) => [
      mqttIn('orders', 'wait', { name }),
      delay('wait', 5, 'orders'),
      route('orders', 'done', { key: 'id', name }),
      result('done'),
    ];
    // The relay would let a connection seem closed before the broker has read its last acknowledgements.
    const direct = { broker: broker.url };
    await start(nodes('first'), undefined, direct);
    await broker.publish('orders', orders(1, 1500));
    for (const type of ['nodes', 'full', 'flows']) await red.deploy(flowsOf(nodes(type), direct), type);
    await until(() => acknowledged() >= 1500);
    await red.kill();
    assert.deepEqual(storedKeys(), range(1, 1500));
  });

  for (const [protocol, protocolVersion] of Object.entries({ '3.1.1': '4', 5: '5' })) {
    const connection = { protocolVersion, sessionExpiry: '600' };
    /** So many SUBSCRIBE packets make one subscription. */
    const steps = protocol === '5' ? 2 : 1;
    const storing = (name) => [route('orders', 'done', { key: 'id', name }), result('done')];
    const distinctKeys = () => [...new Set(storedKeys())].sort((a, b) => a - b);

    it(`stays subscribed and loses nothing in any type of deploy, with MQTT ${protocol}`, async () => {
      const nodes = (name, qos) => [
        mqttIn('orders', 'wait', { name, qos }),
        delay('wait', 20, 'orders'),
        ...storing(name),
      ];
      await start(nodes('first', '2'), {}, connection);
      let sent = 0;
      for (const [type, qos] of [
        ['nodes', '2'],
        ['flows', '2'],
        ['nodes', '1'],
        ['full', '1'],
      ]) {
        await broker.publish('orders', orders(sent + 1, (sent += 60)));
        await red.deploy(flowsOf(nodes(type, qos), connection), type);
        await until(() => acknowledged() >= sent);
      }
      await until(() => broker.count(`Sending CONNACK to ${session}`) === 2);
      await until(() => broker.count(`Sending SUBACK to ${session}`) >= 3 * steps, 'the subscriptions');
      await red.kill();
      assert.deepEqual(distinctKeys(), range(1, sent));
      assert.equal(broker.count(`Received UNSUBSCRIBE from ${session}`), 0);
      // One for each connection, and one for the change of QoS.
      assert.equal(broker.count(`Received SUBSCRIBE from ${session}`), 3 * steps);
    });

    it(`keeps what waits for room when MQTT In nodes are added and changed, with MQTT ${protocol}`, async () => {
      target.answer = () => 503;
      const nodes = (topic) => [mqttIn('orders', 'orders', { topic }), ...booking({ key: 'id' })];
      const watching = [mqttIn('all', [], { topic: 'orders/#' })];
      await start(nodes('orders/new'), { maxWaiting: 5 }, connection);
      await broker.publish('orders/new', orders(1, 30));
      await until(() => red.log.includes('They stay unacknowledged'));
      await red.deploy(flowsOf([...watching, ...nodes('orders/new')], connection), 'full');
      await until(() => broker.count(`Sending SUBACK to ${session}`) === 3 * steps);
      await red.deploy(flowsOf(nodes('orders/+'), connection), 'nodes');
      await until(() => broker.count(`Sending SUBACK to ${session}`) > 3 * steps);
      target.answer = () => 200;
      await until(() => acknowledged() >= 30);
      await red.kill();
      assert.deepEqual(distinctKeys(), range(1, 30));
    });

    itOnEachVersion(`delivers again what a deploy takes from a Delay, with MQTT ${protocol}`, async () => {
      const nodes = (time) => [
        mqttIn('orders', ['wait', 'log']),
        fn('log', 'node.warn(`seen ${msg.payload.id}`);'),
        delay('wait', time, 'orders'),
        ...storing(),
      ];
      await start(nodes(600_000), {}, connection);
      await broker.publish('orders', orders(1, 5), 2);
      await until(() => red.log.includes('seen 5'));
      await red.deploy(flowsOf(nodes(1), connection), protocol === '5' ? 'flows' : 'nodes');
      await until(() => acknowledged() === 5);
      await red.kill();
      assert.deepEqual(storedKeys(), range(1, 5));
    });
  }

  it('gives each of two overlapping subscriptions its own copy after a deploy, with MQTT 5', async () => {
    const connection = { protocolVersion: '5', sessionExpiry: '600' };
    const inputs = [mqttIn('orders', 'orders'), mqttIn('all', [], { topic: 'orders/#' })];
    const storing = [route('orders', 'done', { key: 'id' }), result('done')];
    await start([...inputs, ...storing], {}, connection);
    await red.deploy(flowsOf([...inputs.toReversed(), ...storing], connection), 'full');
    await broker.publish('orders', orders(1, 10));
    await until(() => acknowledged() === 20);
    await red.kill();
    assert.deepEqual(storedKeys(), range(1, 10));
  });

  itOnEachVersion(
    'acknowledges what is dropped, fails, is too large, waits in a Join or takes a slow side branch',
    async () => {
      const kinds = [
        ['throw', 'throw'],
        ['null', 'null'],
        ['join', 'join'],
        ['list', 'lines'],
        ['order', 'orders'],
      ];
      await start(
        [
          mqttIn('orders', ['kind', 'slow']),
          delay('slow', 600_000, []),
          branch('kind', 'payload.kind', kinds),
          fn('throw', 'throw new Error("bad order");', 'orders'),
          fn('null', 'return null;', 'orders'),
          gather('join', 1000, 'orders'),
          fn('lines', 'return { payload: [{ id: 3 }, { id: 4 }] };', 'split'),
          split('split', 'orders'),
          ...booking(),
          node('catch', 'catch', { scope: ['orders'], to: 'report' }),
          fn('report', 'node.warn(`refused ${msg.payload.id}`);'),
        ],
        { maxMessageBytes: 2000 },
        { cleansession: true },
      );
      const others = ['throw', 'null', 'join', 'unknown'].flatMap((kind) => orders(100, 129, { kind }));
      const large = { id: 1, kind: 'order', note: 'x'.repeat(5000) };
      await broker.publish('orders', [...others, large, { id: 2, kind: 'order' }, { kind: 'list' }]);
      await until(() => acknowledged() === others.length + 3 && booked().length === 3 && red.log.includes('refused 1'));
      assert.deepEqual(
        booked().sort((a, b) => a - b),
        [2, 3, 4],
      );
      assert.match(red.log, /The broker forgets/);
    },
  );
});
