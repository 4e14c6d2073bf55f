const assert = require('node:assert/strict');
const { fn } = require('../../support/flows/flows');
const { mqttFlows } = require('../../support/flows/mqtt-flows');
const { tracedWorld } = require('../../support/flows/traced-flows');
const { until } = require('../../support/wait');
const { button, dialog, useBrowser } = require('./visitor');

describe('The case of an MQTT message that was not kept', () => {
  const visit = useBrowser();
  const world = tracedWorld();
  const mqtt = mqttFlows(world);

  it('shows what came and why, and offers only to close it', async () => {
    await mqtt.deploy([mqtt.input('Map'), fn('Map', 'msg.payload.lines.map(String)', mqtt.id), ...mqtt.booking()]);
    await mqtt.publish({ id: 'SO-1', password: 'opensesame-77' });
    const [{ id }] = await until(async () => [await mqtt.cases()].find(({ length }) => length > 0));
    const page = await visit(`${world.red.url}/dispatch/?view=clarification&case=${id}`);
    const sheet = dialog(page, `Case C-${id}`);
    await sheet.getByText(/40 bytes on the topic “plant1\/a” was not kept. The node “Map” reported/).waitFor();
    assert.match(await sheet.innerText(), /SO-1/);
    assert.doesNotMatch(await sheet.innerText(), /opensesame|Reprocess/);
    await button(sheet, 'Close case').click();
    await button(dialog(page).last(), 'Close case').click();
    await until(async () => (await mqtt.cases())[0].status === 'closed');
  });
});
