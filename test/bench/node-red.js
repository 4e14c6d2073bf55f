// Node-RED in a process of its own, with default settings.
const { NodeRed } = require('../support/node-red/node-red');

async function withNodeRed(flows, database, work) {
  const red = await NodeRed.start({ flows, env: { DISPATCH_DATABASE: database ?? '' }, nodeArgs: process.execArgv });
  try {
    return await work(red);
  } finally {
    await red.kill('SIGTERM');
    await red.stop();
  }
}

module.exports = { withNodeRed };
