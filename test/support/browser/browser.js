const fs = require('node:fs');
const path = require('node:path');
const { chromium } = require('playwright-core');
const { leaveOut } = require('../needs');
const { V8_FLAGS } = require('../v8-flags');

/** The headless shell is Chromium without the browser's own interface, and opens a page with less work. */
const NAMES = ['chromium-headless-shell', 'chromium', 'chromium-browser', 'google-chrome'];

function findChromium() {
  const folders = process.env.PATH.split(path.delimiter);
  const onPath = NAMES.flatMap((name) => folders.map((folder) => path.join(folder, name)));
  return process.env.CHROMIUM ?? onPath.find((file) => fs.existsSync(file));
}

/** Call it in a `before` hook with Mocha's `this`. Without a browser the suite is left out, except in CI. */
function launchBrowser(suite) {
  const executablePath = findChromium();
  if (!executablePath) leaveOut(suite, 'the browser tests need Chromium on the PATH, or its location in CHROMIUM');
  const forTests = suite ? [`--js-flags=${V8_FLAGS.join(' ')}`] : [];
  return chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic', ...forTests] });
}

/** Opens a page in a browser or a context. The editor's 3.5 MB diagram library is withheld: nothing here has one. */
async function openPage(within, options) {
  const page = await within.newPage(options);
  const session = await page.context().newCDPSession(page);
  await session.send('Network.enable');
  await session.send('Network.setBlockedURLs', { urls: ['*/vendor/mermaid/*'] });
  return page;
}

module.exports = { launchBrowser, openPage };
