// The guides that work with the examples as they are.
const assert = require('node:assert/strict');
const path = require('node:path');
const { eventually } = require('../../support/browser/editor');
const { testFolder } = require('../../support/testing');

async function clerk(reader) {
  const { page, red, detail } = reader;
  const open = async () => (await red.get('cases?status=open')).items.length;
  await reader.run();
  await eventually(open, 5);
  await reader.openConsole();
  await reader.press('History');
  await page.getByRole('searchbox').fill(reader.value('2001'));
  await page.getByText('Exact matches for').waitFor();
  await reader.sees('2001', reader.label('Completed'));
  await reader.openRow('2001');
  await detail.getByText(reader.label('What happened')).waitFor();
  await page.keyboard.press('Escape');

  await reader.press('Clarification');
  await reader.openRow('2099');
  await detail.getByText('Has “ERP” received it?').waitFor();
  await reader.picture('clerk', page);
  await reader.press('It arrived');
  await reader.confirm('It arrived');
  await reader.closePanel();

  await reader.openRow('6001');
  await reader.press('Approve');
  await reader.closePanel('Approved');

  await reader.press('By cause');
  const group = (text) => page.getByRole('listitem').filter({ hasText: text });
  await group('guest').waitFor();
  await reader.picture('causes', page);
  await reader.press('Correct all', group('guest'));
  const form = page.getByRole('dialog').last();
  await form.getByRole('combobox', { name: reader.label('Field') }).selectOption({ label: reader.value('Customer') });
  await form.getByLabel(reader.label('New value')).fill(reader.value('C-900'));
  await reader.press('Correct and reprocess');
  await eventually(open, 1);

  for (const [key, code] of [
    ['payment codes', 'INVOICE'],
    ['TEA-GREEN', '100417'],
    ['POT-IRON', '200093'],
  ]) {
    const input = page.getByLabel(new RegExp(`^Value for .*${key}`));
    await input.fill(reader.value(code));
    await page.locator('form', { has: input }).getByRole('button', { name: 'Save and continue' }).click();
  }
  const statuses = async () => (await red.get('operations?view=records')).items.map(({ status }) => status);
  await eventually(async () => [...new Set(await statuses())], ['completed']);
}

async function goLive(reader) {
  const { page, red, editor } = reader;
  const home = testFolder();
  async function runTests(...options) {
    home.write('flows.json', (await red.admin('GET', 'flows')).body);
    return home.run(['--user-dir', '.', path.join(red.userDir, 'tests'), ...options], { PORT: new URL(red.url).port });
  }
  try {
    await reader.run();
    await reader.openConsole();
    await reader.press('History');
    await reader.sees('8001', 'Completed');
    await reader.openRow('8001');
    const download = page.waitForEvent('download');
    await reader.press('Save as test');
    await (await download).saveAs(path.join(red.userDir, 'tests', (await download).suggestedFilename()));
    assert.match(reader.blocks.shift(), /^npx node-red-dispatch-test --user-dir/);
    assert.equal((await runTests()).code, 0);

    await editor.load(red.url);
    await reader.edit('shop-book', () => reader.set({ Path: '/orders?channel=web' }));
    await page.evaluate(() => RED.actions.invoke('dispatch:show-dispatch-tab'));
    const sidebar = page.locator('.dispatch-sidebar').first();
    await reader.press('Snapshots', sidebar);
    await reader.press('Review draft', sidebar);
    await reader.press('Compare requests');
    await reader.tray.getByText(`would send another ${reader.value('query:channel')}`).waitFor();
    await reader.picture('replay', reader.tray);
    await reader.tray.locator('.flow-replay .tally > summary').click();
    const record = reader.tray.locator('.flow-replay .messages summary').first();
    await record.locator('code').evaluate((code) => code.append('long'.repeat(100)));
    assert.ok(await record.evaluate((line) => line.offsetWidth <= line.parentElement.offsetWidth));
    await reader.press('Activate');
    await page.waitForFunction(() => !RED.nodes.dirty());
    const failed = await runTests();
    assert.deepEqual([failed.code, /channel/.test(failed.text)], [1, true]);
    await runTests(reader.value('--update'));
    assert.equal((await runTests()).code, 0);
    assert.equal(await reader.run(), reader.value('{"ok":true}'));
  } finally {
    home.remove();
  }
}

module.exports = { clerk, goLive };
