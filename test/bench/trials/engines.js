// The durable-execution engines: an order comes over HTTP, is acknowledged once stored, and passes three recorded steps.
// With `target`, each step posts the order there.
const assert = require('node:assert/strict');
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const http = require('node:http');
const http2 = require('node:http2');
const path = require('node:path');
const { json } = require('node:stream/consumers');
const { setTimeout: sleep } = require('node:timers/promises');
const { freePort } = require('../../support/servers/ports');
const { until } = require('../../support/wait');
const { temporaryFolder } = require('../embedded');
const { sendCounted } = require('../senders');
const { CALLS } = require('../target');
const { orderText } = require('../workload');

const agent = new http.Agent({ keepAlive: true });

/** The work of one step. It gives what the engine records. */
async function perform(name, order, target) {
  if (!target) return { id: order.id };
  const body = JSON.stringify(order);
  const headers = { 'content-type': 'application/json', 'content-length': Buffer.byteLength(body) };
  const [response] = await once(
    http.request(`${target}/${name}`, { method: 'POST', agent, headers }).end(body),
    'response',
  );
  assert.equal(response.statusCode, 201);
  return json(response);
}

async function listening(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server.address().port;
}

function drive(target, { count, senders = 64 }, done) {
  const finished = async (total) => {
    while (done.size < total) await sleep(2);
  };
  return sendCounted({ ...target, senders, count, bodyOf: orderText(), finished });
}

async function startRestate() {
  const folder = temporaryFolder();
  const [fabric, admin, ingress] = [await freePort(), await freePort(), await freePort()];
  const config = path.join(folder, 'restate.toml');
  fs.writeFileSync(config, `[admin]\nbind-port = ${admin}\n[ingress]\nbind-port = ${ingress}\n`);
  const program = path.join(
    __dirname,
    `../node_modules/@restatedev/restate-server-linux-${process.arch}/bin/restate-server`,
  );
  // Unless it is told otherwise, it listens on every interface and sends telemetry.
  const local = [
    '--listen-mode',
    'tcp',
    '--bind-ip',
    '127.0.0.1',
    '--advertised-host',
    '127.0.0.1',
    '--bind-port',
    fabric,
  ];
  const server = spawn(program, ['-c', config, '--base-dir', folder, '--default-num-partitions', 2, ...local], {
    env: { ...process.env, RESTATE_DISABLE_TELEMETRY: 'true', RESTATE_LOG_FILTER: 'error' },
    stdio: 'ignore',
  });
  process.prependOnceListener('exit', () => server.kill('SIGKILL'));
  return { admin, ingress };
}

async function restate({ target, ...load }) {
  process.env.RESTATE_LOGGING = 'ERROR';
  const sdk = require('@restatedev/restate-sdk');
  const done = new Set();
  async function book(context, order) {
    // The order that shows Restate to be ready is not among those that the target counts.
    const to = order.id === 'first' ? undefined : target;
    for (const name of CALLS) await context.run(name, () => perform(name, order, to));
    done.add(order.id);
  }
  const handler = sdk.createEndpointHandler({ services: [sdk.service({ name: 'orders', handlers: { book } })] });
  const uri = `http://127.0.0.1:${await listening(http2.createServer(handler))}`;
  const { admin, ingress } = await startRestate();
  const post = (port, call, body) =>
    fetch(`http://127.0.0.1:${port}/${call}`, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify(body),
    });
  await until(async () => (await post(admin, 'deployments', { uri })).ok, 'Restate to start');
  await until(async () => (await post(ingress, 'orders/book', { id: 'first' })).ok, 'Restate to serve');
  done.clear();
  return drive({ port: ingress, path: '/orders/book/send', status: 202 }, load, done);
}

async function dbos({ database, schema, target, ...load }) {
  const { DBOS } = require('@dbos-inc/dbos-sdk');
  const done = new Set();
  const book = DBOS.registerWorkflow(
    async (order) => {
      for (const name of CALLS) assert.ok((await DBOS.runStep(() => perform(name, order, target), { name })).id);
      done.add(order.id);
    },
    { name: 'book' },
  );
  DBOS.setConfig({
    name: 'bench',
    systemDatabaseUrl: database,
    systemDatabaseSchemaName: schema,
    runAdminServer: false,
    enableOTLP: false,
    logLevel: 'error',
  });
  await DBOS.launch();
  const server = http.createServer((request, response) => {
    void json(request)
      .then((order) => DBOS.startWorkflow(book)(order))
      .then(() => response.writeHead(202, { 'content-length': 2 }).end('ok'));
  });
  return drive({ port: await listening(server), status: 202 }, load, done);
}

module.exports = { dbos, restate };
