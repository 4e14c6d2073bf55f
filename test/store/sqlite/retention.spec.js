const assert = require('node:assert/strict');
const { openCompany } = require('../../support/flows/company');
const { call, httpIn, result, route, tab } = require('../../support/flows/flows');
const { until } = require('../../support/wait');

const email = [{ name: 'E-mail', field: 'email' }];

describe('Retention on SQLite', () => {
  it('leaves nothing of a pruned record readable in the files', async () => {
    const company = await openCompany({
      settings: { dispatch: { retentionDays: 0.00002 } },
      flows: (url) =>
        tab(
          httpIn('/in', 'r'),
          route('r', 'send', { key: 'id', each: '$[*]', deliveryId: 'id', searchFields: email }),
          call('send', url, 'end'),
          result('end'),
        ),
    });
    try {
      const people = Array.from({ length: 300 }, (_, n) => {
        const name = `${(n * 7919) % 1000}-person`;
        return n % 30 === 0
          ? { id: `open-${n}`, refuse: true }
          : { id: name, email: `${name}@example.org`, note: name.repeat(n * 3) };
      });
      await company.red.post('/in', people);
      assert.match(company.bytes(), /-person/);
      await until(
        async () => Object.values((await company.red.get('summary')).operations).reduce((a, b) => a + b) === 10,
      );
      await until(() => !/-person/i.test(company.bytes()), 'the files to be clean');
      assert.match(company.bytes(), /open-30/);
    } finally {
      await company.close();
    }
  });
});
