const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { numbered, withConnections } = require('../support/flows/connection-flows');
const { call, result, route } = require('../support/flows/flows');
const { leaveOut } = require('../support/needs');
const { root, scratchFolder } = require('../support/node-red/node-red');
const { until } = require('../support/wait');

const manual = fs.readFileSync(path.join(root, 'docs/operation.md'), 'utf8');
const [, RULES] = /```yaml\n([^]*?)```/.exec(manual.split('## Alert rules\n')[1]);

function promtool(context, words, options) {
  const { error, status, stdout, stderr } = spawnSync('promtool', words, { encoding: 'utf8', ...options });
  if (error?.code === 'ENOENT') leaveOut(context, 'the checks of metrics and alert rules need promtool installed');
  assert.equal(status, 0, stdout + stderr);
}

describe('The manual’s alert rules', () => {
  let cwd;
  before(() => fs.writeFileSync(path.join((cwd = scratchFolder()), 'rules.yml'), RULES));
  after(() => fs.rmSync(cwd, { recursive: true }));

  it('are accepted by promtool', function () {
    promtool(this, ['check', 'rules', '--lint-fatal', 'rules.yml'], { cwd });
  });

  it('raise one alarm for an outage that two instances report, and none for a paused route', function () {
    const series = ['a', 'b'].flatMap((instance) =>
      Object.entries({ orders: 0, stock: 1 }).flatMap(([id, paused]) => {
        const labels = `instance="${instance}",route="${id}",name="${id}"`;
        return [
          { series: `dispatch_outage{${labels}}`, values: '1+0x20' },
          { series: `dispatch_route_state{${labels},state="paused"}`, values: `${paused}+0x20` },
        ];
      }),
    );
    const alarm = {
      exp_labels: { route: 'orders', name: 'orders' },
      exp_annotations: { summary: 'The target of orders is down' },
    };
    const expected = { eval_time: '15m', alertname: 'DispatchTargetDown', exp_alerts: [alarm] };
    const tests = [{ interval: '1m', input_series: series, alert_rule_test: [expected] }];
    fs.writeFileSync(path.join(cwd, 'test.yml'), JSON.stringify({ rule_files: ['rules.yml'], tests }));
    promtool(this, ['test', 'rules', 'test.yml'], { cwd });
  });
});

withConnections('Metrics', (world) => {
  const raised = async (name) =>
    (await world.red.get('metrics'))
      .split('\n')
      .filter((line) => line.startsWith(`${name}{route="${world.route}"`) && line.endsWith(' 1'));
  const state = async () => (await raised('dispatch_route_state')).map((line) => /state="(\w+)"/.exec(line)[1]);
  const outages = () => world.alerts().filter(({ topic }) => topic.startsWith('outage'));
  const viaRequest = () => [call('erp', `${world.target.url}/erp`, 'end'), result('end')];
  const viaConnection = () => [world.connection(), world.callNode('erp')];
  async function goDown(nodes) {
    world.target.answer = (_, { url }) => (url === '/alert' ? 200 : 503);
    await world.deploy(world.orders('erp'), nodes, world.alerting());
    await world.send(numbered(30));
    await until(async () => outages().length === 1 && (await raised('dispatch_outage')).length === 1);
  }

  it('are accepted by promtool, whatever a name holds, and have all that the alert rules ask for', async function () {
    const name = 'Bestellungen "Süd" \\ {a="b"}\n😀';
    await world.deploy(world.orders('erp', { name, expectEvery: '3600' }), viaConnection());
    await world.send(numbered(2));
    await world.counts({ completed: 2 });
    const input = await world.red.get('metrics');
    for (const [metric] of RULES.matchAll(/dispatch_\w+/g)) assert.ok(input.includes(`\n${metric}{`), metric);
    promtool(this, ['check', 'metrics'], { input });
  });

  it('say that a route is paused', async () => {
    await world.deploy(world.orders('erp'), viaRequest());
    await world.automate(world.route, false);
    assert.deepEqual(await state(), ['paused']);
    await world.automate(world.route, true);
    assert.deepEqual(await state(), ['active']);
  });

  for (const [what, before, after] of [
    ['its route', viaRequest, () => [route('other', 'end'), result('end')]],
    ['its connection', viaConnection, () => [world.orders('end'), result('end')]],
    ['both', viaConnection, () => [route('other', 'end'), result('end')]],
  ]) {
    it(`and alerts end an outage with the deletion of ${what}`, async () => {
      await goDown(before());
      await world.deploy(...after(), world.alerting());
      await until(() => outages().length === 2);
      const [started, ended] = outages();
      assert.deepEqual(ended, { ...started, topic: 'outage-ended', ended: 'deleted' });
      assert.deepEqual(await raised('dispatch_outage'), []);
    });
  }

  it('leave out the outage of a connection while that is paused', async () => {
    await goDown(viaConnection());
    const automate = (on) => world.red.api('PUT', `connections/${world.connection().id}/automation`, { on });
    await automate(false);
    assert.deepEqual(await raised('dispatch_outage'), []);
    await automate(true);
    await until(async () => (await raised('dispatch_outage')).length === 1);
  });

  it('and alerts keep an outage through a deploy', async () => {
    await goDown(viaConnection());
    await world.deploy(world.orders('erp'), viaConnection(), world.alerting());
    await world.automate(world.route, true);
    assert.deepEqual([(await raised('dispatch_outage')).length, outages().length], [1, 1]);
  });
});
