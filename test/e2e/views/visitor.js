const assert = require('node:assert/strict');
const { launchBrowser, openPage } = require('../../support/browser/browser');
const { PASSWORD } = require('./shop');

/** Gives a suite one browser. Each page that it opens is a new visitor, who must meet no script error. */
function useBrowser() {
  let browser;
  let errors = [];

  before(async function () {
    browser = await launchBrowser(this);
  });
  afterEach(async () => {
    await Promise.all(browser.contexts().map((context) => context.close()));
    const seen = errors;
    errors = [];
    assert.deepEqual(seen, []);
  });
  after(() => browser?.close());

  return async function visit(url, options) {
    const context = await browser.newContext({ locale: 'en-GB', viewport: { width: 1400, height: 900 }, ...options });
    const page = await openPage(context);
    page.on('pageerror', (error) => errors.push(error.stack));
    page.on('console', (line) => line.text().includes('Content Security Policy') && errors.push(line.text()));
    await page.goto(url);
    return page;
  };
}

const button = (within, name) => within.getByRole('button', { name, exact: typeof name === 'string' });
const row = (within, text) => within.getByRole('row').filter({ hasText: text });
const dialog = (page, name) => page.getByRole('dialog', { name });

async function signIn(within, username, password = PASSWORD) {
  await within.getByLabel('Username').fill(username);
  await within.getByLabel('Password').fill(password);
  await button(within, 'Sign in').click();
}

/** Signs in to the editor if it asks, and returns the Dispatch tab. */
async function openSidebar(page, username) {
  if (username) {
    await page.locator('#node-dialog-login-username').fill(username);
    await page.locator('#node-dialog-login-password').fill(PASSWORD);
    await page.locator('#node-dialog-login-submit').click();
  }
  await page.locator('#red-ui-tab-tab').waitFor();
  await page.locator('#red-ui-loading-progress').waitFor({ state: 'hidden' });
  await page.evaluate(() => RED.actions.invoke('dispatch:show-dispatch-tab'));
  return page.locator('.dispatch-sidebar');
}

/** Resolves once the page has asked for a list twice more, and so has drawn at least one new answer. */
async function refreshed(page, list) {
  const firstPage = (url) => url.includes(`/api/${list}?`) && !url.includes('before=');
  for (let round = 0; round < 2; round++) await page.waitForRequest((request) => firstPage(request.url()));
}

module.exports = { button, dialog, openSidebar, refreshed, row, signIn, useBrowser };
