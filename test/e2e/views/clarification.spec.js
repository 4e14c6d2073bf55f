const assert = require('node:assert/strict');
const { until } = require('../../support/wait');
const { Shop } = require('./shop');
const { button, dialog, row, useBrowser } = require('./visitor');

describe('Clarification', () => {
  const visit = useBrowser();
  let shop;
  const open = (search = '', options) => visit(`${shop.red.url}/dispatch/?view=clarification&${search}`, options);
  const detail = (page) => dialog(page, /^Case/);
  const statusOf = async ({ id }) => (await shop.red.get(`cases/${id}`)).status;

  before(async () => (shop = await Shop.open()));
  afterEach(async () => {
    shop.refusal = (record) => record.problem;
    const ids = (await shop.red.get('cases?status=open')).items.map(({ id }) => id);
    for (const id of ids) await shop.red.api('POST', `cases/${id}/close`, {});
  });
  after(() => shop?.close());

  it('counts open cases, and gives the cause, the reply, and technical details on request', async () => {
    const page = await open();
    await page.getByText('Nothing to clarify').waitFor();
    const { error } = await shop.stuckOrder('4711', { problem: 'Customer 17 is blocked' });
    await button(page, 'Clarification 1').waitFor();
    await row(page, '4711').click();
    await detail(page).getByText('Customer 17 is blocked').first().waitFor();
    assert.equal(await detail(page).getByText(error.code).isVisible(), false);
    await detail(page).getByText('Technical details').click();
    await detail(page).getByText(error.code).waitFor();
  });

  it('edits and reprocesses, keeping the original, every digit and the real secret', async () => {
    shop.refusal = ({ customer }) => customer === 'C-0' && 'No such customer';
    const { id } = await shop.stuckOrder('edited', { customer: 'C-0', token: 's3cret' });
    const page = await open(`case=${id}`);
    await button(page, 'Edit and reprocess').click();
    const editor = dialog(page, 'Edit and reprocess');
    const text = await editor.getByRole('textbox', { name: 'Record' }).inputValue();
    assert.doesNotMatch(text, /s3cret/);

    await editor.getByRole('textbox', { name: 'Record' }).fill(text.replace('"C-0"', 'C-7'));
    await button(editor, 'Reprocess with changes').click();
    await editor.getByRole('alert').getByText(/JSON/).waitFor();

    await editor.getByRole('textbox', { name: 'Record' }).fill(text.replace('"C-0"', '9007199254740993'));
    await button(editor, 'Reprocess with changes').click();
    await detail(page).getByText('The record has gone through').waitFor();
    const { customer, token } = shop.booked.at(-1);
    assert.deepEqual([customer, token], ['9007199254740993', 's3cret']);
    assert.match(await detail(page).getByRole('deletion').innerText(), /"C-0"/);
    assert.match(await detail(page).getByRole('insertion').innerText(), /9007199254740993/);
    assert.match(await detail(page).getByRole('group', { name: 'Original record' }).innerText(), /"C-0"/);
  });

  it('keeps a case on the list while it is reprocessed, and leads to its successor if that fails', async () => {
    await shop.stuckOrder('again');
    const answer = Promise.withResolvers();
    shop.refusal = () => answer.promise;
    const page = await open();
    await row(page, 'again').click();
    await button(detail(page), 'Reprocess').click();
    await row(page, 'again').getByText('Reprocessing').waitFor();
    assert.equal(await row(page, 'again').getByRole('checkbox').isDisabled(), true);
    answer.resolve('Still unknown');
    await button(page, 'Open the new case').click();
    await detail(page).getByText('Still unknown').first().waitFor();
    await button(detail(page), 'Reprocess').waitFor();
  });

  it('tells the second person that they came second', async () => {
    const stuck = await shop.stuckOrder('contested');
    const page = await open(`case=${stuck.id}`);
    await button(page, 'Close case').click();
    await shop.red.api('POST', `cases/${stuck.id}/close`, { note: 'Mine' });
    const { body } = await shop.red.api('POST', `cases/${stuck.id}/close`, {});
    await button(dialog(page, 'Close this case?'), 'Close case').click();
    await page.getByRole('alert').getByText(body.message).waitFor();
  });

  it('drops from the selection a case that a colleague has resolved', async () => {
    const [first, second] = [await shop.stuckOrder('one'), await shop.stuckOrder('two')];
    const page = await open();
    await page.getByLabel('Select one').check();
    shop.refusal = () => undefined;
    await shop.red.api('POST', `cases/${first.id}/reprocess`, {});
    await row(page, 'No longer open').waitFor();
    await page.getByLabel('Select two').check();
    await button(page, 'Close').click();
    const sent = page.waitForRequest(/cases\/close/);
    await button(dialog(page), 'Close 1 case').click();
    assert.deepEqual((await sent).postDataJSON(), { ids: [second.id], upTo: second.id });
    await page.getByText('1 of 1 case closed.').waitFor();
    assert.deepEqual([await statusOf(first), await statusOf(second)], ['resolved', 'closed']);
  });

  it('groups by cause, halts a bulk reprocess while the cause lasts, and finishes it afterwards', async () => {
    for (let index = 0; index < 4; index++)
      await shop.stuckOrder(`bulk-${index}`, { problem: `Article ${index}7 is locked` });
    const other = await shop.stuckOrder('apart', { problem: 'The period is closed' });
    const page = await open();
    await button(page, 'By cause').click();
    const group = page.getByRole('listitem').filter({ hasText: 'is locked' });
    await button(group, 'Reprocess all').click();
    await button(dialog(page), 'Reprocess 4 cases').click();
    await page
      .getByRole('status')
      .filter({ hasText: /0 of 4 records went through. 1 failed. 3 were left.*Stopped.*is locked/ })
      .waitFor();

    shop.refusal = () => undefined;
    await group.getByText('4', { exact: true }).waitFor();
    await button(group, 'Reprocess all').click();
    await button(dialog(page), 'Reprocess 4 cases').click();
    await page.getByText('4 of 4 records went through.').waitFor();
    await until(() => shop.booked.filter(({ id }) => id.startsWith('bulk-')).length === 4);
    assert.equal(await statusOf(other), 'open');
  });

  it('shows a bulk action again after a visit to another view and a reload, until its end has been seen', async () => {
    for (const key of ['slow-1', 'slow-2']) await shop.stuckOrder(key);
    const answer = Promise.withResolvers();
    shop.refusal = () => answer.promise;
    const page = await open('by=cause');
    await button(page, 'Reprocess all').click();
    await button(dialog(page), 'Reprocess 2 cases').click();
    await page.getByRole('progressbar').waitFor();
    await button(page, 'History').click();
    await page.reload();
    await button(page, /^Clarification/).click();
    await page.getByRole('progressbar').waitFor();
    answer.resolve();
    await page.getByText('2 of 2 records went through.').waitFor();
    await page.getByRole('progressbar').waitFor({ state: 'detached' });
    await page.reload();
    await page.getByText('Nothing to clarify').waitFor();
    assert.equal(await page.getByText('records went through.').count(), 0);
  });

  it('says what tells groups of unmatched messages apart, and masks a secret there', async () => {
    for (const type of ['refund', 'refund', 'T10001', 'T10002', undefined, 'hunter']) {
      await shop.order('unmatched', { type, password: 'hunter' });
    }
    const page = await open('by=cause');
    const found = page.getByRole('list', { name: 'By cause' }).locator('.found');
    await found.nth(3).waitFor();
    const [like, refund, masked, missing] = (await found.allInnerTexts()).map((text) => text.replace(/\s+/g, ' '));
    assert.deepEqual([like, refund, missing], ['type is, for example, T10002', 'type is refund', 'type is missing']);
    assert.match(masked, /^type is \W+$/);
  });

  it('names the closest rule of an unmatched message, which can be sent to a route', async () => {
    await shop.order('typo', { type: 'ordr' });
    const page = await open();
    await row(page, 'Webshop').click();
    await detail(page).getByText('Closest rule', { exact: true }).waitFor();
    await button(page, 'Send to another route').click();
    await dialog(page, 'Send to another route').getByRole('combobox').selectOption('Returns');
    await button(page, 'Send').click();
    await detail(page).getByText('The record has gone through.').waitFor();
    assert.equal((await shop.red.get('operations?route=returns')).items[0].key, 'typo');
  });

  it('shows markup in a key, payload, reply and note as text', async () => {
    const markup = (name) => `<img src=x onerror=document.title=1><b>${name}</b>`;
    const { id } = await shop.stuckOrder(markup('key'), { problem: markup('reply'), text: markup('payload') });
    const page = await open('by=cause');
    const shows = async (within, ...names) => {
      for (const name of names) await within.getByText(markup(name)).filter({ visible: true }).first().waitFor();
      assert.equal(await page.locator('img, b').count(), 0);
    };
    await shows(page, 'reply');
    await button(page, 'Cases').click();
    await shows(page, 'key', 'reply');
    await row(page, 'key</b>').click();
    await shop.red.api('POST', `cases/${id}/close`, { note: markup('note') });
    await shows(detail(page), 'key', 'reply', 'payload', 'note');
    await button(detail(page), /^Record #/)
      .first()
      .click();
    await shows(dialog(page, /^Record/), 'key', 'reply', 'payload');
    assert.equal(await page.title(), 'Dispatch');
  });

  it('can be worked by keyboard alone', async () => {
    const stuck = await shop.stuckOrder('keys');
    shop.refusal = () => undefined;
    const page = await visit(`${shop.red.url}/dispatch/`);
    const hasFocus = (target) => target.evaluate((element) => element.matches(':focus'));
    async function press(target) {
      for (let tabs = 0; !(await hasFocus(target)); tabs++) {
        assert.ok(tabs < 20, 'Tab does not reach it');
        await page.keyboard.press('Tab');
      }
      await page.keyboard.press('Enter');
    }
    await press(button(page, /^Clarification/));
    await page.getByLabel('Select keys').waitFor();
    await press(button(page, /^keys/));
    await press(button(page, 'Close case'));
    await page.keyboard.press('Escape');
    await press(button(detail(page), 'Reprocess'));
    await detail(page).getByText('The record has gone through').waitFor();
    await page.keyboard.press('Escape');
    await until(() => hasFocus(button(page, /^keys/)), 'the focus to return to the row');
    assert.equal(await statusOf(stuck), 'resolved');
  });

  for (const colorScheme of ['light', 'dark']) {
    it(`fits a phone, with readable text in a ${colorScheme} theme`, async () => {
      await shop.stuckOrder(`${colorScheme}-${'0'.repeat(80)}`, { problem: 'x'.repeat(300) });
      const page = await open('', { colorScheme, locale: 'de-DE', viewport: { width: 340, height: 700 } });
      const overflow = (target) => target.evaluate((element) => element.scrollWidth - element.clientWidth);
      for (const view of ['Ausführung', 'Verlauf', /^Klärung/]) {
        await button(page, view).click();
        await page.locator('tbody tr, .route-card').first().waitFor();
        assert.equal(await overflow(page.locator('html')), 0);
      }
      for (const text of ['tbody .key .clipped', 'tbody .route', 'tbody .badge']) {
        const [ink, ground] = await page.locator(text).first().evaluate(luminances);
        assert.equal(ground > ink, colorScheme === 'light');
        assert.ok((Math.max(ink, ground) + 0.05) / (Math.min(ink, ground) + 0.05) >= 4.5, `contrast of ${text}`);
      }
      await page.locator('tbody .cause').first().click();
      await dialog(page).getByText('Protokoll').waitFor();
      assert.equal(await overflow(dialog(page)), 0);
    });
  }
});

/** Runs in the browser: the relative luminance of an element's text and of what lies behind it. */
function luminances(element) {
  const canvas = new OffscreenCanvas(1, 1).getContext('2d');
  const style = getComputedStyle;
  return [style(element).color, style(element.closest('.badge, .card')).backgroundColor].map((colour) => {
    canvas.fillStyle = colour;
    canvas.fillRect(0, 0, 1, 1);
    const [red, green, blue] = [...canvas.getImageData(0, 0, 1, 1).data].map(
      (part) => ((part / 255 + 0.055) / 1.055) ** 2.4,
    );
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
  });
}
