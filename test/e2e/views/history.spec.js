const assert = require('node:assert/strict');
const fs = require('node:fs');
const { readWorkbook } = require('../../support/store/history');
const { until } = require('../../support/wait');
const { Shop } = require('./shop');
const { button, dialog, refreshed, row, useBrowser } = require('./visitor');

describe('History', () => {
  const visit = useBrowser();
  let shop;
  const open = (search = '', options) => visit(`${shop.red.url}/dispatch/?${search}`, options);
  const detail = (page) => dialog(page, /^Record/);

  before(async () => (shop = await Shop.open()));
  after(() => shop?.close());

  it('says that nothing has arrived, and then shows arrivals by itself', async () => {
    const page = await open('route=orders');
    await page.getByText('No record matches').waitFor();
    await button(page, 'Clear filters').click();
    await page.getByText('Nothing has arrived yet').waitFor();
    await shop.order('first');
    await row(page, 'first').getByText('Completed').first().waitFor();
    await page
      .getByRole('figure')
      .getByText(/Completed\s*1/)
      .waitFor();
  });

  it('keeps filters and the open detail in the address', async () => {
    await shop.order('4711');
    await shop.stuckOrder('4712');
    const page = await open();
    await page.getByRole('searchbox').fill(' 471 ');
    await page.getByLabel('Route', { exact: true }).selectOption('Orders');
    await page.getByLabel('Status', { exact: true }).selectOption('In Clarification');
    await page.getByLabel('Period').selectOption('Last hour');
    await page.waitForURL(/\?route=orders&status=clarification&q=471&period=hour$/);
    await until(async () => (await page.locator('tbody tr').count()) === 1);
    await row(page, '4712').click();
    await page.reload();
    await detail(page).locator('.headline').getByText('4712').waitFor();
    await page.goBack();
    await detail(page).waitFor({ state: 'detached' });
    assert.equal(await page.getByRole('searchbox').inputValue(), '471');

    await page.getByLabel('Period').selectOption('From … to …');
    await page.getByLabel('To', { exact: true }).fill('2020-01-01T12:00');
    await page.getByText('No record matches').waitFor();
  });

  it('finds a whole key through its index, and looks for parts of keys once', async () => {
    for (const key of ['A-77', 'A-778']) await shop.order(key);
    const page = await open('route=orders');
    let scans = 0;
    page.on('request', (request) => (scans += Number(new URL(request.url()).searchParams.has('part'))));
    const shows = (...keys) =>
      until(async () => String(await page.locator('tbody .key .clipped').allInnerTexts()) === String(keys));

    await page.getByRole('searchbox').fill(' A-77 ');
    await shows('A-77');
    await refreshed(page, 'operations');
    assert.equal(scans, 0);
    await button(page, 'Include partial matches').click();
    await shows('A-778', 'A-77');

    await page.getByRole('searchbox').fill('778');
    await page.getByText('Nothing is exactly “778”, so keys, fields and reasons that contain it are shown.').waitFor();
    await shows('A-778');
    await refreshed(page, 'operations');
    assert.equal(scans, 2);
    await shop.order('B-778');
    await button(page, 'Search again').click();
    await shows('B-778', 'A-778');
    await shop.order('778');
    await shows('778');
  });

  it('calls an operation that Reprocess has replaced so, and not failed', async () => {
    await shop.stuckOrder('mended');
    const [{ id, case: caseId }] = (await shop.red.get('operations?key=mended&status=clarification')).items;
    await shop.red.api('POST', `cases/${caseId}/reprocess`, {});
    const page = await open(`q=%23${id}`);
    await row(page, 'mended').getByText('Replaced', { exact: true }).waitFor();
  });

  it('holds still while text is selected, and offers what has arrived since', async () => {
    await shop.order('held-1');
    const page = await open('route=orders');
    await row(page, 'held-1').getByText('Orders', { exact: true }).selectText();
    await shop.order('held-2');
    await button(page, 'Show new').waitFor();
    await refreshed(page, 'operations');
    assert.equal(await row(page, 'held-2').count(), 0);
    await button(page, 'Show new').click();
    await row(page, 'held-2').waitFor();
  });

  it('shows the rule, each attempt, and the record with secrets masked', async () => {
    await shop.order('traced', { crash: 'No price list', password: 'hunter2' });
    await shop.caseOf('traced', 'open');
    const page = await open('route=orders&q=traced');
    await row(page, 'traced').click();
    await detail(page).getByText('New orders').waitFor();
    await detail(page).getByRole('status').getByText('All 2 tries failed.').waitFor();
    assert.doesNotMatch(await row(page, 'traced').innerText(), /attempts-exhausted/);
    const attempts = await detail(page)
      .getByRole('listitem')
      .filter({ hasText: /^(Error|Try 2)/ })
      .allInnerTexts();
    assert.equal(attempts.length, 2);
    for (const attempt of attempts) assert.match(attempt, /No price list[^]*Failed at: Map for the ERP/);
    assert.doesNotMatch(await detail(page).innerText(), /hunter2/);
    await button(page, 'Text').click();
    const record = await detail(page).getByRole('group', { name: 'Record' }).innerText();
    assert.equal(JSON.parse(record).crash, 'No price list');
    assert.doesNotMatch(record, /hunter2/);
  });

  it('opens a large record a portion at a time, and downloads all of it', async () => {
    const lines = Array.from({ length: 60_000 }, (_, index) => ({ sku: `K-${index}`, text: 'x'.repeat(40) }));
    await shop.order('large', { lines });
    const page = await open('route=orders&q=large');
    await row(page, 'large').click();
    const record = detail(page).getByRole('group', { name: 'Record' });
    assert.equal((await record.textContent()).length, 20_000);
    await button(page, 'Show more').click();
    assert.equal((await record.textContent()).length, 40_000);
    const [file] = await Promise.all([page.waitForEvent('download'), button(page, 'Download').click()]);
    assert.deepEqual(JSON.parse(fs.readFileSync(await file.path())).lines, lines);
  });

  it('pages through a long list, and exports all of it as filtered', async () => {
    for (let index = 0; index < 55; index++) await shop.order(`page-${index}.`);
    const page = await open('route=orders&q=page-');
    await button(page, 'Older').click();
    await row(page, 'page-0.').waitFor();
    assert.equal(await page.locator('tbody tr').count(), 5);
    const [file] = await Promise.all([page.waitForEvent('download'), button(page, 'Export to Excel').click()]);
    assert.equal((await readWorkbook(fs.readFileSync(await file.path()))).History.length, 56);
    await button(page, 'Newer').click();
    await row(page, 'page-54.').waitFor();
  });

  it('speaks German to a German browser, with its dates', async () => {
    await shop.order('deutsch');
    const page = await open('route=orders&q=deutsch', { locale: 'de-AT' });
    await row(page, 'deutsch').getByText('Abgeschlossen').click();
    assert.match(
      await dialog(page, /^Datensatz/)
        .locator('time')
        .first()
        .innerText(),
      /^\d\d\.\d\d\.\d{4}, \d\d:\d\d:\d\d$/,
    );
  });

  it('says when Node-RED is away, keeps the list, and recovers', async () => {
    await shop.order('patient');
    const page = await open('route=orders&q=patient');
    await row(page, 'patient').waitFor();
    await shop.red.kill();
    await page.getByRole('alert').getByText('Node-RED cannot be reached. What you see may be out of date.').waitFor();
    assert.equal(await row(page, 'patient').count(), 1);
    await shop.red.launch();
    await page.getByRole('alert').waitFor({ state: 'detached' });
  });
});
