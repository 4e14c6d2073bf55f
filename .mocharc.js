const { availableParallelism } = require('node:os');
const path = require('node:path');
const { V8_FLAGS } = require('./test/support/v8-flags');

// Every Node-RED and database thread that a test starts inherits this, and so compiles little.
process.env.NODE_COMPILE_CACHE ??= path.join(__dirname, 'node_modules/.cache/node-compile');

module.exports = {
  recursive: true,
  extension: ['spec.js'],
  ignore: ['test/bench/**'],
  timeout: 60_000,
  exit: true,
  'node-option': V8_FLAGS.map((flag) => flag.slice(2)),
  parallel: true,
  // Two for each core, since about half of a test's time is spent waiting for a timer or the disk.
  jobs: Math.min(2 * availableParallelism(), 8),
  'forbid-pending': Boolean(process.env.CI),
};
