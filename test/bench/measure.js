const { fork } = require('node:child_process');
const { once } = require('node:events');
const path = require('node:path');

const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

/** Runs every contender once a round, and returns each one's median for every figure that it reports. */
async function interleave(contenders, rounds) {
  const found = Object.fromEntries(Object.keys(contenders).map((name) => [name, []]));
  for (let round = 0; round < rounds; round++) {
    for (const [name, run] of Object.entries(contenders)) found[name].push(await run());
  }
  const middle = (runs) =>
    typeof runs[0] === 'number'
      ? median(runs)
      : Object.fromEntries(Object.keys(runs[0]).map((figure) => [figure, middle(runs.map((run) => run[figure]))]));
  return Object.fromEntries(Object.entries(found).map(([name, runs]) => [name, middle(runs)]));
}

/** Calls a function of `trials/<file>` in a fresh process, so that no contender inherits another's heap or JIT. */
async function trial(file, name, input = {}, env = {}) {
  const child = fork(__filename, [file, name, JSON.stringify(input)], {
    env: { ...process.env, ...env },
    execArgv: ['--expose-gc', ...process.execArgv],
  });
  let result;
  child.on('message', (message) => (result = message));
  await once(child, 'exit');
  if (result === undefined) throw new Error(`The trial ${file} ${name} failed`);
  return result;
}

/** The process's CPU microseconds for each of `count` things that `work` does. */
async function cpuEach(count, work) {
  const before = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / count;
}

module.exports = { cpuEach, interleave, trial };

if (require.main === module) {
  const [file, name, input] = process.argv.slice(2);
  void require(path.join(__dirname, 'trials', file))
    [name](JSON.parse(input))
    .then((result) => process.send(result, () => process.exit()));
}
