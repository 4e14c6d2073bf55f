const assert = require('node:assert/strict');
const fs = require('node:fs');
const { configurationOf } = require('../../dist/nodes/runtime/wiring/configuration');
const { route, tab } = require('../support/flows/flows');
const { onDatabase, onEachDatabase } = require('../support/store/databases');
const { addRoute, openEngine, operationOf } = require('../support/store/engine');

const withAttempts = (attempts, more) => configurationOf(tab(route('route', [], { attempts, ...more })));
const deploy = (engine, nodes, user = null) => engine.activations.add(nodes, { user, by: 'deploy' });
const heads = async (engine) => (await engine.read('snapshotHeads', { limit: 10 })).map(({ id, user }) => [id, user]);

async function start(store, nodes) {
  const engine = openEngine(store);
  engine.activations.add(nodes, { user: null, by: 'start' });
  await engine.flush();
  return engine;
}

onEachDatabase('Snapshots', (store) => {
  it('are named by the very first arrival and attempt under a configuration', async () => {
    const engine = openEngine(store);
    const target = addRoute(engine);
    const stamps = [];
    for (const attempts of [1, 2]) {
      deploy(engine, withAttempts(attempts));
      const { operation } = await target.send({});
      await target.reaches({ completed: attempts });
      const [{ attempt }] = await engine.read('firstOutcomes', [operation]);
      stamps.push([(await operationOf(engine, operation)).snapshot, attempt.snapshot]);
    }
    assert.deepEqual(stamps, [
      [1, 1],
      [2, 2],
    ]);
  });

  it('are recorded for each change, also one back, and not for a moved node or a restart', async () => {
    const engine = await start(store, withAttempts(1));
    deploy(engine, withAttempts('1', { x: 900 }), 'mover');
    deploy(engine, withAttempts(2), 'ann');
    deploy(engine, withAttempts(1), 'bob');
    await engine.close();
    const restarted = await start(store, withAttempts(1));
    assert.equal(restarted.snapshot, 3);
    assert.deepEqual(await heads(restarted), [
      [3, 'bob'],
      [2, 'ann'],
      [1, null],
    ]);
  });

  it('of the first release learn the wires around their nodes at the next start, and stay active', async () => {
    const nodes = withAttempts(1);
    await (
      await start(
        store,
        nodes.map((node) => ({ ...node, surroundings: undefined })),
      )
    ).close();
    const engine = await start(store, nodes);
    assert.deepEqual(
      [engine.snapshot, (await engine.read('snapshotById', 1)).nodes[0].surroundings],
      [1, nodes[0].surroundings],
    );
  });

  it('take a node out of every draft once it is deployed as edited', async () => {
    const engine = await start(store, withAttempts(1));
    await engine.commit('changeDraft', { user: 'ann', nodes: withAttempts(2) });
    await engine.commit('changeDraft', { user: 'bob', nodes: withAttempts(3) });
    deploy(engine, withAttempts(2));
    await engine.flush();
    assert.equal(await engine.read('draftById', 'ann'), undefined);
    assert.equal((await engine.read('draftById', 'bob')).edits[0].node.settings.attempts, 3);
  });
});

onDatabase('SQLite', 'Snapshots', (store) => {
  it('of deploys while the store was away are recorded with its first commit', async () => {
    fs.mkdirSync(store.location);
    const engine = openEngine(store);
    const target = addRoute(engine);
    deploy(engine, withAttempts(1), 'ann');
    await assert.rejects(target.send({}));
    deploy(engine, withAttempts(2), 'bob');
    fs.rmdirSync(store.location);
    const { operation } = await target.send({});
    assert.equal((await operationOf(engine, operation)).snapshot, 2);
    assert.deepEqual(await heads(engine), [
      [2, 'bob'],
      [1, 'ann'],
    ]);
  });
});

onDatabase('PostgreSQL', 'Snapshots', (store) => {
  it('are shared by instances with one configuration, and each names its own in a rolling deploy', async () => {
    const [first, second] = await Promise.all([start(store, withAttempts(1)), start(store, withAttempts(1))]);
    deploy(first, withAttempts(2));
    await first.flush();
    const lagging = await start(store, withAttempts(1));
    assert.deepEqual([first.snapshot, second.snapshot, lagging.snapshot], [2, 1, 1]);
    deploy(second, withAttempts(2));
    await second.flush();
    assert.equal(second.snapshot, 2);
    assert.equal((await heads(first)).length, 2);
  });
});
