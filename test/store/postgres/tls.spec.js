const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const tls = require('node:tls');
const { readAddress } = require('../../../dist/lib/store/postgres/connection/address');
const { Connections } = require('../../../dist/lib/store/postgres/connection/connections');
const { readTls } = require('../../../dist/lib/store/postgres/connection/tls');
const { Cluster, ownCluster, query, withParameters } = require('../../support/store/postgres');

const [TLS, PLAIN] = [true, false];
const UNTRUSTED = /self-signed/;
const WRONG_NAME = /does not match/;

describe('sslmode', () => {
  let cluster;
  const files = {};
  const environment = { ...process.env };

  function certify(name, subject) {
    const [key, crt] = [cluster.write(`${name}.key`, ''), cluster.write(`${name}.crt`, '')];
    const request = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=${subject}`.split(' ');
    execFileSync('openssl', [...request, '-keyout', key, '-out', crt], { stdio: 'pipe' });
    Object.assign(files, { [`${name}.key`]: key, [`${name}.crt`]: crt });
  }

  before(async function () {
    // It skips where there is no PostgreSQL. The rules for logins need a server that no other test uses.
    await ownCluster(this);
    cluster = await Cluster.create();
    certify('server', 'localhost');
    certify('other', 'localhost');
    certify('client', 'certified');
    for (const role of ['secure', 'plain', 'certified']) {
      await query(cluster.adminUrl, `create role ${role} login password '${cluster.password}'`);
    }
  });
  after(() => cluster?.remove());
  beforeEach(() => {
    for (const name of Object.keys(process.env)) if (name.startsWith('PGSSL')) delete process.env[name];
    process.env.HOME = cluster.folder;
  });
  afterEach(() => {
    for (const name of Object.keys(process.env)) if (!(name in environment)) delete process.env[name];
    Object.assign(process.env, environment);
  });

  /** Whether the connections are encrypted. `user` and `host` replace the URL's, and a file is given by its name. */
  async function encrypts(parameters) {
    const { user = 'shop', host = 'localhost', ...rest } = Object.fromEntries(new URLSearchParams(parameters));
    for (const [name, value] of Object.entries(rest)) rest[name] = files[value] ?? value;
    const url = withParameters(Object.assign(new URL(cluster.url), { username: user, hostname: host }).href, rest);
    const connections = new Connections(readAddress(url), { silence: 10_000, statement: 10_000 });
    try {
      const ask = () => connections.query('select ssl from pg_stat_ssl where pid = pg_backend_pid()');
      const [first, second] = await Promise.all([ask(), ask()]);
      assert.deepEqual(first.rows, second.rows);
      return first.rows[0].ssl;
    } finally {
      await connections.close();
    }
  }

  function expectAll(table) {
    for (const [parameters, expected] of Object.entries(table)) {
      const outcome = expected instanceof RegExp ? 'is refused' : expected ? 'uses TLS' : 'uses no TLS';
      it(`${parameters || 'none'} ${outcome}`, async () => {
        if (expected instanceof RegExp) await assert.rejects(encrypts(parameters), expected);
        else assert.equal(await encrypts(parameters), expected);
      });
    }
  }

  describe('on a server without TLS', () => {
    expectAll({
      '': PLAIN,
      'sslmode=disable': PLAIN,
      'sslmode=allow': PLAIN,
      'sslmode=prefer': PLAIN,
      'sslmode=require': /does not support SSL/,
      'sslmode=verify-ca&sslrootcert=server.crt': /does not support SSL/,
      'sslrootcert=system': /does not support SSL/,
      'user=nobody': /^Error: password authentication failed for user "nobody"$/,
      'sslmode=required': /is required, and must be one of disable, allow, prefer, require, verify-ca, verify-full/,
      'sslmode=require&sslrootcert=system': /must be verify-full, not require/,
      'sslmode=require&sslrootcert=missing.crt': /sslrootcert cannot be read: ENOENT/,
    });

    it('asks for none on a Unix socket', () => {
      for (const url of ['postgres://shop@/shop?host=/run/postgresql&', 'postgres://%2Frun%2Fpostgresql/shop?']) {
        assert.deepEqual(readTls(`${url}sslmode=require`, {}), { url: url.slice(0, -1), transports: [false] });
      }
    });
  });

  describe('on a server with TLS', () => {
    before(async () => {
      const rules = [
        'hostssl all certified 127.0.0.1/32 cert',
        'hostssl all secure,shop 127.0.0.1/32 scram-sha-256',
        'hostnossl all plain,shop 127.0.0.1/32 scram-sha-256',
      ];
      cluster.configure(
        'ssl = on',
        `ssl_key_file = '${files['server.key']}'`,
        `ssl_cert_file = '${files['server.crt']}'`,
        `ssl_ca_file = '${files['client.crt']}'`,
        `hba_file = '${cluster.write('logins.conf', rules.join('\n'))}'`,
      );
      await cluster.stop('fast');
      await cluster.start();
    });

    expectAll({
      '': TLS,
      'sslmode=disable': PLAIN,
      'sslmode=disable&user=secure': /no pg_hba.conf entry/,
      'sslmode=allow': PLAIN,
      'sslmode=allow&user=secure': TLS,
      'sslmode=prefer': TLS,
      'sslmode=prefer&user=plain': PLAIN,
      'sslmode=prefer&sslrootcert=other.crt': PLAIN,
      'sslmode=require': TLS,
      'sslmode=require&uselibpqcompat=true': TLS,
      'sslmode=require&user=plain': /no pg_hba.conf entry/,
      'sslmode=require&sslrootcert=server.crt&host=127.0.0.1': TLS,
      'sslmode=require&sslrootcert=other.crt': UNTRUSTED,
      'sslmode=verify-ca': UNTRUSTED,
      'sslmode=verify-ca&sslrootcert=server.crt&host=127.0.0.1': TLS,
      'sslmode=verify-ca&sslrootcert=other.crt': UNTRUSTED,
      'sslmode=verify-full': UNTRUSTED,
      'sslmode=verify-full&sslrootcert=server.crt': TLS,
      'sslmode=verify-full&sslrootcert=server.crt&host=127.0.0.1': WRONG_NAME,
      'sslrootcert=system': UNTRUSTED,
      'sslmode=require&user=certified': /requires a valid client certificate/,
      'sslmode=require&user=certified&sslcert=client.crt&sslkey=client.key': TLS,
      'sslmode=no-verify': TLS,
      'ssl=true': UNTRUSTED,
    });

    it('comes from PGSSLMODE, unless the URL names one', async () => {
      process.env.PGSSLMODE = 'verify-full';
      await assert.rejects(encrypts(''), UNTRUSTED);
      assert.equal(await encrypts('sslmode=disable'), PLAIN);
      process.env.PGSSLROOTCERT = files['server.crt'];
      assert.equal(await encrypts(''), TLS);
    });

    it('finds the root certificate in ~/.postgresql', async () => {
      process.env.HOME = path.join(cluster.folder, 'home');
      fs.cpSync(files['other.crt'], path.join(process.env.HOME, '.postgresql/root.crt'));
      await assert.rejects(encrypts('sslmode=require'), UNTRUSTED);
    });

    it('trusts the system’s authorities with sslrootcert=system', function () {
      if (!tls.getCACertificates || process.platform !== 'linux') this.skip();
      // A process reads them only once.
      const script = `require(process.argv[1]).postgres.open(process.argv[2], 'writer').then((store) => store.close())`;
      const driver = require.resolve('../../../dist/lib/store/postgres/driver');
      const env = { ...process.env, SSL_CERT_FILE: files['server.crt'] };
      const open = (url) => execFileSync(process.execPath, ['-e', script, driver, url], { env, stdio: 'pipe' });
      const url = withParameters(cluster.url, { sslrootcert: 'system' });
      open(url.replace('127.0.0.1', 'localhost'));
      assert.throws(() => open(url), WRONG_NAME);
    });
  });
});
