const assert = require('node:assert/strict');
const { perform } = require('../../dist/lib/api/perform');
const { endpointsAt } = require('../../dist/lib/api/table');

const call = (path, body, language = 'en-US') =>
  perform(endpointsAt(path.split('/'))[0].endpoint, undefined, body, { language });

describe('The endpoints for rule sheets', () => {
  const rules = [
    { id: '1', name: 'Müller', to: 'orders', when: [[{ field: 'no', op: 'eq', value: '007' }]] },
    { id: '2', to: 'rest', when: [] },
  ];
  const sheet = 'Rule;Output;no\r\nMüller;orders;007\r\n;rest;\r\n';
  const file = (text, encoding) => ({ base64: Buffer.from(text, encoding).toString('base64'), rules });

  it('export in the language of the request', async () => {
    assert.deepEqual(await call('rules/export', { rules }), {
      text: '\ufeffRule no.,Rule,Output,no\r\n1,Müller,orders,equals 007\r\nlast,,rest,\r\n',
    });
    assert.deepEqual(await call('rules/export', { rules }, 'de'), {
      text: '\ufeffRegel-Nr.;Regel;Ausgang;no\r\n1;Müller;orders;ist gleich 007\r\nzuletzt;;rest;\r\n',
    });
  });

  it('import text, and bytes by their byte order mark or named character set', async () => {
    for (const body of [
      { text: sheet, rules },
      file(sheet, 'utf8'),
      file(`\ufeff${sheet}`, 'utf8'),
      file(`\ufeff${sheet}`, 'utf16le'),
      { ...file(sheet, 'latin1'), charset: 'windows-1252' },
    ]) {
      assert.deepEqual(await call('rules/import', body), { rules });
    }
  });

  it('guess no character set, and need exactly one sheet', async () => {
    await assert.rejects(call('rules/import', file(sheet, 'latin1')), { code: 'rule-sheet-undecodable' });
    for (const body of [{}, { text: sheet, ...file(sheet) }, { base64: 'data:text/csv;base64,YQ==' }]) {
      await assert.rejects(call('rules/import', body), { code: 'rule-sheet-one-source' });
    }
  });
});
