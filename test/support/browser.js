const fs = require('node:fs');
const path = require('node:path');
const { chromium } = require('playwright-core');

function findChromium() {
  const names = ['chromium', 'chromium-browser', 'google-chrome'];
  const onPath = process.env.PATH.split(path.delimiter).flatMap((dir) => names.map((name) => path.join(dir, name)));
  return process.env.CHROMIUM ?? onPath.find((file) => fs.existsSync(file));
}

/** Call it in a `before` hook with Mocha's `this`. Without a browser the suite is left out, except in CI. */
function launchBrowser(suite) {
  const executablePath = findChromium();
  if (!executablePath) {
    if (process.env.CI || !suite) throw new Error('Chromium is not installed');
    console.log('    Left out: these tests need Chromium on the PATH, or its location in CHROMIUM.');
    suite.skip();
  }
  return chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
}

module.exports = { launchBrowser };
