const assert = require('node:assert/strict');
const path = require('node:path');
const fs = require('node:fs');
const { fn } = require('../support/flows/flows');
const { SESSION, mqttFlows } = require('../support/flows/mqtt-flows');
const { onEachStore } = require('../support/node-red/on-each-store');
const { rowsOf, scrubbed } = require('../support/store/erasing');

onEachStore('Erasure of MQTT messages', (world, kind) => {
  const mqtt = mqttFlows(world);
  const keyed = { key: 'id', searchFields: [{ name: 'E-mail', field: 'email' }] };
  async function stored() {
    if (kind === 'PostgreSQL') return rowsOf(world.red.options.env.DISPATCH_DATABASE);
    await scrubbed(world.red);
    const files = ['dispatch.sqlite', 'dispatch.sqlite-wal'];
    return files.map((name) => fs.readFileSync(path.join(world.red.userDir, name), 'latin1')).join();
  }

  it('finds her in the text and in the topic of messages that were not kept', async () => {
    const failing = fn('a', 'throw new Error(`Not ${JSON.stringify(msg.payload)}`)', mqtt.id);
    await mqtt.deploy([mqtt.input('a'), failing, ...mqtt.booking(keyed)], SESSION);
    await mqtt.publish(JSON.stringify({ id: 7, email: 'nora@example.org' }));
    await mqtt.publish('21.5', { topic: 'homes/nora@example.org/heat' });
    await mqtt.publish(JSON.stringify({ id: 8, email: 'other@example.org' }));
    await mqtt.settled();
    assert.equal((await world.call('POST', 'erase', { search: 'nora@example.org' })).unfinished.length, 2);
    for (const { id } of await mqtt.cases()) await world.call('POST', `cases/${id}/close`, {});
    const { cases, left } = await world.call('POST', 'erase', { search: 'nora@example.org' });
    assert.deepEqual([cases, left, (await mqtt.cases()).length], [2, 0, 1]);
    assert.doesNotMatch(await stored(), /nora@/i);
  });

  it('leaves no text of a retained value or its topic, and does not store it again after a deploy', async () => {
    await mqtt.deploy([mqtt.input(mqtt.id), ...mqtt.booking(keyed)]);
    await mqtt.retain(JSON.stringify({ id: 'Oda-1', email: 'oda@example.org' }), { topic: 'homes/Oda-1' });
    await mqtt.settled();
    assert.equal((await world.call('POST', 'erase', { search: 'oda@example.org' })).operations, 1);
    await mqtt.redeploy();
    assert.doesNotMatch(await stored(), /oda-1|oda@/i);
  });
});
