const fs = require('node:fs');
const path = require('node:path');
const { NodeRed } = require('../../support/node-red/node-red');
const { button, useBrowser } = require('./visitor');

// An identity provider that knows one clerk, and sends the browser straight back.
// Node-RED's one-time code is random base64. Here it always starts with a plus sign, as about half of them have one.
const STRATEGY = `
const crypto = require('node:crypto');
const { randomBytes } = crypto;
crypto.randomBytes = (size, ...rest) => (size === 32 && !rest.length ? randomBytes(size).fill(0xfb, 0, 1) : randomBytes(size, ...rest));
class Provider {
  name = 'provider';
  constructor(options, verify) { this.verify = verify; }
  authenticate(request) {
    if (!request.path.endsWith('/callback')) return this.redirect('/admin/auth/strategy/callback');
    this.verify({ username: 'clerk' }, (error, user) => this.success(user));
  }
}
module.exports.adminAuth = {
  type: 'strategy',
  strategy: { name: 'provider', label: 'Company sign-in', strategy: Provider, options: {} },
  users: [{ username: 'clerk', permissions: ['dispatch.history.read'] }],
};`;

describe('signing in at an identity provider', () => {
  const visit = useBrowser();
  let red;
  afterEach(() => red?.stop());

  for (const disableEditor of [false, true]) {
    it(`lets in a clerk who may not use the editor, which is ${disableEditor ? 'disabled' : 'enabled'}`, async () => {
      red = await NodeRed.start({ settings: { disableEditor, httpAdminRoot: '/admin' } });
      await red.kill();
      fs.appendFileSync(path.join(red.userDir, 'settings.js'), STRATEGY);
      await red.launch();

      const page = await visit(`${red.adminUrl}/dispatch/`);
      await button(page, 'Company sign-in').click();
      await page.getByText('Nothing has arrived yet').waitFor();
      await page.reload();
      await page.getByRole('banner').getByText('clerk').waitFor();
    });
  }
});
