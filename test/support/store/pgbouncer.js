// The installed PgBouncer on loopback, in front of a throwaway cluster.
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const path = require('node:path');
const { leaveOut } = require('../needs');
const { freePort } = require('../servers/ports');
const { until } = require('../wait');

const findProgram = () =>
  ['/usr/sbin', ...process.env.PATH.split(path.delimiter)]
    .map((folder) => path.join(folder, 'pgbouncer'))
    .find((file) => fs.existsSync(file));

function needPgBouncer(context) {
  if (!findProgram()) leaveOut(context, 'the tests behind a pooler need PgBouncer installed');
}

/** `settings` are those of pgbouncer.ini. Returns the `url` that leads through it, its `log`, and `stop`. */
async function startPgBouncer(cluster, settings) {
  const port = await freePort();
  const all = {
    listen_addr: '127.0.0.1',
    listen_port: port,
    unix_socket_dir: '',
    auth_type: 'scram-sha-256',
    auth_file: cluster.write(`users-${port}.txt`, `"shop" "${cluster.password}"\n`),
    pool_mode: 'transaction',
    // Each transaction gets another session than the last, if there is one.
    server_round_robin: 1,
    ...settings,
  };
  const lines = ['[databases]', `* = host=127.0.0.1 port=${cluster.port}`, '[pgbouncer]'];
  for (const [name, value] of Object.entries(all)) lines.push(`${name} = ${value}`);
  const file = cluster.write(`pgbouncer-${port}.ini`, `${lines.join('\n')}\n`);
  const child = spawn(findProgram(), [file], { ...cluster.user, stdio: ['ignore', 'ignore', 'pipe'] });
  const exited = once(child, 'exit');
  const kill = () => child.kill('SIGKILL');
  process.once('exit', kill);
  const pooler = {
    url: Object.assign(new URL(cluster.url), { port }).href,
    log: '',
    async stop() {
      process.off('exit', kill);
      kill();
      await exited;
    },
  };
  child.stderr.on('data', (text) => (pooler.log += text));
  await until(() => pooler.log.includes('process up') || child.exitCode !== null, 'PgBouncer to start');
  if (child.exitCode !== null) throw new Error(`PgBouncer did not start:\n${pooler.log}`);
  return pooler;
}

module.exports = { needPgBouncer, startPgBouncer };
