const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { readAddress } = require('../../../dist/lib/store/postgres/connection/address');
const { locationBeside } = require('../../../dist/lib/store/projects');
const { call, httpIn, node, result, route, tab } = require('../../support/flows/flows');
const { NodeRed, VERSIONS } = require('../../support/node-red/node-red');
const { startTarget } = require('../../support/servers/target');
const { onDatabase } = require('../../support/store/databases');
const { query } = require('../../support/store/postgres');
const { until } = require('../../support/wait');

const GIT = { GIT_AUTHOR_NAME: 'Test', GIT_COMMITTER_NAME: 'Test', EMAIL: 'test@example.com' };
const editorTheme = { tours: false, palette: { catalogues: [] }, projects: { enabled: true } };

async function createProject(red, name, options) {
  const files = { flow: 'flows.json', credentials: 'flows_cred.json' };
  const { status, body } = await red.admin('POST', 'projects', { name, files, credentialSecret: false, ...options });
  assert.equal(status, 200, JSON.stringify(body));
  await until(async () => (await red.admin('GET', 'flows/state')).body.state === 'start');
}

async function switchTo(red, name) {
  const from = red.log.length;
  assert.equal((await red.admin('PUT', `projects/${name}`, { active: true })).status, 200);
  await until(() => red.log.includes('Started flows', from), `the flows of ${name} to start`);
}

const countsOf = async (red) => (await red.get('routes')).items.find(({ id }) => id === 'orders').counts;
const totalOf = async (red) => Object.values(await countsOf(red)).reduce((sum, count) => sum + count);

// The version decides how a project is opened, and the database where its store is. Neither bears on the other.
for (const [version, kind] of [
  [4.1, 'SQLite'],
  [5, 'PostgreSQL'],
]) {
  onDatabase(kind, `Projects, on Node-RED ${version}`, (store) => {
    const redScript = VERSIONS[version];
    let target;

    const flowsOf = (project, ...more) =>
      tab(
        httpIn('/orders', 'orders'),
        route('orders', 'call', { name: project, attempts: 1000, deliveryId: 'id' }),
        call('call', `${target.url}/${project}`, 'end'),
        result('end'),
        ...more,
      );
    const askedOf = (project) => target.calls.filter(({ url }) => url === `/${project}`);
    const bookedBy = (project) => askedOf(project).flatMap(({ status, body }) => (status === 200 ? body.id : []));

    async function start({ flows, dispatch = { database: store.location } } = {}) {
      const red = await NodeRed.start({ redScript, flows, env: GIT, settings: { editorTheme, dispatch } });
      store.cleanUps.unshift(() => red.stop());
      return red;
    }

    async function addProject(red, name, ...more) {
      await createProject(red, name);
      await red.deploy(flowsOf(name, ...more));
    }

    async function leaveRetrying(red, id) {
      target.answer = (_body, { url }) => (url === '/test' ? 503 : 200);
      assert.equal((await red.post('/orders', { id })).status, 202);
      await until(() => askedOf('test').some(({ status }) => status === 503));
    }

    beforeEach(async () => {
      target = await startTarget();
      store.cleanUps.push(() => target.close());
      if (store.kind !== 'PostgreSQL') return;
      for (const project of ['test', 'prod']) {
        const { schema } = readAddress(locationBeside(store.location, project));
        store.cleanUps.push(() => query(store.location, `drop schema if exists ${schema} cascade`));
      }
    });

    it('keeps work, delivery ids and snapshots with their project, across a switch and a restart', async () => {
      const red = await start(store.kind === 'SQLite' ? { dispatch: {} } : {});
      await addProject(red, 'test');
      await leaveRetrying(red, 'A');
      await addProject(red, 'prod');
      target.answer = () => 200;
      assert.equal(await totalOf(red), 0);
      assert.equal((await red.post('/orders', { id: 'A' })).body.status, 'accepted');
      await until(async () => (await countsOf(red)).completed === 1);
      assert.equal((await red.get('snapshots')).items.length, 1);

      await red.kill('SIGTERM');
      await red.launch();
      assert.equal(await totalOf(red), 1);
      assert.deepEqual([bookedBy('prod'), bookedBy('test')], [['A'], []]);
      await switchTo(red, 'test');
      await until(() => bookedBy('test').length > 0);
      assert.deepEqual([bookedBy('prod'), bookedBy('test')], [['A'], ['A']]);
      assert.doesNotMatch(red.log, /\[dispatch\]/);
      if (store.kind === 'SQLite')
        assert.ok(fs.existsSync(locationBeside(path.join(red.userDir, 'dispatch.sqlite'), 'prod')));
    });

    it('takes waiting work along when the flows become the first project', async () => {
      const red = await start({ flows: flowsOf('test') });
      await leaveRetrying(red, 'A');
      await createProject(red, 'test', { migrateFiles: true });
      target.answer = () => 200;
      await until(() => bookedBy('test').length > 0);
      await addProject(red, 'prod');
      assert.equal(await totalOf(red), 0);
      assert.doesNotMatch(red.log, /\[dispatch\]/);
    });

    it('leaves an existing store to the first project that has routes', async () => {
      const red = await start({ flows: flowsOf('test') });
      await leaveRetrying(red, 'A');
      await createProject(red, 'empty');
      assert.equal((await red.get('routes')).items[0].backlog, 1);
      target.answer = () => 200;
      await addProject(red, 'test');
      await until(() => bookedBy('test').length > 0);
    });

    it('settles an attempt under way in its own project, and stores no arrival in the other', async () => {
      const red = await start();
      await addProject(red, 'prod');
      await addProject(red, 'test');
      const reply = Promise.withResolvers();
      target.answer = () => reply.promise;
      await red.post('/orders', { id: 'first' });
      await until(() => askedOf('test').length > 0);

      const from = red.log.length;
      const switched = switchTo(red, 'prod');
      await until(() => red.log.includes('Stopping flows', from));
      assert.equal((await red.post('/orders', { id: 'during' })).status, 202);
      reply.resolve(200);
      await switched;
      assert.equal(await totalOf(red), 0);
      await switchTo(red, 'test');
      await until(async () => (await countsOf(red)).completed === 2);
      assert.deepEqual([bookedBy('test'), askedOf('prod')], [['first', 'during'], []]);
    });

    it('keeps a message that a closed node sends late from the next project’s route', async () => {
      const red = await start();
      const fetching = [
        httpIn('/fetch', 'fetch'),
        call('fetch', `${target.url}/source`, 'instance', { ret: 'obj' }),
        node('instance', 'subflow:passage', { to: 'orders' }),
        { id: 'passage', type: 'subflow', in: [{ wires: [] }], out: [{ wires: [{ id: 'passage', port: 0 }] }] },
      ];
      await addProject(red, 'prod', fetching);
      await addProject(red, 'test', fetching);
      const reply = Promise.withResolvers();
      target.answer = ({ late }, { url }) => (late ? reply.promise : { body: url === '/source' ? { id: 'own' } : '' });
      red.post('/fetch', { late: true }).catch(() => undefined);
      await until(() => askedOf('source').length > 0);
      await switchTo(red, 'prod');
      reply.resolve({ body: { id: 'stray' } });
      await until(() => askedOf('source')[0].status);
      assert.equal((await red.post('/fetch', {})).status, 202);
      await until(() => bookedBy('prod').includes('own'));
      assert.equal(await totalOf(red), 1);
    });

    it('shows the work of a project whose flows cannot be loaded as stopped', async () => {
      const red = await start();
      await addProject(red, 'test');
      await leaveRetrying(red, 'A');
      await addProject(red, 'prod');
      fs.rmSync(path.join(red.userDir, 'projects/test/package.json'));
      await red.admin('PUT', 'projects/test', { active: true });
      const [{ name, state, backlog, problem }] = (await red.get('routes')).items;
      assert.deepEqual([name, state, backlog], ['test', 'stopped', 1]);
      assert.match(problem, /cannot load them/);
    });

    if (store.kind !== 'PostgreSQL') return;
    it('shares each project’s store between instances, whichever project they open first', async () => {
      const [one, two] = [await start(), await start()];
      await addProject(one, 'test');
      await one.post('/orders', { id: 'T' });
      await addProject(two, 'prod');
      await two.post('/orders', { id: 'P1' });
      await two.post('/orders', { id: 'P2' });
      assert.deepEqual([await totalOf(one), await totalOf(two)], [1, 2]);
      await addProject(one, 'prod');
      await addProject(two, 'test');
      assert.deepEqual([await totalOf(one), await totalOf(two)], [2, 1]);
    });
  });
}

describe('The store beside the configured one', () => {
  it('keeps the rest of a URL as it is written', () => {
    const beside = locationBeside('postgres://shop:p%40ss@/shop?host=/run/pg&schema=erp&takeover=5', 'Prod');
    assert.match(beside, /^postgres:\/\/shop:p%40ss@\/shop\?host=\/run\/pg&takeover=5&schema=erp_prod_[\da-f]{8}$/);
  });

  it('has a valid name of its own for long schemas and for similar projects', () => {
    const urls = ['a', 'b'].map((end) => `postgres://host/shop?schema=${'s'.repeat(49)}${end}`);
    const projects = ['prod', 'Prod', 'pro-d', 'pro_d', `${'p'.repeat(80)}1`, `${'p'.repeat(80)}2`];
    const schemas = urls.flatMap((url) => projects.map((name) => readAddress(locationBeside(url, name)).schema));
    assert.equal(new Set(schemas).size, schemas.length);
  });
});
