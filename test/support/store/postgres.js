// A throwaway cluster from the installed PostgreSQL, on loopback. DISPATCH_TEST_POSTGRES names a server to use instead.
const { execFile, execFileSync } = require('node:child_process');
const { randomBytes } = require('node:crypto');
const fs = require('node:fs');
const path = require('node:path');
const { promisify } = require('node:util');
const { CompiledQuery } = require('kysely');
const { Client } = require('pg');
const { chosenDatabases, leaveOut } = require('../needs');
const { freePort, scratchFolder } = require('../node-red/node-red');

function findPrograms() {
  const debian = fs.globSync('/usr/lib/postgresql/*/bin').sort((a, b) => b.localeCompare(a, 'en', { numeric: true }));
  return [...debian, ...process.env.PATH.split(path.delimiter)].find((dir) => fs.existsSync(path.join(dir, 'initdb')));
}

/** PostgreSQL refuses to run as root. */
function serverUser() {
  if (process.getuid?.() !== 0) return {};
  const id = (flag) => Number(execFileSync('id', [flag, 'nobody']));
  return { uid: id('-u'), gid: id('-g') };
}

async function connected(url, work) {
  const client = new Client(url).on('error', () => undefined);
  await client.connect();
  try {
    return await work(client);
  } finally {
    await client.end();
  }
}

/** Runs statements on a connection of their own, and returns the rows. */
const query = (url, text, values) => connected(url, async (client) => (await client.query(text, values)).rows);

/** The server may be behind a pooler, so the schema is set only for one transaction. */
const queryIn = (url, schema, text, values) =>
  connected(url, async (client) => {
    await client.query(`begin; set local search_path = ${schema}`);
    const { rows } = await client.query(text, values);
    await client.query('commit');
    return rows;
  });

class Cluster {
  password = `secret-${randomBytes(8).toString('hex')}`;

  /** Its `url` is that of a role that owns one database and is no superuser. It ends with this process. */
  static async create(...settings) {
    const cluster = new Cluster();
    await cluster.initialise(settings);
    return cluster;
  }

  async prepare() {
    this.programs = findPrograms();
    if (!this.programs) throw new Error('PostgreSQL is not installed');
    this.folder = scratchFolder();
    this.user = serverUser();
    this.data = path.join(this.folder, 'data');
    this.port = await freePort();
    this.own(this.folder);
    process.once('exit', () => this.remove());
  }

  async listen() {
    this.configure(`port = ${this.port}`, `listen_addresses = '127.0.0.1'`, `unix_socket_directories = ''`);
    await this.start();
    this.url = `postgres://shop:${this.password}@127.0.0.1:${this.port}/shop`;
    this.adminUrl = `postgres://postgres:${this.password}@127.0.0.1:${this.port}/postgres`;
  }

  async initialise(settings) {
    await this.prepare();
    const passwordFile = this.write('password', this.password);
    const options = ['--no-sync', '--no-locale', '-E', 'UTF8', '-A', 'scram-sha-256', '-U', 'postgres'];
    await this.run('initdb', '-D', this.data, '--pwfile', passwordFile, ...options);
    this.configure(...settings);
    await this.listen();
    await query(this.adminUrl, `create role shop login password '${this.password}'`);
    await query(this.adminUrl, 'create database shop owner shop');
  }

  /** A server that streams from this one, and can be promoted. */
  async standby() {
    const standby = Object.assign(new Cluster(), { password: this.password });
    await standby.prepare();
    await standby.run('pg_basebackup', '-d', this.adminUrl, '-D', standby.data, '-R', '--no-sync', '-c', 'fast');
    await standby.listen();
    return standby;
  }

  /** All that the server has logged. */
  get log() {
    return fs.readFileSync(path.join(this.folder, 'log'), 'utf8');
  }

  own(file) {
    if (this.user.uid !== undefined) fs.chownSync(file, this.user.uid, this.user.gid);
  }

  /** Writes a file that only the server may read, and returns its path. */
  write(name, content) {
    const file = path.join(this.folder, name);
    fs.writeFileSync(file, content, { mode: 0o600 });
    this.own(file);
    return file;
  }

  /** Takes effect at the next start. */
  configure(...lines) {
    fs.appendFileSync(path.join(this.data, 'postgresql.conf'), `${lines.join('\n')}\n`);
  }

  run(program, ...args) {
    return promisify(execFile)(path.join(this.programs, program), args, { ...this.user, cwd: this.folder });
  }

  async start() {
    if (this.running) return;
    await this.run('pg_ctl', 'start', '-w', '-D', this.data, '-l', path.join(this.folder, 'log'));
    this.running = true;
  }

  /** `immediate` is a crash, from which the next start recovers. */
  async stop(mode = 'immediate') {
    await this.run('pg_ctl', 'stop', '-w', '-D', this.data, '-m', mode);
    this.running = false;
  }

  remove() {
    if (this.running) {
      const stop = ['stop', '-w', '-D', this.data, '-m', 'immediate'];
      execFileSync(path.join(this.programs, 'pg_ctl'), stop, { ...this.user, cwd: this.folder, stdio: 'ignore' });
    }
    this.running = false;
    fs.rmSync(this.folder, { recursive: true, force: true });
  }
}

/** A test may crash the server but not the machine. Benchmarks have no Mocha context, and get the defaults. */
const FOR_TESTS = ['fsync = off', 'full_page_writes = off'];
let shared;

function needPostgres(context) {
  if (!chosenDatabases.includes('PostgreSQL')) leaveOut(context, 'DISPATCH_TEST_DATABASE excludes PostgreSQL');
}

/** This process's one cluster, for a test that stops or reconfigures the server. */
async function ownCluster(context) {
  needPostgres(context);
  if (!findPrograms()) leaveOut(context, 'the tests that stop or set up PostgreSQL need it installed');
  const cluster = await (shared ??= Cluster.create(...(context ? FOR_TESTS : [])));
  await cluster.start();
  return cluster;
}

async function serverUrl(context) {
  needPostgres(context);
  if (process.env.DISPATCH_TEST_POSTGRES) return process.env.DISPATCH_TEST_POSTGRES;
  if (!findPrograms())
    leaveOut(context, 'the tests on PostgreSQL need it installed, or a URL in DISPATCH_TEST_POSTGRES');
  return (await ownCluster(context)).url;
}

function withParameters(url, parameters) {
  const changed = new URL(url);
  for (const [name, value] of Object.entries(parameters)) changed.searchParams.set(name, value);
  return changed.href;
}

/** Names a schema that does not exist yet. `query` runs SQL in it. */
function schemaAt(url, parameters) {
  const schema = `test_${randomBytes(6).toString('hex')}`;
  return {
    schema,
    location: withParameters(url, { schema, ...parameters }),
    query: (text, values) => queryIn(url, schema, text, values),
    remove: () => query(url, `drop schema if exists ${schema} cascade`),
  };
}

const emptySchema = async (context, parameters) => schemaAt(await serverUrl(context), parameters);

/** Opens a schema's database with `open`, such that pg-boss takes `now()` for the time in every write transaction. */
async function openOnTestClock(store, open, now) {
  const { CLOCK_OVERRIDE_SETTING, TestClock, fromKysely } = require('pg-boss');
  const database = await open(store.location);
  const onTestClock = CompiledQuery.raw(`set local ${CLOCK_OVERRIDE_SETTING} = on`);
  const clock = new TestClock(0);
  await clock.attach({ db: fromKysely(database.sql), schema: store.schema });
  async function write(work, ...given) {
    if (clock.now() !== now()) await clock.setTime(now());
    return database.write((tx, ...rest) => tx.executeQuery(onTestClock).then(() => work(tx, ...rest)), ...given);
  }
  return { ...database, write };
}

module.exports = { Cluster, emptySchema, openOnTestClock, ownCluster, query, schemaAt, withParameters };
