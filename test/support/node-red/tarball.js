// The package as users get it: packed, and installed with its dependencies outside the checkout.
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { root, scratchFolder } = require('./node-red');

const NAME = 'node-red-contrib-dispatch';
let home;

const npm = (cwd, ...args) =>
  execFileSync('npm', [...args, '--ignore-scripts', '--loglevel=error'], { cwd, encoding: 'utf8' });

function install() {
  const folder = scratchFolder();
  process.once('exit', () => fs.rmSync(folder, { recursive: true, force: true }));

  // Some versions of npm run `prepare` on every pack, which would rebuild dist/ under the other tests' feet.
  const stage = path.join(folder, 'stage');
  const manifest = JSON.parse(fs.readFileSync(path.join(root, 'package.json')));
  delete manifest.scripts.prepare;
  for (const entry of fs.globSync([...manifest.files, 'README.md', 'LICENSE'], { cwd: root })) {
    fs.cpSync(path.join(root, entry), path.join(stage, entry), { recursive: true });
  }
  fs.writeFileSync(path.join(stage, 'package.json'), JSON.stringify(manifest));
  const tarball = path.join(stage, npm(stage, 'pack').trim());

  fs.writeFileSync(path.join(folder, 'package.json'), '{}');
  npm(folder, 'install', tarball, '--omit=dev', '--prefer-offline', '--no-audit', '--no-fund');
  return folder;
}

/** A fresh user directory that has the installed package, for `NodeRed.start({ userDir })`. Installs once a test run. */
function installedUserDir() {
  home ??= install();
  const userDir = fs.mkdtempSync(path.join(home, 'user-'));
  fs.mkdirSync(path.join(userDir, 'node_modules'));
  fs.symlinkSync(path.join(home, 'node_modules', NAME), path.join(userDir, 'node_modules', NAME));
  fs.writeFileSync(path.join(userDir, 'package.json'), JSON.stringify({ dependencies: { [NAME]: '*' } }));
  return userDir;
}

module.exports = { installedUserDir };
