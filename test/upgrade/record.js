// Makes the fixture of a release: node test/upgrade/record.js <its built checkout> <its commit>
const fs = require('node:fs');
const path = require('node:path');
const { freePort } = require('../support/node-red/node-red');
const { Cluster, withParameters } = require('../support/store/postgres');
const { DUMPED_SCHEMA, dumpPostgres, dumpSqlite } = require('./dumps');

const checkout = path.resolve(process.argv[2]);
const commit = process.argv[3];
const folder = path.join(__dirname, commit);
const { NodeRed } = require(path.join(checkout, 'test/support/node-red'));
const { flows, firstFlows = flows, startOutside, work } = require(`./scenarios/${commit}`)(checkout);

async function record(file, env, dump) {
  const port = await freePort();
  const outside = await startOutside(port);
  const red = await NodeRed.start({ flows: firstFlows, port, env: { ...env, ...outside.env } });
  try {
    await work(red, outside);
    await red.kill();
    fs.writeFileSync(path.join(folder, file), dump(red));
  } finally {
    await red.stop();
    outside.close();
  }
}

async function main() {
  fs.mkdirSync(folder, { recursive: true });
  fs.writeFileSync(path.join(folder, 'flows.json'), `${JSON.stringify(flows, null, 2)}\n`);
  await record('sqlite.sql', {}, (red) => dumpSqlite(path.join(red.userDir, 'dispatch.sqlite')));
  const cluster = await Cluster.create();
  const location = withParameters(cluster.url, { schema: DUMPED_SCHEMA });
  await record('postgresql.sql', { DISPATCH_DATABASE: location }, () => dumpPostgres(cluster));
}

void main();
