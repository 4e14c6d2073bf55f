const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const vm = require('node:vm');
const { PASSWORD, Shop, adminAuth } = require('../e2e/views/shop');
const { root } = require('../support/node-red/node-red');

describe('docs/teams.md', () => {
  let shop;
  before(async () => {
    const page = fs.readFileSync(path.join(root, 'docs/teams.md'), 'utf8');
    const [settings, { tokens }] = Array.from(page.matchAll(/```js\n([^]*?)```/g), ([, block]) =>
      vm.runInNewContext(`({${block.replaceAll('<hash>', () => adminAuth.users[0].password)}})`),
    );
    Object.assign(settings.adminAuth, { tokens: [{ ...tokens[0], token: 'lasting' }] });
    shop = await Shop.open({ settings });
  });
  after(() => shop?.close());

  it('sets up a clerk who reads History and clears cases, and sees neither Execution nor the flows', async () => {
    const { red } = shop;
    const { id } = await shop.stuckOrder('4711');
    await red.signIn('clerk', PASSWORD);
    const answers = [
      await red.api('GET', 'operations'),
      await red.api('POST', `cases/${id}/close`, {}),
      await red.api('GET', 'routes'),
      await red.admin('GET', 'flows'),
    ];
    assert.deepEqual(
      answers.map(({ status }) => status),
      [200, 200, 401, 401],
    );
  });

  it('sets up a lasting token that reads the metrics, and no cases', async () => {
    const statusOf = async (call) =>
      (await shop.red.api('GET', call, undefined, { authorization: 'Bearer lasting' })).status;
    assert.deepEqual([await statusOf('metrics'), await statusOf('cases')], [200, 401]);
  });
});
