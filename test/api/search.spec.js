const assert = require('node:assert/strict');
const { dispatch, fn, rawIn, result, route, rule, tab } = require('../support/flows/flows');
const { onEachStore } = require('../support/node-red/on-each-store');
const { until } = require('../support/wait');

const SEARCH_FIELDS = [
  { name: 'Customer', field: '$.customer' },
  { name: 'Customer', field: '//Buyer/Name' },
  { name: 'Articles', field: '$.lines[*].sku' },
  { name: 'Login', field: '$.login.*' },
  { name: 'Password', field: '$.password' },
  { name: 'Broken', field: '$.[' },
];

onEachStore('Finding a record', (world) => {
  const rules = [rule('direct', '$.type', 'direct'), rule('mapped', '$.type', 'mapped')];
  const own = { key: '$.id', schema: { required: ['total'] }, searchFields: [{ name: 'City', field: '$.city' }] };
  before(() =>
    world.red.deploy(
      tab(
        rawIn('/in', 'inbox'),
        dispatch('inbox', rules, [['orders'], ['map']], { deliveryId: 'header:x-id', searchFields: SEARCH_FIELDS }),
        fn('map', 'msg.payload = { id: msg.payload.id, total: 1 }; return msg;', 'orders'),
        route('orders', 'end', own),
        rawIn('/plain', 'plain'),
        route('plain', 'end', { key: ['$.id', '$.store'] }),
        result('end'),
      ),
    ),
  );

  async function send(body, headers = {}, path = '/in') {
    const isJson = typeof body !== 'string' && !Buffer.isBuffer(body);
    const answer = await fetch(world.red.url + path, {
      method: 'POST',
      headers: { 'content-type': 'application/json', ...headers },
      body: isJson ? JSON.stringify(body) : body,
    });
    assert.ok(answer.status < 500, await answer.text());
  }
  const find = async (list, query) => (await world.red.get(`${list}?${new URLSearchParams(query)}`)).items;
  const cases = (search) => find('cases', { search });
  const rows = async (search, filter) =>
    (await find('operations', { search, view: 'records', ...filter })).map((row) => `${row.route} ${row.key}`);
  const shows = (search, expected) =>
    until(async () => (assert.deepEqual(await rows(search), expected), true), JSON.stringify(search));

  for (const type of ['direct', 'mapped']) {
    it(`finds a route's row by what its dispatch has read, when it is ${type}`, async () => {
      const lines = [{ sku: `${type}-1` }, { sku: `${type}-2` }];
      await send({ type, id: type, total: 1, customer: `Meier ${type}`, lines }, { 'x-id': `D-${type}` });
      for (const search of [type, `Meier ${type}`, `${type}-2`, `d-${type}`]) await shows(search, [`orders ${type}`]);
      assert.equal((await find('operations', { part: `Meier ${type}`, view: 'records' })).length, 1);
      const [{ fields }] = await find('operations', { search: type, route: 'orders' });
      assert.deepEqual(fields, { Customer: `Meier ${type}`, Articles: `${type}-1, ${type}-2` });
      assert.deepEqual([await rows('Meier'), await rows(type, { status: 'failed' })], [[], []]);
    });
  }

  it('finds an unmatched XML order by its number, which no key or search field reads', async () => {
    await send('<Order><Number>X-90817</Number></Order>', { 'content-type': 'application/xml' });
    const found = await find('operations', { part: 'x-90817', view: 'records' });
    assert.deepEqual(
      found.map(({ route, status }) => [route, status]),
      [['inbox', 'clarification']],
    );
  });

  it('finds a record by the key that it had before an edit', async () => {
    await send({ type: 'direct', id: 'mistyped' });
    const [{ id }] = await cases('mistyped');
    await world.call('POST', `cases/${id}/reprocess`, { payload: { type: 'direct', id: 'corrected', total: 1 } });
    await shows('mistyped', ['orders corrected']);
  });

  it('takes a value as people type and paste it', async () => {
    await send({ type: 'direct', id: 'So-47ß', total: 1, customer: 'Müller & Söhne' });
    const keys = ['SO-47SS', ' so\u201147ß\r\n', '\ufeffSo-47ß\u200b', 'ＳＯ-４７ß'];
    const names = ['MÜLLER\u00a0&  SÖHNE', 'Mu\u0308ller & So\u0308hne', '\u202aMül\u00adler & Söhne\u202c\t'];
    for (const search of [...keys, ...names]) await shows(search, ['orders So-47ß']);
    await send({ id: 'A-1', store: 7 }, {}, '/plain');
    for (const search of ['A-1 / 7', 'a-1/7']) await shows(search, ['plain A-1 / 7']);
    assert.deepEqual([await rows('\u200b'), await cases('\u200b')], [[], []]);
  });

  it('finds the case of an unmatched order and of a broken body by the order’s number', async () => {
    await send({ type: 'other', id: '880011', customer: 'Schulz' });
    await send('{"id": "880022", "name": "K\\u00f6hler +49", ', { 'x-id': 'D-broken' });
    await send(Buffer.from('{"id": 880033, "name": "Jäger', 'latin1'));
    await send('<Order><No>880044</No><Buyer><Name>B&#228;r &amp; Co</Name></Buyer></Order>', {
      'content-type': 'application/xml',
    });
    for (const [number, ...others] of [
      ['880011', 'schulz'],
      ['880022', 'KÖHLER +49', 'd-broken'],
      ['880033', 'jäger'],
      ['880044', 'bär & co'],
    ]) {
      const found = await cases(number);
      assert.equal(found.length, 1, number);
      for (const search of others) assert.deepEqual(await cases(search), found, search);
    }
    assert.deepEqual((await cases('880044'))[0].fields, { Customer: 'Bär & Co' });
    for (const search of ['880011', 'Schulz']) assert.deepEqual(await rows(search), ['inbox 880011']);
    assert.deepEqual(await rows('D-broken'), ['inbox null']);
  });

  it('finds a case by its record as it is shown, however the sender has spelled it', async () => {
    await send('{"type": "other", "weight": 7.70055e5}');
    await send({ type: 'other' }, { 'x-first': 'left', 'x-second': 'right' });
    for (const search of ['"weight": 770055', '"left","right"']) assert.equal((await cases(search)).length, 1, search);
  });

  it('finds a number only with #, and leaves `q` as it was', async () => {
    await send({ id: 'numberless' }, {}, '/plain');
    const [{ id, operation }] = await cases('numberless');
    const ids = async (list, query) => (await find(list, { ...query, route: 'plain' })).map((item) => item.id);
    assert.deepEqual(await ids('operations', { search: `#${operation}` }), [operation]);
    assert.deepEqual(await ids('operations', { q: operation }), [operation]);
    assert.deepEqual(await ids('cases', { search: `#${id}` }), [id]);
    for (const name of ['search', 'part']) assert.deepEqual(await ids('operations', { [name]: operation }), []);
    assert.deepEqual(await ids('cases', { search: operation }), []);
  });

  it('neither shows nor finds a secret', async () => {
    await send({ id: 'S-1', password: 'hunter-two', login: { user: 'anna', token: 'zq9', url: '/a?key=zebra-key' } });
    await send('{"id": "S-2", "password": "hunter-two');
    await send(Buffer.from('{"id": "S-3", "password": "hunter-two', 'utf16le'));
    assert.deepEqual((await cases('S-1'))[0].fields, { Login: 'anna' });
    assert.equal((await cases('"id": "S-')).length, 3);
    for (const search of ['hunter-two', 'hunt', '"password":"h', 'zq9', 'zebra']) {
      assert.deepEqual([await cases(search), await rows(search)], [[], []], search);
    }
  });

  it('carries the values through an edit and a move', async () => {
    await send({ type: 'direct', id: 'E-1', customer: 'Edited AG', city: 'Bonn' }, { 'x-id': 'D-edit' });
    const [item] = await cases('Edited AG');
    await world.reprocess(item, { payload: { id: 'E-1', store: 1, city: 'Köln' } });
    const [again] = await until(async () => {
      const open = await find('cases', { search: 'D-edit', status: 'open' });
      return open.length > 0 && open;
    });
    assert.deepEqual(again.fields, { Customer: 'Edited AG', City: 'Köln' });
    await world.reprocess(again, { route: 'plain' });
    for (const search of ['Edited AG', 'Köln', 'Bonn', 'D-edit']) await shows(search, ['plain E-1 / 1']);
  });

  it('bounds the hits of a field, and makes no case of them', async () => {
    const lines = [{ sku: 'x'.repeat(257) }, { sku: {} }, ...Array.from({ length: 150 }, (_, n) => ({ sku: `L${n}` }))];
    await send({ type: 'direct', id: 'many', total: 1, customer: 'ü'.repeat(256), lines });
    for (const search of ['L99', 'Ü'.repeat(256)]) await shows(search, ['orders many']);
    assert.deepEqual([await rows('L100'), await rows('x'.repeat(257)), await cases('many')], [[], [], []]);
  });

  it('exports the fields after the other columns, and closes what a search finds', async () => {
    await send({ id: 'C-1', customer: '=Closing' });
    const csv = await (await fetch(`${world.red.url}/dispatch/api/operations.csv?search=%3Dclosing`)).text();
    const [header, line] = csv.split('\r\n').map((text) => text.split(','));
    assert.equal(header.indexOf('rule'), 13);
    assert.equal(line[header.indexOf('fields.Customer')], "'=Closing");
    assert.equal((await world.call('POST', 'cases/close', { filter: { search: '=closing' } })).total, 1);
  });
});
