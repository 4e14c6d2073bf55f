// Node-RED inside this process, so that a trial can feed nodes directly and count what comes out.
const { once } = require('node:events');
const fs = require('node:fs');
const path = require('node:path');
const { root, scratchFolder } = require('../support/node-red/node-red');

function temporaryFolder() {
  const folder = scratchFolder();
  process.once('exit', () => fs.rmSync(folder, { recursive: true, force: true }));
  return folder;
}

async function embed(flows, { withPackage = true, dispatch } = {}) {
  const RED = require('node-red');
  const userDir = temporaryFolder();
  fs.mkdirSync(path.join(userDir, 'node_modules'));
  if (withPackage) fs.symlinkSync(root, path.join(userDir, 'node_modules', 'node-red-contrib-dispatch'));
  fs.writeFileSync(path.join(userDir, 'flows.json'), JSON.stringify(flows));
  RED.init(require('node:http').createServer(), {
    userDir,
    flowFile: 'flows.json',
    nodesDir: path.join(__dirname, 'nodes'),
    credentialSecret: false,
    telemetry: { enabled: false, updateNotification: false },
    logging: { console: { level: 'error' } },
    dispatch,
  });
  await Promise.all([once(RED.events, 'flows:started'), RED.start()]);
  const runtime = () => require('../../dist/nodes/runtime/runtime').runtimeOf(RED);
  return { node: (id) => RED.nodes.getNode(id), runtime, userDir };
}

module.exports = { embed, temporaryFolder };
