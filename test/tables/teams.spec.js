// A team has the tables that its routes use.
const assert = require('node:assert/strict');
const { inEachCompany, ofTeam } = require('../support/flows/company');
const { httpIn, result, route, tab } = require('../support/flows/flows');
const { lookUp } = require('../support/flows/table-flows');
const { until } = require('../support/wait');

const flows = () =>
  tab(
    httpIn('/orders', 'orders'),
    route('orders', 'pay', { team: 'sales' }),
    lookUp('pay', 'end', [{ from: 'pay', table: 'payments' }]),
    httpIn('/refunds', 'refunds'),
    route('refunds', 'pay', { team: 'returns' }),
    route('payroll', 'staff', { team: 'hr' }),
    result('staff', { remember: [{ table: 'staff', key: 'id', value: 'number' }] }),
    result('end'),
  );
const users = {
  sam: ofTeam('sales'),
  reader: ofTeam('sales', ['read']),
  keeper: ['dispatch.tables.read', 'dispatch.tables.write'],
};

inEachCompany('Tables and teams', { users, flows }, (company) => {
  const entries = [{ key: 'klarna', value: 'K' }];
  const names = async (user) => (await company.as(user, 'GET', 'tables')).body.items.map(({ name }) => name);

  it('show each caller their own, and let only writers change them', async () => {
    await company.as('keeper', 'POST', 'tables/spare/entries', { entries });
    assert.deepEqual([await names('sam'), await names('keeper')], [['payments'], ['payments', 'spare', 'staff']]);
    const status = async (user, table) =>
      (await company.as(user, 'POST', `tables/${table}/entries`, { entries })).status;
    assert.deepEqual(
      [await status('sam', 'staff'), await status('sam', 'new'), await status('reader', 'payments')],
      [404, 404, 401],
    );
  });

  it('serve all teams with one entry, and tell each only of its own records', async () => {
    for (const path of ['/orders', '/refunds', '/refunds']) await company.red.post(path, { pay: 'klarna' });
    const groups = async (user) => (await company.as(user, 'GET', 'cases/groups')).body.items;
    await until(async () => (await groups('admin'))[0]?.count === 3);
    const [[own], [read]] = [await groups('sam'), await groups('reader')];
    assert.deepEqual([own.count, own.missing[0].mayEnter, read.missing[0].mayEnter], [1, true, false]);
    const [table] = (await company.as('sam', 'GET', 'tables')).body.items;
    assert.deepEqual(table.routes, [{ id: 'orders', name: 'orders' }]);
    assert.equal((await company.as('sam', 'POST', 'tables/payments/entries', { entries })).body.continued, 1);
    assert.deepEqual(await groups('admin'), []);
    const { trail } = (await company.as('sam', 'GET', `cases/${own.newest}`)).body;
    assert.deepEqual([trail[1].action, trail[1].user], ['entered', 'sam']);
  });
});
