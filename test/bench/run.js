// `npm run bench` prints the whole table. `npm run bench -- forward http` runs only those comparisons.
const { execSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const comparisons = require('./comparisons');

const figure = (value) => value.toLocaleString('en', { maximumSignificantDigits: 3 });

function line({ work, unit, ours, peer, ratio, least, most }) {
  const goal = least ? `≥ ${least}×` : most ? `≤ ${most}×` : '';
  const met = goal && (ratio >= (least ?? -Infinity) && ratio <= (most ?? Infinity) ? 'yes' : '**no**');
  const withUnit = (value) => figure(value) + (unit.startsWith('/') ? unit : ` ${unit}`);
  return `| ${[work, withUnit(ours), withUnit(peer), `${figure(ratio)}×`, goal, met].join(' | ')} |`;
}

async function main(names) {
  const unknown = names.find((name) => !Object.hasOwn(comparisons, name));
  if (unknown)
    throw new Error(`There is no comparison ${unknown}. Choose from ${Object.keys(comparisons).join(', ')}.`);
  // `npm ci` refuses the lock file, which lacks a peer's binaries for some platforms.
  if (!fs.existsSync(path.join(__dirname, 'node_modules')))
    execSync('npm install --no-save', { cwd: __dirname, stdio: 'inherit' });
  const versions = `Node.js ${process.versions.node}, Node-RED ${require('node-red/package.json').version}`;
  console.log(`${os.availableParallelism()} ${os.arch()} cores, ${os.type()}, ${versions}\n`);
  console.log('| Work | Ours | Other | Ratio | Goal | Met |\n|---|--:|--:|--:|--:|---|');
  for (const name of names.length > 0 ? names : Object.keys(comparisons)) {
    for await (const row of comparisons[name]()) console.log(line(row));
  }
}

void main(process.argv.slice(2));
