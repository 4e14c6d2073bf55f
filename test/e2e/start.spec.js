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

  async function statusOfFlows() {
    const PORT = await freePort();
    const options = { cwd: checkout, env: { ...process.env, PORT }, stdio: 'ignore' };
    const started = spawn(process.execPath, ['scripts/start.mts'], options);
    const ended = once(started, 'exit');
    try {
      return (await until(() => fetch(`http://127.0.0.1:${PORT}/flows`).catch(() => undefined))).status;
    } finally {
      started.kill('SIGKILL');
      await ended;
    }
  }

  it('keeps what a user has added to the settings, on any port', async () => {
    assert.equal(await statusOfFlows(), 200);
    const adminAuth = "module.exports.adminAuth = { type: 'credentials', users: [] };";
    fs.appendFileSync(path.join(checkout, '.demo/settings.js'), adminAuth);
    assert.equal(await statusOfFlows(), 401);
  });
});
