const assert = require('node:assert/strict');
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const path = require('node:path');
const { freePort, root, scratchFolder } = require('../support/node-red/node-red');
const { until } = require('../support/wait');

describe('npm start', () => {
  let checkout;

  before(() => {
    checkout = scratchFolder();
    fs.cpSync(path.join(root, 'scripts/start.mts'), path.join(checkout, 'scripts/start.mts'));
    for (const name of ['examples', 'node_modules']) fs.symlinkSync(path.join(root, name), path.join(checkout, name));
  });
  after(() => fs.rmSync(checkout, { recursive: true, force: true }));

  /** Starts it, and gives what `use` makes of the URL of the flows. */
  async function whileRunning(use) {
    const PORT = await freePort();
    const options = { cwd: checkout, env: { ...process.env, PORT }, stdio: 'ignore' };
    const started = spawn(process.execPath, ['scripts/start.mts'], options);
    const ended = once(started, 'exit');
    try {
      const url = `http://127.0.0.1:${PORT}/flows`;
      await until(() => fetch(url).catch(() => undefined));
      return await use(url);
    } finally {
      started.kill('SIGKILL');
      await ended;
    }
  }

  const statusOfFlows = () => whileRunning(async (url) => (await fetch(url)).status);

  it('encrypts the credentials that a user enters, in a folder that only the user can read', async () => {
    const connection = { id: 'erp', type: 'http proxy', credentials: { password: 'typed-by-the-user' } };
    const deploy = {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify([connection]),
    };
    assert.equal(await whileRunning(async (url) => (await fetch(url, deploy)).status), 204);
    const stored = fs.readFileSync(path.join(checkout, '.demo/flows_cred.json'), 'utf8');
    assert.deepEqual(Object.keys(JSON.parse(stored)), ['$']);
    assert.equal(fs.statSync(path.join(checkout, '.demo')).mode & 0o777, 0o700);
  });

  it('keeps what a user has added to the settings, on any port', async () => {
    assert.equal(await statusOfFlows(), 200);
    const adminAuth = "module.exports.adminAuth = { type: 'credentials', users: [] };";
    fs.appendFileSync(path.join(checkout, '.demo/settings.js'), adminAuth);
    assert.equal(await statusOfFlows(), 401);
  });
});
