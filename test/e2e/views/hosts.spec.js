const assert = require('node:assert/strict');
const example = require('../../../examples/Dashboard 2 pages.json');
const { NodeRed } = require('../../support/node-red/node-red');
const { installedUserDir } = require('../../support/node-red/tarball');
const { until } = require('../../support/wait');
const { Shop, adminAuth, dashboard } = require('./shop');
const { button, dialog, openSidebar, row, signIn, useBrowser } = require('./visitor');

const pages = { cases: ['counter', 'clarification'], twins: ['history', 'history'] };

describe('the three hosts, from the installed tarball', function () {
  this.timeout(180_000);
  const visit = useBrowser();

  describe('with adminAuth', () => {
    let shop;
    before(async () => {
      shop = await Shop.open({ userDir: installedUserDir(), settings: { adminAuth }, flows: dashboard(pages) });
    });
    after(() => shop?.close());

    const drawer = (page) => ({
      detail: dialog(page, /^Case/),
      dismiss: () => button(dialog(page, /^Case/), 'Dismiss').click(),
    });
    const hosts = {
      async sidebar() {
        const page = await visit(shop.red.url);
        const list = await openSidebar(page, 'admin');
        await button(list, /^Clarification/).click();
        return { list, detail: page.locator('.dispatch-tray'), dismiss: () => button(page, 'Done').click() };
      },
      async console() {
        const page = await visit(`${shop.red.url}/dispatch/`);
        await signIn(page, 'clerk');
        await button(page, /^Clarification/).click();
        return { list: page, ...drawer(page) };
      },
      async widget() {
        const page = await visit(`${shop.red.url}/dashboard/cases`);
        const list = page.locator('#nrdb-ui-widget-cases-1');
        await signIn(list, 'clerk');
        return { list, ...drawer(page) };
      },
    };

    for (const [name, open] of Object.entries(hosts)) {
      it(`clears a case in the ${name}, and another after a redeploy`, async () => {
        const { list, detail, dismiss } = await open();
        for (const key of [`${name}-before`, `${name}-after`]) {
          shop.refusal = (record) => record.problem;
          const { id } = await shop.stuckOrder(key);
          shop.refusal = () => undefined;

          await button(list, new RegExp(`^${key}`)).click();
          await detail.getByLabel('Note').fill('Customer created');
          await button(detail, 'Reprocess').click();
          await detail.getByText('The record has gone through').waitFor();
          await dismiss();
          await list.getByText('Nothing to clarify').waitFor();

          assert.equal(shop.booked.filter((record) => record.id === key).length, 1);
          const { user, note } = (await shop.red.get(`cases/${id}`)).trail[1];
          assert.deepEqual([user, note], [name === 'sidebar' ? 'admin' : 'clerk', 'Customer created']);
          await shop.red.deploy(shop.flows);
        }
        shop.refusal = (record) => record.problem;
      });
    }

    it('counts open cases in a widget that shares the sign-in of its neighbour', async () => {
      const page = await visit(`${shop.red.url}/dashboard/cases`);
      const counter = page.locator('#nrdb-ui-widget-cases-0');
      await button(counter, 'Sign in to count open cases').click();
      await signIn(dialog(page), 'clerk');
      await page.getByText('Nothing to clarify').waitFor();
      await counter.getByText('0 open cases').waitFor();
      await shop.stuckOrder('counted');
      await counter.getByText('1 open case').waitFor();
    });

    it('keeps the filters of two widgets apart', async () => {
      await shop.order('twin-a');
      await shop.order('twin-b');
      const page = await visit(`${shop.red.url}/dashboard/twins`);
      const [first, second] = [0, 1].map((index) => page.locator(`#nrdb-ui-widget-twins-${index}`));
      await signIn(first, 'auditor');
      await row(first, 'twin-b').first().waitFor();
      await first.getByRole('searchbox').fill('twin-a');
      await row(first, 'twin-b').first().waitFor({ state: 'detached' });
      assert.equal(await second.getByRole('searchbox').inputValue(), '');
      await row(second, 'twin-b').first().waitFor();
    });

    it('reveals the failing node from the tray', async () => {
      await shop.order('crashing', { crash: 'No price list' });
      await shop.caseOf('crashing', 'open');
      const { list, detail } = await hosts.sidebar();
      const page = list.page();
      assert.equal(await page.evaluate(() => RED.workspaces.active()), 'other');
      await button(list, /^crashing/).click();
      await button(detail, 'Map for the ERP').click();
      await page.waitForFunction(() => RED.workspaces.active() === 'tab' && 'highlighted' in RED.nodes.node('book'));
      await detail.waitFor({ state: 'detached' });
    });

    it('refuses a wrong password in words, and revokes the token on signing out', async () => {
      const page = await visit(`${shop.red.url}/dispatch/`);
      await signIn(page, 'clerk', 'wrong');
      await page.getByRole('alert').getByText('The username or password is wrong.').waitFor();
      const call = page.waitForRequest(/api\/summary/);
      await signIn(page, 'clerk');
      const { authorization } = (await call).headers();
      assert.equal((await shop.red.api('GET', 'summary', undefined, { authorization })).status, 200);
      await button(page, 'Sign out').click();
      await page.getByLabel('Password').waitFor();
      assert.equal((await shop.red.api('GET', 'summary', undefined, { authorization })).status, 401);
    });

    it('asks for a sign-in again when the token ends', async () => {
      const { list: page } = await hosts.console();
      const { authorization } = (await page.waitForRequest(/api\/summary/)).headers();
      await shop.red.admin('POST', 'auth/revoke', { token: authorization.split(' ')[1] });
      await signIn(page, 'clerk');
      await page.getByRole('heading', { name: 'Clarification' }).waitFor();
    });

    it('hides what the user may not do', async () => {
      const { list: clerk } = await hosts.console();
      assert.equal(await button(clerk, 'Execution').count(), 0);

      await shop.stuckOrder('read-only');
      const page = await visit(`${shop.red.url}/dispatch/?view=execution`);
      await signIn(page, 'auditor');
      await page.getByRole('region', { name: 'Customers' }).getByText('Automation on').waitFor();
      assert.equal(await page.getByRole('switch').or(button(page, 'Start run')).count(), 0);
      await button(page, /^Clarification/).click();
      await row(page, 'read-only').waitFor();
      assert.equal(await page.getByRole('checkbox').count(), 0);
      await row(page, 'read-only').click();
      await dialog(page, /^Case/).getByText('Trail').waitFor();
      assert.equal(await button(page, /reprocess|close/i).count(), 0);

      const stranger = await visit(`${shop.red.url}/dispatch/`);
      await signIn(stranger, 'stranger');
      await stranger.getByText('Your account has no access here').waitFor();
    });
  });

  describe('with the editor disabled, under another admin root', () => {
    let shop;
    before(async () => {
      const settings = { adminAuth, disableEditor: true, httpAdminRoot: '/back/office' };
      shop = await Shop.open({ userDir: installedUserDir(), settings, flows: example });
      await shop.stuckOrder('4711');
    });
    after(() => shop?.close());

    it('serves the console, also without the trailing slash, under a strict policy', async () => {
      const page = await visit(`${shop.red.adminUrl}/dispatch?view=clarification`);
      await signIn(page, 'clerk');
      await row(page, '4711').waitFor();
      assert.equal(page.url(), `${shop.red.adminUrl}/dispatch/?view=clarification`);
      const policy = (await shop.red.admin('GET', 'dispatch/')).headers.get('content-security-policy');
      assert.match(policy, /default-src 'none'; script-src 'self'; style-src 'self';/);
    });

    it('serves the widgets of the example', async () => {
      const page = await visit(`${shop.red.url}/dashboard/`);
      await signIn(page, 'auditor');
      await row(page, '4711').getByText('Open', { exact: true }).waitFor();
      await page.getByRole('link', { name: 'History' }).click();
      await row(page, '4711').getByText('In Clarification').waitFor();
      await page.getByRole('link', { name: 'Execution' }).click();
      await page.getByRole('region', { name: 'Customers' }).waitFor();
    });

    it('keeps a widget of fixed height inside its group', async () => {
      await shop.red.deploy(shop.flows.map((node) => (node.view === 'execution' ? { ...node, height: 3 } : node)));
      const page = await visit(`${shop.red.url}/dashboard/execution`);
      await signIn(page, 'auditor');
      await button(page, 'Sign out').scrollIntoViewIfNeeded();
      const [last, group] = [
        await button(page, 'Sign out').boundingBox(),
        await page.locator('.nrdb-ui-group').boundingBox(),
      ];
      assert.ok(group.height < 250 && last.y < group.y + group.height, JSON.stringify({ last, group }));
    });
  });

  describe('without Dashboard', () => {
    let red;
    before(async () => {
      // Node-RED also looks for nodes beside itself, where the checkout has Dashboard.
      const settings = { externalModules: { palette: { denyList: ['@flowfuse/node-red-dashboard'] } } };
      const flows = [
        { id: 'tab', type: 'tab', label: 'Flow' },
        { id: 'widget', type: 'ui-dispatch', z: 'tab', x: 200, y: 100, view: 'history' },
      ];
      red = await NodeRed.start({ userDir: installedUserDir(), settings, flows });
    });
    after(() => red?.stop());

    it('loads every node, shows the sidebar, and says what the widget lacks', async () => {
      const { body: sets } = await red.admin('GET', 'nodes', undefined, { accept: 'application/json' });
      assert.ok(!sets.some(({ module }) => module.includes('dashboard')));
      const own = sets.filter(({ module }) => module === 'node-red-contrib-dispatch');
      assert.deepEqual(
        own.filter(({ err }) => err),
        [],
      );
      assert.ok(own.some(({ types }) => types.includes('ui-dispatch')));
      await until(() => red.log.includes('The widget is on no page'));

      const page = await visit(red.url);
      await (await openSidebar(page)).getByText('Nothing has arrived yet').waitFor();
      await page.evaluate(() => RED.editor.edit(RED.nodes.node('widget')));
      await page.locator('.red-ui-tray').getByText('which is not installed').waitFor();
    });
  });
});
