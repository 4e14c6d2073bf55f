const assert = require('node:assert/strict');
const { DispatchPlanner } = require('../../dist/lib/intake/dispatch-planner');
const { recordWordsIn } = require('../../dist/lib/model/cases/cause-words');
const { causeGroup } = require('../../dist/lib/writer/cases/cause-groups');

const OPERATION = { route: 'route', key: null };

function groupOfReply([text, payload = {}]) {
  const problem = {
    code: 'target-refused',
    params: { status: 422 },
    because: [{ code: 'target-said', params: { text } }],
  };
  return causeGroup(OPERATION, { problem, recordWords: recordWordsIn(problem, JSON.stringify({ payload })) });
}

function groupOfUnmatched(condition, value) {
  const rules = [{ id: 'a', to: 'a', when: [[{ field: 'x', ...condition }]] }];
  const planner = new DispatchPlanner('d', { rules }, 1e6, {});
  return causeGroup(
    OPERATION,
    planner.plan({ record: { payload: { x: value }, headers: {}, properties: {} } })[0].cause,
  );
}

describe('Cause groups', () => {
  for (const [groups, ...replies] of [
    [2, ['E1001: not accepted'], ['E2002: not accepted']],
    [2, ['Rejected with error 1001'], ['Rejected with error 2002']],
    [2, ['Failed (ORA-00942)'], ['Failed (ORA-01400)']],
    [2, ['Der Kunde ist unbekannt', { Kunde: 1 }], ['Der Artikel ist unbekannt', { Artikel: 1 }]],
    [2, ["Field 'email' is required", { email: '' }], ["Field 'phone' is required", { phone: '' }]],
    [2, ['Customer Meier is unknown'], ['Customer Meier is blocked']],
    [1, ['Customer Meier is unknown'], ['Customer Schulz & Söhne GmbH is unknown'], ['Customer C-2044 is unknown']],
    [1, ['No account for Meier.', { name: 'Meier' }], ['No account for Eva Schulz.', '<o><name>Eva Schulz</name></o>']],
    [1, ['Login jdoe is locked', { login: 'jdoe' }], ['Login asmith is locked', { login: 'asmith' }]],
    [1, ['Sold out: AB-100', { sku: 'AB-100' }], ['Sold out: CD-200', { sku: 'CD-200' }]],
    [1, ['Limit of 500.00 exceeded (ref a3f9-11)'], ['Limit of 12 exceeded (ref X-77)']],
    [1, ['Anna Meier is blocked', { name: 'Anna Meier' }], ['Eva Schulz is blocked', '{"customer": "Eva Schulz"}']],
    [1, ['Credit limit exceeded for Meier & Söhne GmbH'], ['Credit limit exceeded for Acme Inc.']],
    [2, ['Cannot pay by klarna', { via: 'klarna' }], ['Cannot pay by twint', { via: 'twint' }]],
    [
      2,
      ['Cannot pay by Klarna', { payment: 'Klarna' }],
      ['Cannot pay by Twint', '<o><PayType a="1">Twint</PayType></o>'],
    ],
    [2, ['No price in CHF', { currency: 'CHF' }], ['No price in USD', { currency: 'USD' }]],
    [1, ['No delivery to SW1A', { postcode: 'SW1A' }], ['No delivery to 01067', { postcode: '01067' }]],
    [2, ['Insert failed (SQLSTATE 23505)'], ['Insert failed (SQLSTATE 23503)']],
  ]) {
    it(`are ${groups} for ${replies.map(([text]) => `“${text}”`).join(' and ')}`, () => {
      assert.equal(new Set(replies.map(groupOfReply)).size, groups);
    });
  }

  for (const [groups, condition, values] of [
    [2, { op: 'eq', value: 'DESADV01' }, ['ORDERS05', 'INVOIC02', 'ORDERS05']],
    [2, { op: 'eq', value: '856' }, ['850', 810]],
    [1, { op: 'startsWith', value: 'B' }, ['A-100234', 'A-100235']],
    [1, { op: 'gt', value: '100' }, [57, 58]],
  ]) {
    it(`are ${groups} for the unmatched values ${values.join(', ')}`, () => {
      assert.equal(new Set(values.map((value) => groupOfUnmatched(condition, value))).size, groups);
    });
  }
});
