const fs = require('node:fs');
const { DatabaseSync } = require('node:sqlite');
const { openCompany } = require('../../support/flows/company');
const { fn, node, rawIn, result, route, tab } = require('../../support/flows/flows');
const { erasing } = require('../../support/store/erasing');
const { until } = require('../../support/wait');
const { button, signIn, useBrowser } = require('./visitor');

const email = [{ name: 'E-mail', field: 'email' }];
const flows = () =>
  tab(
    node('trigger', 'dispatch-trigger', { vanished: 'send', to: 'source' }),
    fn('source', 'return { payload: [{ id: 4711, email: "erika@example.org" }] }', 'customers'),
    route('customers', 'end', { name: 'Customers', key: 'id', searchFields: email }),
    rawIn('/orders', 'orders'),
    route('orders', 'end', { name: 'Orders', key: 'shop', searchFields: email }),
    result('end'),
  );

describe('The erasure dialog', () => {
  const visit = useBrowser();
  let company;
  before(async () => {
    company = await openCompany({ users: {}, flows });
    const { red } = company;
    const { call } = erasing(company);
    await until(() => call('POST', 'routes/customers/runs', { type: 'full' }));
    for (const name of ['erika', 'a', 'b', 'c', 'd', 'e'])
      await red.post('/orders', { shop: 'Berlin', email: `${name}@example.org` });
    for (const body of ['{"email":"erika@example.org",', '{"total":4711,']) await red.post('/orders', body);
    for (const { id } of (await red.get('cases')).items) await call('POST', `cases/${id}/close`);
    await until(async () => (await red.get('summary')).operations.completed === 7);
    fs.writeFileSync(`${red.userDir}/dispatch.sqlite.rescued-1798861817247`, '');
  });
  after(() => company.close());

  it('says what it keeps and leaves, and when the files are clean', async () => {
    const page = await visit(`${company.red.url}/dispatch/?view=history&q=erika@example.org`);
    await signIn(page, 'admin', 'secret');
    await page.getByText('Erasure of personal data').click();
    await button(page, 'Erase records…').click();
    const sheet = page.getByRole('dialog');
    await button(page, 'Preview').click();
    await sheet.getByText(/Orders\s*#\d+, found by its text/).waitFor();
    await sheet.getByText(/Other records under these keys stay.*Orders\s*Berlin · 5 History entries/).waitFor();
    await sheet.getByText(/may be someone else’s.*Orders\s*#\d+/).waitFor();
    const kept = sheet.getByText(/Only the key is kept.*Customers\s*4711/);
    await kept.waitFor();
    await sheet.getByLabel('Keep no key').check();
    await sheet.getByText('This will be erased').waitFor();
    await kept.waitFor({ state: 'detached' });
    await sheet.getByLabel('Keep no key').uncheck();
    await kept.waitFor();

    const backup = new DatabaseSync(`${company.red.userDir}/dispatch.sqlite`, { readOnly: true });
    try {
      backup.exec('begin; select * from bodies');
      await button(page, 'Erase for good').click();
      await sheet.getByText('is still being overwritten').waitFor();
      await sheet.getByText('dispatch.sqlite.rescued-1798861817247').waitFor();
    } finally {
      backup.close();
    }
    await sheet.getByText('can no longer be read in the store’s files').waitFor();
    await button(page, 'Done').click();
    await sheet.waitFor({ state: 'detached' });
    await page.getByText('can no longer be read in the store’s files').waitFor();
  });
});
