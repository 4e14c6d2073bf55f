// Flows behind a real broker, for a world from `onEachStore`. Each test has its own client id, topics and route id.
const { startBroker } = require('../servers/broker');
const { until } = require('../wait');
const { call, node, result, route, tab } = require('./flows');

function mqttFlows(world) {
  let broker;
  let count = 0;
  let flows;
  const subscriptions = () => broker.count(`Sending SUBACK to ${mqtt.id}x`);
  async function subscribing(start) {
    const before = subscriptions();
    await start();
    await until(() => subscriptions() > before, 'the subscription');
    await mqtt.settled();
  }

  const mqtt = {
    /** With the editor's defaults. */
    input: (to, properties) =>
      node('input', 'mqtt in', {
        topic: `${mqtt.id}/#`,
        qos: '2',
        datatype: 'auto-detect',
        rap: true,
        rh: 0,
        broker: 'broker',
        to,
        ...properties,
      }),
    booking: (properties) => [route(mqtt.id, 'erp', properties), call('erp', world.target.url, 'end'), result('end')],
    deploy(nodes, connection) {
      const settings = {
        clientid: `${mqtt.id}x`,
        cleansession: true,
        protocolVersion: '4',
        keepalive: '60',
        ...connection,
      };
      flows = tab(nodes, { id: 'broker', type: 'mqtt-broker', broker: broker.url, ...settings });
      return mqtt.redeploy();
    },
    redeploy: () => subscribing(() => world.red.deploy(flows)),
    /** `meanwhile` happens while Node-RED is away. */
    restart: (meanwhile, signal) =>
      subscribing(async () => {
        await world.red.kill(signal);
        await meanwhile?.();
        await world.red.launch();
      }),
    publish: (payload, { topic = 'a', qos = 1, ...options } = {}) =>
      broker.publish(`${mqtt.id}/${topic}`, [payload], qos, options),
    retain: (payload, options) => mqtt.publish(payload, { ...options, retain: true }),
    acknowledged: () =>
      broker.count(`Received PUBACK from ${mqtt.id}x`) + broker.count(`Received PUBREC from ${mqtt.id}x`),
    /** Resolves once all that the broker has sent is acknowledged, and no operation waits. */
    async settled() {
      await new Promise((resolve) => setTimeout(resolve, 100));
      const sent = (qos) => broker.count(`Sending PUBLISH to ${mqtt.id}x (d0, q${qos}`);
      await until(() => mqtt.acknowledged() >= sent(1) + sent(2), 'the acknowledgements');
      await until(async () => (await world.operations('status=queued&status=running')).length === 0);
    },
    cases: async (on = mqtt.id) => (await world.red.get(`cases?route=${on}`)).items.reverse(),
  };

  before(async function () {
    broker = await startBroker(this);
  });
  beforeEach(() => {
    mqtt.id = `plant${++count}`;
    world.target.answer = () => 200;
  });
  after(() => broker?.stop());
  return mqtt;
}

const SESSION = { cleansession: false, autoUnsubscribe: false, sessionExpiry: '600' };

module.exports = { SESSION, mqttFlows };
