// The tests of MQTT and of flows that do not run use one version of Node-RED where they depend only on these files.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { VERSIONS } = require('../../support/node-red/node-red');

const SAME = [
  '@node-red/nodes/core/network/10-mqtt.js',
  ...['index', 'Flow', 'Subflow', 'util'].map((name) => `@node-red/runtime/lib/flows/${name}.js`),
  '@node-red/runtime/lib/api/flows.js',
  '@node-red/runtime/lib/nodes/Node.js',
];

describe('The supported versions of Node-RED', () => {
  it('start, stop and deploy flows with the same code, and have the same MQTT nodes', () => {
    for (const file of SAME) {
      const [one, other] = Object.values(VERSIONS).map((script) =>
        fs.readFileSync(require.resolve(file, { paths: [path.dirname(script)] })),
      );
      assert.ok(one.equals(other), `${file} differs, so its tests must run on each version`);
    }
  });
});
