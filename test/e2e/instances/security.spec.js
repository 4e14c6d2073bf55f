const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { postgres } = require('../../../dist/lib/store/postgres/driver');
const { httpIn, result, route, tab } = require('../../support/flows/flows');
const { NodeRed } = require('../../support/node-red/node-red');
const { ownCluster, query, schemaAt } = require('../../support/store/postgres');
const { until } = require('../../support/wait');

describe('The connection to PostgreSQL', () => {
  const flows = tab(httpIn('/orders', 'orders'), route('orders', 'end'), result('end'));
  let cluster;
  let certificate;
  let red;

  before(async function () {
    cluster = await ownCluster(this);
    const key = cluster.write('server.key', '');
    certificate = cluster.write('server.crt', '');
    const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=localhost'.split(' ');
    execFileSync('openssl', [...request, '-keyout', key, '-out', certificate], { stdio: 'pipe' });
    cluster.configure('ssl = on', `ssl_key_file = '${key}'`, `ssl_cert_file = '${certificate}'`);
    await cluster.stop('fast');
    await cluster.start();
  });
  afterEach(() => red?.stop());

  const overTls = (parameters) => schemaAt(cluster.url.replace('127.0.0.1', 'localhost'), parameters);

  /** All that the instance tells anyone. */
  async function disclosures() {
    const calls = ['summary', 'routes', 'operations', 'operations/1', 'snapshots', 'snapshots/1', 'metrics', 'session'];
    const answers = await Promise.all([
      red.post('/orders', {}),
      red.admin('GET', 'settings'),
      red.admin('GET', 'diagnostics'),
      ...calls.map((call) => red.api('GET', call)),
    ]);
    return JSON.stringify(answers.map(({ body }) => body)) + red.log;
  }

  it('uses TLS as the URL says, and the password is in no log, answer or table', async () => {
    const store = overTls({ sslmode: 'verify-full', sslrootcert: certificate, application_name: 'over-tls' });
    red = await NodeRed.start({ flows, settings: { dispatch: { database: store.location } } });
    assert.equal((await red.post('/orders', {})).status, 202);
    await until(async () => (await red.get('operations/1')).status === 'completed');
    const sessions = `select distinct ssl from pg_stat_ssl join pg_stat_activity using (pid)
      where application_name = 'over-tls'`;
    assert.deepEqual(await query(cluster.adminUrl, sessions), [{ ssl: true }]);

    assert.ok(!(await disclosures()).includes(cluster.password));
    const everyRow = `select schema_to_xml($1, true, false, '') as text`;
    const [{ text }] = await store.query(everyRow, [store.schema]);
    assert.deepEqual([text.includes('<route>orders</route>'), text.includes(cluster.password)], [true, false]);
    assert.ok(!fs.existsSync(path.join(red.userDir, 'dispatch.sqlite')));
  });

  it('refuses a server whose certificate nobody vouches for', async () => {
    await assert.rejects(postgres.open(overTls({ sslmode: 'verify-full' }).location, 'writer'), /self-signed/);
  });

  it('names a wrong password as the cause, without repeating it', async () => {
    red = await NodeRed.start({ flows, env: { DISPATCH_DATABASE: cluster.url.replace(cluster.password, 'hunter2') } });
    assert.equal((await red.post('/orders', {})).status, 503);
    await until(() => red.log.includes('password authentication failed for user "shop"'));
    assert.ok(!(await disclosures()).includes('hunter2'));
  });
});
