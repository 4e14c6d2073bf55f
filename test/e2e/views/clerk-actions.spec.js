// What a clerk does besides Reprocess and Close, and what the screens then say.
const assert = require('node:assert/strict');
const { until } = require('../../support/wait');
const { Shop, adminAuth } = require('./shop');
const { button, dialog, row, signIn, useBrowser } = require('./visitor');

describe('A clerk', () => {
  const visit = useBrowser();
  let shop;
  const detail = (page) => dialog(page, /^Case/);
  const post = async (path, body = {}) => (await shop.red.api('POST', path, body)).body;
  const bookingsOf = (key) => shop.booked.filter(({ id }) => id === key);
  const tokenOf = (page) => page.evaluate(() => JSON.parse(localStorage.getItem('dispatch-token'))?.access_token);
  async function open(search, { user = 'clerk', ...options } = {}) {
    const page = await visit(`${shop.red.url}/dispatch/?${search}`, options);
    await signIn(page, user);
    return page;
  }

  before(async () => (shop = await Shop.open({ settings: { adminAuth } })));
  afterEach(async () => {
    shop.refusal = (record) => record.problem;
    for (const { id } of (await shop.red.get('cases?status=open')).items) await post(`cases/${id}/close`);
  });
  after(() => shop?.close());

  it('follows an unmatched order to the case that its target’s refusal opens', async () => {
    await shop.order('typo', { type: 'ordr' });
    const { id } = await shop.caseOf('typo', 'open');
    const answer = Promise.withResolvers();
    shop.refusal = () => answer.promise;
    await post(`cases/${id}/reprocess`, { payload: { id: 'typo', type: 'order' }, note: 'Mended the type' });
    const page = await open(`view=clarification&case=${id}`);
    await detail(page).getByText('is being processed again').waitFor();
    answer.resolve('No such customer');
    await button(page, 'Open the new case').click();
    await detail(page).getByText('No such customer').waitFor();
    assert.match(await detail(page).getByRole('list').last().innerText(), /Mended the type[^]*Failed again/);
  });

  it('is told that a reprocessed record was only skipped', async () => {
    await shop.order('unwanted', { type: 'test' });
    const { id } = await shop.caseOf('unwanted', 'open');
    const rules = [{ id: 'all', to: 'all', when: [] }];
    const skip = { id: 'skip', z: 'tab', type: 'dispatch-result', outcome: 'skipped', reason: 'test order' };
    const skipping = { rules, outputs: 1, wires: [['returns']] };
    const changes = { inbox: skipping, returns: { wires: [['skip']] } };
    await shop.red.deploy([...shop.flows.map((node) => ({ ...node, ...changes[node.id] })), skip]);
    const page = await open(`view=clarification&case=${id}`);
    await button(detail(page), 'Reprocess').click();
    await detail(page).getByText('not sent, but skipped. Reason: test order').waitFor();
    await shop.red.deploy(shop.flows);
  });

  it('sees a bulk reprocess halt when the records fail behind their dispatch', async () => {
    for (const key of ['r1', 'r2', 'r3']) await shop.order(key, { type: 'refund', problem: 'No refunds' });
    await shop.caseOf('r3', 'open');
    const rules = [{ id: 'all', to: 'all', when: [] }];
    const changes = { inbox: { rules, outputs: 1, wires: [['returns']] } };
    await shop.red.deploy(shop.flows.map((node) => ({ ...node, ...changes[node.id] })));
    const page = await open('view=clarification&by=cause');
    await button(page, 'Reprocess all').click();
    await button(dialog(page), 'Reprocess 3 cases').click();
    await page.getByText('0 of 3 records went through. 1 failed. 2 were left as they were.').waitFor();
    await shop.red.deploy(shop.flows);
  });

  it('closes the cases that the dialog counted, and no later ones', async () => {
    for (const key of ['c1', 'c2']) await shop.stuckOrder(key);
    const page = await open('view=clarification&by=cause');
    await button(page, 'Close all').click();
    await shop.stuckOrder('c3');
    await button(dialog(page), 'Close 2 cases').click();
    await page.getByText('2 of 2 cases closed.').waitFor();
    await shop.caseOf('c3', 'open');
  });

  it('sees a colleague’s bulk action, cancels it, and finds it again later', async () => {
    for (const key of ['b1', 'b2', 'b3']) await shop.stuckOrder(key);
    const answer = Promise.withResolvers();
    shop.refusal = () => answer.promise;
    const page = await open('view=clarification');
    await post('cases/reprocess', { filter: {} });
    await page.getByText('Started by admin').waitFor();
    await page.getByText('1 is still on its way').waitFor();
    await button(page, 'Cancel the rest').click();
    await page.getByText('Cancelled by clerk.').waitFor();
    answer.resolve();
    await page.getByText('1 of 3 records went through. 2 were left as they were.').waitFor();
    await page.reload();
    await page.getByText('Latest bulk actions').click();
    await page.getByText('Cancelled by clerk.').waitFor();
  });

  it('gets “paid” booked after the “created” that waited behind it', async () => {
    shop.refusal = ({ event }) => event === 'paid' && bookingsOf('4711').length === 0 && 404;
    const { id } = await shop.stuckOrder('4711', { event: 'paid' });
    const page = await open(`view=clarification&case=${id}`);
    await button(detail(page), 'Reprocess').waitFor();
    assert.equal(await button(page, 'Let it go first').count(), 0);
    await shop.order('4711', { event: 'created' });
    await row(page, '1 later record waits behind this case').waitFor();
    await detail(page).getByRole('list', { name: '1 later record waits' }).getByText('Queued').waitFor();
    await button(page, 'Let it go first').click();
    await button(page, 'Defer').click();
    await row(page, 'Deferred').waitFor();
    await button(detail(page), 'Reprocess').click();
    await detail(page).getByText('The record has gone through').waitFor();
    assert.deepEqual(
      bookingsOf('4711').map(({ event }) => event),
      ['created', 'paid'],
    );
  });

  it('resends a record that was closed by mistake, and then all that a filter finds', async () => {
    const { id, operation } = await shop.stuckOrder('mistake');
    await post(`cases/${id}/close`);
    shop.refusal = () => undefined;
    const page = await open(`view=history&key=mistake&route=orders&operation=${operation}`, { user: 'admin' });
    await button(page, 'Resend').click();
    const asking = dialog(page, 'Resend this record?');
    await asking.getByText('will be booked again').waitFor();
    await button(asking, 'Resend').click();
    await dialog(page, /^Record/)
      .getByText('Completed')
      .first()
      .waitFor();
    await page.keyboard.press('Escape');
    await button(page, 'Resend all').click();
    await button(dialog(page), 'Resend 1 record').click();
    await page.getByText('Resend: 1 of 1 record went through.').waitFor();
    assert.equal(bookingsOf('mistake').length, 2);
  });

  it('keeps an edit through Esc and an expired sign-in', async () => {
    const { id } = await shop.stuckOrder('edit');
    const page = await open(`view=clarification&case=${id}`);
    const field = dialog(page, 'Edit and reprocess').getByRole('textbox', { name: 'Record' });
    const edit = '{ "id": "edit", "mended": true }';
    await button(page, 'Edit and reprocess').click();
    await button(dialog(page, 'Edit and reprocess'), 'Text').click();
    await field.fill(edit);
    await page.keyboard.press('Escape');
    await button(page, 'Continue editing').click();
    const mended = dialog(page, 'Edit and reprocess').getByRole('combobox', { name: 'Mended' });
    assert.equal(await mended.inputValue(), 'true');

    await shop.red.admin('POST', 'auth/revoke', { token: await tokenOf(page) });
    await signIn(page, 'clerk');
    assert.equal(await mended.inputValue(), 'true');
    await button(page, 'Reprocess with changes').click();
    await detail(page).getByText('The record has gone through').waitFor();
    assert.equal(bookingsOf('edit')[0].mended, true);
    assert.doesNotMatch(await page.evaluate(() => JSON.stringify(sessionStorage)), /mended/);
  });

  it('reads the target’s own words first and whole on a phone, also from an error page', async () => {
    const words = `${'The delivery address lies outside our area. '.repeat(6)}Call Müller & Sons.`;
    const html = `<!DOCTYPE html><style>${'p{color:red}'.repeat(900)}</style><p>${words.replace('ü', '&uuml;')}</p>`;
    const { cause, reply } = await shop.stuckOrder('page', { problem: html });
    assert.ok(cause.endsWith(words) && reply.text === words, cause);
    const page = await open('view=clarification', { viewport: { width: 360, height: 740 } });
    const cell = page.locator('tbody .cause');
    assert.ok((await cell.innerText()).startsWith(words));
    assert.equal(await cell.getByText(words).evaluate((text) => text.scrollHeight - text.clientHeight), 0);
  });

  it('signs out while offline, and the token ends once Node-RED is back', async () => {
    const page = await open('view=clarification');
    await button(page, 'Sign out').waitFor();
    const headers = { authorization: `Bearer ${await tokenOf(page)}` };
    await page.context().setOffline(true);
    await button(page, 'Sign out').click();
    await page.getByText('Sign in to Dispatch').waitFor();
    assert.equal(await tokenOf(page), undefined);
    await page.context().setOffline(false);
    await page.getByLabel('Username').waitFor();
    await until(async () => (await fetch(`${shop.red.url}/dispatch/api/cases`, { headers })).status === 401);
  });
});
