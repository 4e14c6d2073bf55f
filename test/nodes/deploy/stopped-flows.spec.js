const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { call, dispatch, fn, httpIn, node, result, route, rule, tab } = require('../../support/flows/flows');
const { NodeRed, onEachVersion } = require('../../support/node-red/node-red');
const { startTarget } = require('../../support/servers/target');
const { until } = require('../../support/wait');

const SETTINGS = {
  nodesDir: path.join(__dirname, 'late-type'),
  runtimeState: { enabled: true },
  functionExternalModules: true,
  externalModules: { palette: { allowInstall: false }, modules: { allowInstall: false } },
};
const OTHER_TAB = { id: 'other', type: 'tab', label: 'Other' };
const UNKNOWN = node('unknown', 'late', { z: 'other' });
const NEEDS_MODULE = fn('needy', 'return msg', [], { z: 'other', libs: [{ var: 'absent', module: 'absent-module' }] });

describe('Flows that do not run', () => {
  let red, target, flows, redScript;
  /** The versions start and stop flows alike, but differ in how they load node types and modules. */
  const itOnEachVersion = onEachVersion((script) => (redScript = script));

  const lane = (id) => [
    httpIn(`/${id}`, id, { id: `${id}-in` }),
    route(id, `${id}-call`, { attempts: 1000 }),
    call(`${id}-call`, `${target.url}/${id}`, `${id}-end`),
    result(`${id}-end`),
  ];
  const changed = (changes) => flows.map((saved) => ({ ...saved, ...changes[saved.id] }));
  const start = async (options) => (red = await NodeRed.start({ redScript, flows, settings: SETTINGS, ...options }));
  const routeOf = async (id) => (await red.get('routes')).items.find((item) => item.id === id);
  const sentTo = (id) => target.calls.filter(({ url, status }) => url === `/${id}` && status === 200).length;
  const setState = (state) => red.admin('POST', 'flows/state', { state });

  async function untilStopped(id, reason) {
    await until(async () => reason.test((await routeOf(id)).problem), `${id} to be stopped by ${reason}`);
    const { state, flowsStopped } = await routeOf(id);
    assert.deepEqual({ state, flowsStopped }, { state: 'stopped', flowsStopped: true });
  }

  async function failToStart(request, line = 'Waiting for missing types') {
    const from = red.log.length;
    assert.ok((await request()).status < 300);
    await until(() => red.log.includes(line, from), 'the start to fail');
  }

  const deployBroken = (broken, type, line) =>
    failToStart(() => red.admin('POST', 'flows', broken, { 'node-red-deployment-type': type }), line);

  async function assertWorks(id, url = id) {
    const before = sentTo(url);
    assert.equal((await red.post(`/${id}`, { n: 1 })).status, 202);
    await until(() => sentTo(url) > before, `${id} to send to ${url}`);
    assert.equal((await routeOf(id)).state, 'active');
  }

  beforeEach(async () => {
    redScript = undefined;
    target = await startTarget();
    flows = tab(lane('orders'), lane('returns'), OTHER_TAB);
  });
  afterEach(async () => {
    target.close();
    await red?.stop();
  });

  it('keeps untouched routes at work through each kind of partial deploy that fails', async () => {
    await start();
    for (const type of ['nodes', 'flows']) {
      await deployBroken([...flows, UNKNOWN], type);
      await assertWorks('orders');
      await red.deploy(flows, type);
      await assertWorks('orders');
    }
    await deployBroken([...flows, NEEDS_MODULE], 'nodes', 'Failed to load external modules');
    await assertWorks('orders');
    await red.deploy(flows, 'nodes');
    await failToStart(() => red.admin('POST', 'flow', { label: 'Added', nodes: [UNKNOWN] }));
    await assertWorks('orders');
  });

  it('shows changed and new routes as stopped, and only deleted ones as gone', async () => {
    flows.push(...lane('old'));
    await start();
    await red.api('PUT', 'routes/old/automation', { on: false });
    await red.post('/old', {});
    flows = [...changed({ returns: { concurrency: 2 } }).filter(({ id }) => !id.startsWith('old')), ...lane('new')];
    await deployBroken([...flows, UNKNOWN], 'nodes');
    await untilStopped('returns', /lacks these node types: late\./);
    await untilStopped('new', /late/);
    assert.equal((await routeOf('old')).state, 'gone');
    await assertWorks('orders');

    await red.deploy(flows, 'nodes');
    await assertWorks('returns');
    await assertWorks('new');
  });

  it('accepts for a route whose later nodes have stopped, and spends no attempt until they run', async () => {
    await start();
    flows = changed({ 'returns-call': { name: 'Renamed' } });
    await deployBroken([...flows, UNKNOWN], 'nodes');
    await untilStopped('returns', /late/);
    assert.equal((await red.post('/returns', {})).status, 202);
    await assertWorks('orders');
    assert.equal((await routeOf('returns')).counts.queued, 1);

    await red.admin('POST', 'install-late');
    await until(async () => (await routeOf('returns')).counts.completed === 1);
    assert.equal(sentTo('returns'), 1);
  });

  it('follows the wires that Node-RED has kept, also once the flows have started again', async () => {
    flows.push(httpIn('/sort', 'sort'), dispatch('sort', [rule('all')], [['orders']]));
    await start();
    flows = changed({ sort: { wires: [['returns']] } });
    const assertSorts = async (to) => {
      const before = sentTo(to);
      assert.equal((await red.post('/sort', {})).status, 202);
      await until(() => sentTo(to) > before, `a message for ${to}`);
    };
    await deployBroken([...flows, UNKNOWN], 'nodes');
    await assertSorts('orders');
    await red.deploy(flows, 'nodes');
    await assertSorts('orders');
    await red.deploy(flows);
    await assertSorts('returns');
  });

  itOnEachVersion('asks for a full deploy where installing the type has not started a new route', async () => {
    await start();
    flows.push(...lane('new'), UNKNOWN);
    await deployBroken(flows, 'nodes');
    await red.admin('POST', 'install-late');
    await untilStopped('new', /A full deploy applies them/);
    await assertWorks('orders');
    await red.deploy(flows);
    await assertWorks('new');
  });

  itOnEachVersion('names what is missing after a full deploy and at a start, and recovers', async () => {
    await start();
    await deployBroken([...flows, NEEDS_MODULE], 'full', 'Failed to load external modules');
    await untilStopped('orders', /cannot load these modules: absent-module\./);
    await deployBroken([...flows, UNKNOWN], 'full');
    await untilStopped('orders', /late/);
    await red.kill();
    await red.launch('Waiting for missing types');
    await untilStopped('orders', /late/);
    await red.admin('POST', 'install-late');
    await until(async () => (await routeOf('orders')).state === 'active');
    await assertWorks('orders');
  });

  it('shows routes that have never run as stopped in safe mode', async () => {
    flows.push(node('timer', 'dispatch-trigger', { to: 'returns' }));
    await start({ env: { NODE_RED_ENABLE_SAFE_MODE: 'true' }, readyLine: 'safe mode' });
    await untilStopped('orders', /safe mode/);
    assert.equal((await routeOf('returns')).input, 'trigger');
    assert.match(await red.get('metrics'), /^dispatch_route_state\{route="orders",name="orders",state="stopped"\} 1$/m);
    const { status, body } = await red.api('POST', 'routes/returns/runs', {});
    assert.deepEqual([status, body.code], [409, 'flows-stopped']);
    await red.deploy(flows);
    await assertWorks('orders');
  });

  it('says that the flows are stopped, after a stop and a restart, to whoever acts on a case', async () => {
    await start();
    target.answer = () => 400;
    await red.post('/orders', {});
    const { id } = await until(async () => (await red.get('cases')).items[0]);
    target.answer = () => 200;
    await setState('stop');
    // Node-RED answers before it has saved the state.
    await until(() => fs.readFileSync(path.join(red.userDir, '.config.runtime.json'), 'utf8').includes('"stop"'));
    for (const restart of [false, true]) {
      if (restart) await red.kill('SIGTERM').then(() => red.launch('Stopped flows'));
      await untilStopped('orders', /told to stop/);
      await untilStopped('returns', /told to stop/);
      const { status, body } = await red.api('POST', `cases/${id}/reprocess`, {});
      assert.deepEqual([status, body.code], [409, 'flows-stopped']);
      const { cause, changed: isChanged } = await red.get(`cases/${id}/outlook`);
      assert.match(cause, /flows are stopped/);
      assert.equal(isChanged, false);
    }

    await red.admin('POST', 'flows', [...flows, ...lane('new')]);
    await untilStopped('new', /told to stop/);
    await setState('start');
    assert.equal((await red.api('POST', `cases/${id}/reprocess`, {})).status, 200);
    await until(() => sentTo('orders') === 1);
  });
});
