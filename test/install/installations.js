// `npm run test:install`. It installs the committed state of this checkout, and needs the package registry.
const assert = require('node:assert/strict');
const { execFile, spawn } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const path = require('node:path');
const { promisify } = require('node:util');
const { checkWebShop, example } = require('../support/flows/examples');
const { NodeRed, freePort, root, scratchFolder } = require('../support/node-red/node-red');
const { until } = require('../support/wait');

const NAME = 'node-red-contrib-dispatch';
const NODE_RED = { 5: 'node-red@5', 4.1: 'node-red@4.1' };

describe('Installing', function () {
  this.timeout(600_000);
  let home;
  let clone;
  let tarball;

  /** The environment of someone who has only this Node.js, and nothing of the checkout's. */
  function environment(version) {
    const others = process.env.PATH.split(path.delimiter).filter((folder) => !folder.includes('node_modules'));
    const own = Object.entries(process.env).filter(
      ([name]) => !/^npm_(?!config_(registry|cache|userconfig))/i.test(name),
    );
    return {
      ...Object.fromEntries(own),
      PATH: [...(version ? [path.dirname(nodeOf(version))] : []), ...others].join(path.delimiter),
    };
  }
  const nodeOf = (version) => path.join(home, `node-${version}`, 'node_modules', 'node', 'bin', 'node');
  const run = async (cwd, version, program, ...args) =>
    (await promisify(execFile)(program, args, { cwd, env: environment(version) })).stdout;

  async function installInto(name, version, ...args) {
    const folder = path.join(home, name);
    fs.mkdirSync(folder);
    fs.writeFileSync(path.join(folder, 'package.json'), '{"private": true}');
    if (args.length > 0) await run(folder, version, 'npm', 'install', '--prefer-offline', ...args);
    return folder;
  }

  function start(userDir, nodeRed, version, options) {
    const redScript = path.join(home, `node-red-${nodeRed}`, 'node_modules', 'node-red', 'red.js');
    return NodeRed.start({
      userDir,
      redScript,
      node: nodeOf(version),
      env: { PATH: environment(version).PATH },
      ...options,
    });
  }

  const installedExample = (userDir) => example('Web shop', path.join(userDir, 'node_modules', NAME));

  async function runsWebShop(red, flows = installedExample(red.userDir)) {
    try {
      await red.deploy(flows);
      await checkWebShop(red);
      assert.match((await red.admin('GET', 'dispatch/')).body, /<script/);
      assert.doesNotMatch(red.log, /\[error\]/);
    } finally {
      await red.kill();
      for (const file of fs.globSync('dispatch.sqlite*', { cwd: red.userDir })) fs.rmSync(path.join(red.userDir, file));
    }
  }

  before(async () => {
    home = scratchFolder();
    clone = path.join(home, 'clone');
    await run(home, undefined, 'git', 'clone', '--quiet', root, clone);
    for (const version of [20, 22, 24]) await installInto(`node-${version}`, undefined, `node@${version}`);
    for (const [version, name] of Object.entries(NODE_RED)) await installInto(`node-red-${version}`, 24, name);
  });
  after(() => fs.rmSync(home, { recursive: true, force: true }));

  it('a fresh clone on Node.js 20 needs nothing but npm start', async () => {
    const port = await freePort();
    const started = spawn('npm', ['start'], { cwd: clone, env: { ...environment(20), PORT: port }, detached: true });
    let printed = '';
    for (const stream of [started.stdout, started.stderr]) stream.on('data', (text) => (printed += text));
    try {
      await until(() => printed.includes('curl') || started.exitCode !== null, 'npm start', 500_000);
      assert.ok(printed.includes(`http://127.0.0.1:${port}/webshop`), printed);
      const red = Object.assign(new NodeRed(), {
        url: `http://127.0.0.1:${port}`,
        adminUrl: `http://127.0.0.1:${port}`,
      });
      await checkWebShop(red);
      assert.ok((await red.get('routes')).items.some(({ runTypes }) => runTypes.includes('incremental')));
      assert.equal((await red.admin('GET', 'dashboard/')).status, 200);
    } finally {
      if (started.exitCode === null) await Promise.all([once(started, 'exit'), process.kill(-Number(started.pid))]);
    }
  });

  describe('the package', () => {
    before(async () => {
      if (!fs.existsSync(path.join(clone, 'node_modules'))) await run(clone, 24, 'npm', 'ci');
      await run(clone, 24, 'npm', 'pack', '--pack-destination', home);
      tarball = path.join(home, fs.globSync('*.tgz', { cwd: home })[0]);
    });

    it('holds only what runs', async () => {
      const files = (await run(home, 24, 'tar', '-tzf', tarball)).trim().split('\n');
      const needed =
        /^package\/(package\.json|(README|CHANGELOG)\.md|LICENSE|(dist|resources|examples)\/.*\.(js|json|html|svg|css|md))$/;
      assert.deepEqual(
        files.filter((file) => !needed.test(file)),
        [],
      );
    });

    for (const version of [22, 24]) {
      const sources = { 'from the tarball': () => tarball, 'from a git URL': () => `git+file://${clone}` };
      for (const [source, address] of Object.entries(sources)) {
        it(`${source}, on Node.js ${version}, runs the web shop in Node-RED 5 and 4.1`, async () => {
          const userDir = await installInto(`${source} ${version}`, version, address());
          for (const nodeRed of Object.keys(NODE_RED)) await runsWebShop(await start(userDir, nodeRed, version));
        });
      }

      for (const nodeRed of Object.keys(NODE_RED)) {
        it(`by palette upload, on Node.js ${version}, runs the web shop in Node-RED ${nodeRed} without a restart`, async () => {
          const red = await start(await installInto(`upload ${version} ${nodeRed}`), nodeRed, version);
          const body = new FormData();
          body.set('tarball', await fs.openAsBlob(tarball), path.basename(tarball));
          const uploaded = await fetch(`${red.adminUrl}/nodes`, { method: 'POST', body });
          if (!uploaded.ok) await red.kill();
          assert.equal(uploaded.status, 200, red.log);
          await runsWebShop(red);
        });
      }
    }

    describe('once installed', () => {
      let userDir;
      before(async () => (userDir = await installInto('installed', 24, tarball)));

      for (const nodeRed of Object.keys(NODE_RED)) {
        it(`works inside a subflow and under a custom httpAdminRoot, in Node-RED ${nodeRed}`, async () => {
          const asSubflow = (saved) =>
            saved.id === 'shop' ? { ...saved, type: 'subflow', name: 'Shop', in: [], out: [] } : saved;
          const flows = [
            ...installedExample(userDir).map(asSubflow),
            { id: 'north', type: 'subflow:shop', z: 'erp', x: 100, y: 200, wires: [] },
          ];
          await runsWebShop(await start(userDir, nodeRed, 22, { settings: { httpAdminRoot: '/admin/red' } }), flows);
        });
      }

      it('has node-red-dispatch-test, which passes an example’s saved tests and fails a changed flow', async () => {
        const flows = installedExample(userDir);
        const nodeRed = path.join(home, 'node-red-5');
        const tests = path.join(clone, 'test/testing/examples/Web shop');
        function test(given) {
          fs.writeFileSync(path.join(userDir, 'tested.json'), JSON.stringify(given));
          const args = ['--user-dir', '.', '--node-red', nodeRed, '--flows', 'tested.json', tests];
          // The example's target is on the port that it was recorded with.
          const env = { ...environment(24), PORT: '1880', LC_ALL: 'en_US.UTF-8' };
          return promisify(execFile)('npx', ['--no', '--', 'node-red-dispatch-test', ...args], { cwd: userDir, env });
        }
        assert.match((await test(flows)).stdout, new RegExp(`\\n${fs.readdirSync(tests).length} passed, 0 failed`));
        const changed = flows.map((saved) => (saved.method === 'POST' ? { ...saved, method: 'PUT' } : saved));
        await assert.rejects(test(changed), { code: 1, stdout: /sends another request:method/ });
      });

      it('says on too old a Node.js what it needs, and leaves Node-RED running', async () => {
        const red = await start(userDir, '4.1', 20);
        await red.kill();
        const complaints = red.log.split('\n').filter((line) => line.includes(NAME));
        assert.ok(complaints.length > 0, red.log);
        for (const line of complaints)
          assert.match(line, /needs Node\.js 22\.16 or a later 22, or 24 or later, and this is 20\.[\d.]+$/);
      });
    });
  });
});
