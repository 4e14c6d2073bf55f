const assert = require('node:assert/strict');
const { withSecretsOf } = require('../../dist/lib/model/config/hidden-secrets');
const { compare } = require('../../dist/lib/snapshots/compare');
const { configurationOf } = require('../../dist/nodes/runtime/wiring/configuration');
const { node, tab } = require('../support/flows/flows');

const changes = (before, after, language = 'en-US') =>
  compare(configurationOf(before), configurationOf(after), language).map(
    ({ nodeName, text }) => `${nodeName}: ${text}`,
  );
const map = (...fields) => tab(node('m', 'dispatch-map', { name: 'Order', fields }));
const calling = (call, connection) =>
  tab(
    node('c', 'dispatch-call', { name: 'Book', connection: 'erp', ...call }),
    { id: 'erp', type: 'dispatch-connection', name: 'ERP', ...connection },
    { id: 'crm', type: 'dispatch-connection', name: 'CRM' },
  );

describe('Snapshots of maps, calls and connections', () => {
  const [id, pay] = [
    { to: 'id', from: 'id' },
    { to: 'pay', from: 'gateway' },
  ];

  it('name each field that has changed', () => {
    const total = { to: 'total', from: 'sum', as: 'number', pattern: '0.00', optional: true };
    assert.deepEqual(
      changes(map(id, pay), map({ ...pay, table: 'codes', missing: 'fallback', fallback: 'X' }, total)),
      [
        'Map Order: Field pay now comes from gateway (through the table “codes”, or else “X”) (before: gateway)',
        'Map Order: Field added: total ← sum (as a number 0.00, optional)',
        'Map Order: Field id removed',
      ],
    );
    assert.deepEqual(changes(map(id, pay), map(pay, id), 'de'), [
      'Zuordnung Order: Die Reihenfolge der Felder wurde geändert',
    ]);
    assert.deepEqual(changes(map(id), map({ ...id, as: '', value: '', optional: false, missing: 'case' })), []);
  });

  it('name what has changed in a call and in its connection', () => {
    assert.deepEqual(
      changes(calling({ path: '/a' }, { timeout: '30' }), calling({ path: '/b', connection: 'crm' }, { timeout: 5 })),
      [
        'Call Book: Connection changed from Connection ERP to Connection CRM',
        'Call Book: Path changed from “/a” to “/b”',
        'Connection ERP: Timeout (s) changed from 30 to 5',
      ],
    );
  });

  const secret = 'sesame1234';
  const headers = [
    { name: 'X-API-Key:', value: secret },
    { name: 'x-pass-on', value: `Bearer ${secret}` },
    { name: 'authorization', value: 'Bearer {{msg:token}}' },
    { name: 'x-token', value: '${TOKEN}' },
    { name: 'x-tenant', value: 'north' },
  ];
  const connection = {
    url: `https://bot:${secret}@erp.example/hooks/${secret}ABCDEFGHIJKLMN?client=100&api_key=${secret}`,
    tokenUrl: `https://login.example/token?client_secret=${secret}`,
    headers,
    credentials: { secret },
  };

  it('hold no secret, and all the rest', () => {
    const nodes = configurationOf(
      calling({ path: `/API_SALES_ORDER_SRV/A_SalesOrder?code=${secret}&key={{id}}`, headers }, connection),
    );
    assert.doesNotMatch(JSON.stringify(nodes), RegExp(secret));
    const [call, , erp] = nodes.map(({ settings }) => settings);
    assert.equal(erp.url, 'https://********@erp.example/hooks/********?client=100&api_key=********');
    assert.equal(call.path, '/API_SALES_ORDER_SRV/A_SalesOrder?code=********&key={{id}}');
    assert.deepEqual(call.headers.slice(2), headers.slice(2));
  });

  it('are restored with the secrets that the node has now, but take none to another host', () => {
    const { settings } = configurationOf(calling({}, connection))[2];
    const restored = withSecretsOf({ ...connection, tokenUrl: `https://login.example/v2?client_secret=new` }, settings);
    assert.deepEqual([restored.url, restored.headers], [connection.url, headers]);
    assert.equal(restored.tokenUrl, 'https://login.example/token?client_secret=new');
    assert.match(withSecretsOf({ tokenUrl: 'https://other.example/?client_secret=new' }, settings).tokenUrl, /\*{8}$/);
  });
});
