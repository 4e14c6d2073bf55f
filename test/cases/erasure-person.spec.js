const assert = require('node:assert/strict');
const { inEachCompany, ofTeam } = require('../support/flows/company');
const {
  branch,
  call,
  dispatch,
  fn,
  httpIn,
  rawIn,
  result,
  route,
  rule,
  signal,
  step,
  tab,
} = require('../support/flows/flows');
const { audit } = require('../support/store/audit');
const { erasing } = require('../support/store/erasing');
const { until } = require('../support/wait');

const email = [{ name: 'E-mail', field: 'email' }];
const flows = (url) =>
  tab(
    rawIn('/customers', 'customers'),
    route('customers', 'end', { key: 'id', searchFields: email, deliveryId: 'delivery', team: 'sales' }),
    rawIn('/staff', 'staff'),
    route('staff', 'end', { key: 'id', searchFields: email, team: 'hr' }),
    rawIn('/door', 'door'),
    dispatch(
      'door',
      [rule('member', 'type', 'member'), rule('invoice', 'type', 'invoice')],
      [['members', 'newsletter'], ['invoices']],
    ),
    route('members', 'end', { key: 'id', searchFields: email }),
    route('newsletter', 'end', { key: 'id' }),
    route('invoices', 'end', { key: 'id' }),
    httpIn('/orders', 'orders'),
    route('orders', 'article', { key: 'id', searchFields: email }),
    fn('article', 'msg.payload = { sku: msg.payload.sku }; return msg', 'stock'),
    route('stock', 'end', { key: 'sku' }),
    httpIn('/upserts', 'upserts'),
    route('upserts', 'update', { key: 'id' }),
    call('update', url, 'refused'),
    branch('refused', 'statusCode', [
      [422, 'blank'],
      ['else', 'end'],
    ]),
    fn('blank', 'msg.payload = {}; return msg', 'approve'),
    step('approve', 'create', { wait: 'approval' }),
    call('create', url, 'end'),
    httpIn('/paid', 'paid'),
    signal('paid', [], { value: 'id' }),
    result('end'),
  );

inEachCompany('Erasure finds the person', { users: { sales: ofTeam('sales') }, flows }, (company) => {
  const { erase, call: api, caseWith, stored, idle } = erasing(company);
  async function send(path, ...bodies) {
    for (const body of bodies) assert.equal((await company.red.post(path, body)).status, 202);
    await idle();
  }
  /** Returns its case, which is closed unless it is to stay open. */
  async function sendUnreadable(path, body, { type = 'application/json', open } = {}) {
    const before = (await company.red.get('cases?limit=1')).items[0]?.id;
    await company.red.post(path, body, { 'content-type': type });
    const [item] = (await company.red.get('cases?limit=1')).items;
    assert.notEqual(item.id, before);
    if (!open) await api('POST', `cases/${item.id}/close`);
    return item;
  }
  const count = async (filter) => (await company.red.get(`operations?${filter}`)).items.length;
  afterEach(() => audit(company.location));

  it('in older and newer versions of her key that have another address or none', async () => {
    const versions = ['maiden@example.org', 'anke@example.org', undefined];
    await send('/customers', ...versions.map((address) => ({ id: 'K-1', email: address, name: 'Anke' })));
    await send('/staff', { id: 'K-1', email: 'colleague@example.org' });
    const preview = await erase('anke@example.org', { dryRun: true });
    assert.deepEqual(preview.records.map(({ fields }) => fields['E-mail']).sort(), versions.toSorted());
    const { operations, left } = await erase('anke@example.org', { upTo: preview.upTo });
    assert.deepEqual([operations, left], [3, 0]);
    assert.doesNotMatch(await stored(), /anke|maiden/i);
    assert.equal(await count('route=staff&key=K-1'), 1);
  });

  it('on a route beside the one with the search field, and not where the key means something else', async () => {
    const member = (address) => ({ type: 'member', id: 'M-2', email: address });
    await send('/door', member('berta.old@example.org'), { type: 'invoice', id: 'M-2' }, member('berta@example.org'));
    assert.equal((await erase('berta@example.org')).operations, 6);
    assert.doesNotMatch(await stored(), /berta/i);
    assert.equal(await count('route=invoices&key=M-2'), 1);
  });

  it('under a UUID in either spelling', async () => {
    const id = '0A1B2C3D-1111-4222-8333-ABCDEFABCDEF';
    await send(
      '/customers',
      { id, email: 'carla.old@example.org' },
      { id: id.toLowerCase(), email: 'carla@example.org' },
    );
    await erase('carla@example.org');
    assert.doesNotMatch(await stored(), /carla|0a1b2c3d-1111/i);
  });

  it('and names a version that has come since the preview', async () => {
    await send('/customers', { id: 'K-4', email: 'dora@example.org' });
    const { upTo } = await erase('dora@example.org', { dryRun: true });
    await send('/customers', { id: 'K-4', email: 'dora.new@example.org' });
    const { left, sharedKeys } = await erase('dora@example.org', { upTo });
    assert.deepEqual(
      [left, sharedKeys],
      [1, [{ route: 'customers', routeName: 'customers', key: 'K-4', operations: 1 }]],
    );
  });

  it('and names, but leaves, the other orders of an article that she has bought', async () => {
    await send(
      '/orders',
      ...['edda', 'other'].map((name) => ({ id: name, email: `${name}@example.org`, sku: 'SKU-5' })),
    );
    const { operations, sharedKeys } = await erase('edda@example.org');
    assert.deepEqual([operations, sharedKeys.map(({ key }) => key)], [2, ['SKU-5']]);
    assert.equal(await count('search=other@example.org'), 2);
  });

  it('and names, but leaves, the others under a key that many people share', async () => {
    await send(
      '/customers',
      ...Array.from({ length: 8 }, (_, n) => ({ id: 'shop-6', email: `buyer${n}@example.org` })),
    );
    const { operations, left, sharedKeys } = await erase('buyer3@example.org');
    assert.deepEqual([operations, left, sharedKeys[0].key], [1, 7, 'shop-6']);
  });

  it('and names the other versions where a delivery id asks for one', async () => {
    await send('/customers', { id: 'K-7', delivery: 'first-7' }, { id: 'K-7', delivery: 'second-7' });
    const { operations, left, sharedKeys } = await erase('first-7');
    assert.deepEqual([operations, left, sharedKeys[0].key], [1, 1, 'K-7']);
  });

  const unreadable = {
    'JSON that is cut off': (name) => [`{"id":"x","email":"${name}@example.org","street":"Am Ha`],
    'JSON that is cut off behind the address': (name) => [`{"email":"${name.toUpperCase()}@example.org`],
    'lines of text': (name) => [`Dear shop,\nplease write to\n${name}@example.org\n`],
    'UTF-16': (name) => [Buffer.from(`{"email":"${name}@example.org"`, 'utf16le')],
    'JSON with escapes': (name) => [`{"email":"${name}\\u0040example.org",}`],
    'XML that is not closed': (name) => [`<Customer><Mail>${name}&#64;example.org</Mail>`, { type: 'application/xml' }],
    'bytes that are no UTF-8': (name) => [Buffer.from(`{"name":"Müller","email":"${name}@example.org"}`, 'latin1')],
    'a record without its key': (name) => [JSON.stringify({ contact: `${name}@example.org` })],
  };
  for (const [index, [kind, bodyOf]] of Object.entries(unreadable).entries()) {
    it(`in ${kind}`, async () => {
      const { operation } = await sendUnreadable('/customers', ...bodyOf(`frieda${index}`));
      const other = await sendUnreadable('/customers', ...bodyOf(`el.frieda${index}`));
      const { records, upTo } = await erase(`frieda${index}@example.org`, { dryRun: true });
      assert.deepEqual(
        records.map(({ unread }) => unread),
        [operation],
      );
      const { operations, cases, left } = await erase(`frieda${index}@example.org`, { upTo });
      assert.deepEqual([operations, cases, left], [1, 1, 0]);
      assert.equal((await company.red.api('GET', `operations/${operation}`)).status, 404);
      assert.equal((await erase(`#${other.operation}`)).operations, 1);
      assert.doesNotMatch(await stored(), /frieda/i);
    });
  }

  it('and names an unreadable body that has only her former address or her key, or whose case is open', async () => {
    await send('/customers', ...['gesa.old', 'gesa'].map((name) => ({ id: 'K-88888', email: `${name}@example.org` })));
    const doubtful = [
      await sendUnreadable('/customers', '{"email":"gesa.old@example.org"'),
      await sendUnreadable('/customers', '{"id":"Other","replaces":"K-88888"'),
    ];
    const open = await sendUnreadable('/door', '{"email":"gesa@example.org"', { open: true });
    const { operations, left, unfinished } = await erase('gesa@example.org');
    assert.deepEqual([operations, left, unfinished.map((each) => each.case)], [2, 3, [open.id]]);
    await api('POST', `cases/${open.id}/close`);
    assert.equal((await erase('gesa@example.org')).left, 0);
    for (const { operation } of doubtful) assert.equal((await erase(`#${operation}`)).operations, 1);
    assert.doesNotMatch(await stored(), /gesa/i);
  });

  it('and only names a body in which her number may be a quantity, or which is another key’s', async () => {
    await send('/customers', { id: 4009, email: 'hanna@example.org' });
    const cut = await sendUnreadable('/customers', '{"quantity":4009,');
    await sendUnreadable('/customers', '{"quantity":14009,');
    const unmatched = await sendUnreadable(
      '/door',
      JSON.stringify({ type: 'gift', id: 'G-9', to: 'hanna@example.org' }),
    );
    const { operations, left, doubtful } = await erase('hanna@example.org');
    assert.deepEqual([operations, left], [1, 2]);
    assert.deepEqual(
      doubtful.map(({ operation }) => operation),
      [cut.operation, unmatched.operation],
    );
  });

  it('but neither in another team’s unreadable body, nor in a secret', async () => {
    await sendUnreadable('/staff', '{"email":"ines@example.org"');
    await sendUnreadable('/customers', '{"password":"ines@example.org","more');
    const { operations, left } = await erase('ines@example.org', { dryRun: true }, 'sales');
    assert.deepEqual([operations, left], [0, 0]);
  });

  it('in signals that no record has used, however their value is written', async () => {
    await send('/customers', { id: 'Jörg Weiß', email: 'joerg@example.org' });
    for (const id of ['JÖRG WEISS', 'Joerg@Example.org', 'someone else'])
      await company.red.post('/paid', { id, card: `card of ${id}` });
    assert.equal((await erase('joerg@example.org', { route: 'customers', dryRun: true })).others, 0);
    assert.equal((await erase('joerg@example.org')).others, 2);
    const rest = await stored();
    assert.doesNotMatch(rest, /jörg|joerg/i);
    assert.match(rest, /card of someone else/);
  });

  it('in the refusal that a step has stored with her message', async () => {
    await company.red.post('/upserts', { id: 'Klara', refuse: true });
    await api('POST', `cases/${(await caseWith('Klara')).id}/approve`);
    await until(() => count('key=Klara&status=completed'));
    assert.match(await stored(), /tracking.{0,600}Klara/);
    await erase('Klara');
    assert.doesNotMatch(await stored(), /klara/i);
  });
});
