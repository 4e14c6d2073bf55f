const assert = require('node:assert/strict');
const { setTimeout: sleep } = require('node:timers/promises');
const { inEachCompany, ofTeam } = require('../support/flows/company');
const {
  call,
  delay,
  dispatch,
  fn,
  gather,
  httpIn,
  node,
  result,
  route,
  rule,
  signal,
  split,
  step,
  tab,
} = require('../support/flows/flows');
const { audit } = require('../support/store/audit');
const { erasing } = require('../support/store/erasing');
const { until } = require('../support/wait');

const email = [{ name: 'E-mail', field: 'email' }];
const flows = (url) =>
  tab(
    httpIn('/in', 'door'),
    dispatch(
      'door',
      [rule('order', 'type', 'order'), rule('shared', 'type', 'shared')],
      [
        ['orders', 'copy'],
        ['orders', 'ledger'],
      ],
      { deliveryId: 'delivery' },
    ),
    route('orders', 'check', { key: 'id', order: 'latest', team: 'sales', searchFields: email }),
    call('check', url, 'wait'),
    step('wait', 'end', { wait: 'signal', signal: 'paid' }),
    httpIn('/paid', 'paid'),
    signal('paid', [], { value: 'id' }),
    fn('copy', 'return { payload: { iban: msg.payload.iban } }', 'ledger'),
    route('ledger', 'end', { team: 'finance' }),
    httpIn('/list', 'lists'),
    route('lists', 'parts'),
    split('parts', 'people'),
    route('people', 'end', { key: 'id', searchFields: email }),
    httpIn('/single', 'singles'),
    route('singles', 'pair', { key: 'id' }),
    gather('pair', 2, 'pairs'),
    route('pairs', 'end'),
    httpIn('/named', 'named lists'),
    route('named lists', 'named parts', { searchFields: [{ name: 'E-mail', field: '$[*].email' }] }),
    split('named parts', 'bare'),
    route('bare', 'end', { key: 'id' }),
    httpIn('/fanned', 'fanned lists'),
    route('fanned lists', 'fan'),
    fn('fan', 'return [msg.payload.map((payload) => ({ ...msg, payload }))]', 'people'),
    httpIn('/kept', 'kept lists'),
    route('kept lists', 'keep'),
    fn('keep', 'msg.all = msg.payload; return msg', 'parts'),
    httpIn('/echoed', 'echoed'),
    route('echoed', 'echo pair', { key: 'id' }),
    gather('echo pair', 2, 'echo'),
    call('echo', url, 'end'),
    httpIn('/truck', 'loads'),
    route('loads', 'truck', { key: 'id' }),
    step('truck', 'approve', { wait: 'signal', signal: 'paid', value: 'truck' }),
    step('approve', 'end', { wait: 'approval' }),
    httpIn('/slow', 'slow'),
    route('slow', 'check', { key: 'id' }),
    node('slow cases', 'dispatch-clarification', { routes: ['slow'], wires: [['linger'], []] }),
    delay('linger', 2500, 'alerts'),
    httpIn('/payroll', 'payroll'),
    route('payroll', 'forget', { team: 'hr', searchFields: [{ name: 'Salary', field: 'salary' }, ...email] }),
    fn('forget', 'msg.payload = { id: "perk", email: msg.payload.email }; return msg', 'perks'),
    route('perks', 'end', { team: 'sales' }),
    node('trigger', 'dispatch-trigger', { shrinkLimit: 50, wires: [['source'], ['alerts']] }),
    fn(
      'source',
      'const first = !context.get("read"); context.set("read", true); return { payload: [{ id: "stays" }, ...(first ? [{ id: "Weiß-77" }] : [])] }',
      'synced',
    ),
    route('synced', 'end', { key: 'id' }),
    node('cases', 'dispatch-clarification', { wires: [['alerts'], []] }),
    route('alerts', 'end'),
    result('end'),
  );

inEachCompany('Erasure', { users: { sales: ofTeam('sales') }, flows }, (company) => {
  const { erase, caseWith, stored, idle } = erasing(company);
  const order = (id, more) => ({
    type: 'order',
    id,
    delivery: `d-${id}`,
    email: `${id}@example.org`,
    iban: `IBAN-${id}`,
    ...more,
  });
  async function complete(record) {
    await company.red.post('/in', record);
    await company.red.post('/paid', { id: record.id, card: `card-${record.id}` });
  }

  it('removes a record with its edit, replies, cases, steps, signal, copies, repeats and alerts', async () => {
    await complete(order('Bystander'));
    await complete(order('Erika', { refuse: true }));
    const { id } = await caseWith('Erika');
    await company.as('admin', 'POST', `cases/${id}/reprocess`, {
      payload: order('Erika', { email: 'e.rika@example.org' }),
      note: 'Erika called',
    });
    await company.red.post('/in', order('Erika', { refuse: true }));
    await idle();
    const [last] = (await company.red.get('operations?route=orders&view=records&key=Erika')).items;
    await company.as('admin', 'POST', `operations/${last.id}/resend`, {});
    await company.red.post('/paid', { id: 'Erika', card: 'card-Erika' });
    await idle();

    const preview = await erase(' ERIKA@example.org', { dryRun: true });
    assert.match(await stored(), /IBAN-Erika/);
    assert.ok(preview.operations > 6 && preview.cases === 1);
    const done = await erase(' ERIKA@example.org', { upTo: preview.upTo, note: 'Request 12' });
    assert.deepEqual(done, {
      ...preview,
      files: done.files,
      records: [],
      left: 0,
    });
    const rest = await stored();
    assert.doesNotMatch(rest, /rika/i);
    assert.match(rest, /card-Bystander/);
    const [{ user, operations, cases, note }] = (await company.red.get('erasures')).items;
    assert.deepEqual([user, operations, cases, note], ['admin', preview.operations, 1, 'Request 12']);
    await audit(company.location);
  });

  it('names unfinished work, and leaves it able to go on', async () => {
    await company.red.post('/in', order('Olga', { refuse: true }));
    const { id, operation } = await caseWith('Olga');
    const { unfinished, left, cases } = await erase('Olga');
    assert.deepEqual(
      unfinished.filter(({ route: on }) => on === 'orders'),
      [{ operation, route: 'orders', routeName: 'orders', status: 'clarification', case: id }],
    );
    assert.ok(left > 0 && cases === 0);
    assert.equal((await company.red.get(`cases/${id}`)).record.payload.iban, 'IBAN-Olga');
    await company.as('admin', 'POST', `cases/${id}/close`, {});
    await idle();
    assert.equal((await erase('Olga')).left, 0);
    assert.doesNotMatch(await stored(), /olga/i);
  });

  it('takes the list that a record was split from, and the batch that it went into, but not their other records', async () => {
    await company.red.post('/list', [order('Piet'), order('Quinn')]);
    for (const id of ['Piet', 'Rosa']) await company.red.post('/single', { id });
    await idle();
    await erase('piet');
    assert.doesNotMatch(await stored(), /piet/i);
    for (const key of ['Quinn', 'Rosa']) assert.equal((await company.red.get(`operations?key=${key}`)).items.length, 1);
  });

  const keysOn = async (id) => (await company.red.get(`operations?route=${id}&limit=200`)).items.map(({ key }) => key);

  for (const [path, on, length, how] of [
    ['/named', 'bare', 3, 'a search field names them all'],
    ['/named', 'bare', 130, 'they are more than a search field keeps'],
    ['/fanned', 'people', 3, 'a Function has sent them one by one'],
  ]) {
    it(`leaves the other people of a list, where ${how}`, async () => {
      const ids = Array.from({ length }, (_, n) => `${on}${length}-${n}x`);
      await company.red.post(
        path,
        ids.map((id) => order(id)),
      );
      await idle();
      await erase(`${ids[1]}@example.org`);
      assert.doesNotMatch(await stored(), new RegExp(ids[1], 'i'));
      const left = await keysOn(on);
      assert.deepEqual(
        ids.filter((id) => !left.includes(id)),
        [ids[1]],
      );
    });
  }

  it('takes a part that carries a copy of the whole list, and names it first', async () => {
    await company.red.post('/kept', [order('Gerda'), order('Hugo')]);
    await idle();
    const { records } = await erase('Gerda', { dryRun: true });
    assert.deepEqual(records.flatMap(({ key }) => key ?? []).sort(), ['Gerda', 'Hugo']);
    await erase('Gerda');
    assert.doesNotMatch(await stored(), /gerda/i);
  });

  it('takes the reply to a batch from the records that shared it', async () => {
    for (const id of ['Ulla', 'Veit']) await company.red.post('/echoed', order(id));
    await idle();
    await erase('Ulla');
    assert.doesNotMatch(await stored(), /ulla/i);
    assert.deepEqual(await keysOn('echoed'), ['Veit']);
  });

  it('takes the alerts from before an edit of the key, and a bulk action’s note', async () => {
    await company.red.post('/in', order('Wrong', { refuse: true }));
    const payload = order('Right', { refuse: true });
    await company.as('admin', 'POST', `cases/${(await caseWith('Wrong')).id}/reprocess`, { payload });
    await caseWith('Right');
    const note = 'Mrs Wrong has called';
    const { body: bulk } = await company.as('admin', 'POST', 'cases/close', { filter: { key: 'Right' }, note });
    await until(async () => (await company.red.get(`bulks/${bulk.id}`)).status === 'completed');
    await idle();
    assert.equal((await erase('Right')).left, 0);
    assert.doesNotMatch(await stored(), /IBAN-Wrong|IBAN-Right|Mrs Wrong/);
  });

  it('does not store an alert that was on its way', async () => {
    await company.red.post('/slow', order('Xaver', { refuse: true }));
    await company.as('admin', 'POST', `cases/${(await caseWith('Xaver')).id}/close`, {});
    await until(async () => (await erase('Xaver')).left === 0);
    await sleep(3000);
    await idle();
    assert.doesNotMatch(await stored(), /xaver/i);
  });

  it('leaves a signal that another’s unfinished record has had', async () => {
    for (const id of ['Yara', 'Zeno']) await company.red.post('/truck', { id, truck: 'T1' });
    await company.red.post('/paid', { id: 'T1' });
    await company.as('admin', 'POST', `cases/${(await caseWith('Yara')).id}/close`, {});
    const { id } = await caseWith('Zeno');
    assert.ok((await erase('Yara')).operations > 0);
    await company.as('admin', 'POST', `cases/${id}/reprocess`, { fromStart: true });
    const again = await until(async () => ((await caseWith('Zeno')).id === id ? undefined : caseWith('Zeno')));
    await company.as('admin', 'POST', `cases/${again.id}/close`, {});
  });

  it('names whom a value finds, and can look on one route', async () => {
    await company.red.post('/list', [{ id: '1001', email: 'anna@example.org' }]);
    await company.red.post('/named', [{ id: '1001', email: 'bernd@example.org' }]);
    await idle();
    const { records } = await erase('1001', { dryRun: true });
    assert.deepEqual(
      records
        .filter(({ key }) => key)
        .map(({ route: on, fields }) => [on, fields['E-mail']])
        .sort(),
      [
        ['bare', 'bernd@example.org'],
        ['people', 'anna@example.org'],
      ],
    );
    await erase('1001', { route: 'people' });
    assert.doesNotMatch(await stored(), /anna@/i);
    assert.ok((await keysOn('bare')).includes('1001'));
  });

  it('reaches another team’s route, which has been told only the values that its record holds', async () => {
    await company.red.post('/payroll', { salary: '91000', email: 'ben@example.org' });
    await idle();
    const seen = async (query) => (await company.as('sales', 'GET', `operations?${query}`)).body.items;
    assert.deepEqual((await seen('route=perks'))[0].fields, { 'E-mail': 'ben@example.org' });
    assert.deepEqual(await seen('search=91000'), []);
    await erase('91000');
    assert.doesNotMatch(await stored(), /ben@/i);
  });

  it('by a team counts the alerts that it may not erase', async () => {
    await company.red.post('/in', order('Cleo', { refuse: true, type: 'shared' }));
    await company.as('admin', 'POST', `cases/${(await caseWith('Cleo')).id}/close`, {});
    await idle();
    assert.equal((await erase('Cleo', { dryRun: true }, 'sales')).left, 4);
  });

  it('takes a key from what runs remember', async () => {
    for (const body of [{ type: 'full' }, { type: 'full' }, { keys: 'Weiß-77' }]) {
      const { body: run } = await company.as('admin', 'POST', 'routes/synced/runs', body);
      await until(async () => (await company.red.get(`runs/${run.id}`)).status === 'completed');
    }
    await idle();
    await erase('weiß-77');
    assert.doesNotMatch(await stored(), /wei(ß|ss)-77/i);
    await audit(company.location);
  });

  it('by a team leaves another team’s copy, and says so', async () => {
    await complete(order('Sven', { type: 'shared' }));
    await idle();
    const { operations, left, unfinished } = await erase('Sven', {}, 'sales');
    assert.deepEqual([operations, left, unfinished], [1, 2, []]);
    const [copy] = (await company.red.get('operations?route=ledger')).items;
    assert.equal((await company.red.get(`operations/${copy.id}`)).record.payload.id, 'Sven');
    await erase('Sven');
    assert.doesNotMatch(await stored(), /sven/i);
  });

  it('refuses a search for nothing, and leaves what has come since the preview', async () => {
    assert.equal((await erase(' \u200b')).code, 'erasure-needs-search');
    const { upTo } = await erase('Tove', { dryRun: true });
    await company.red.post('/list', [order('Tove')]);
    await idle();
    assert.equal((await erase('Tove', { upTo })).operations, 0);
  });
});
