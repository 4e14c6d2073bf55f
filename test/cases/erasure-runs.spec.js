const assert = require('node:assert/strict');
const { inEachCompany } = require('../support/flows/company');
const { call, dispatch, fn, node, result, route, rule, tab } = require('../support/flows/flows');
const { audit } = require('../support/store/audit');
const { erasing } = require('../support/store/erasing');
const { until } = require('../support/wait');

const keyed = { key: 'id', searchFields: [{ name: 'E-mail', field: 'email' }] };
const SEND = { vanished: 'send', shrinkLimit: 100 };
const TRIGGERS = {
  plain: SEND,
  sent: SEND,
  waiting: SEND,
  refused: SEND,
  staying: SEND,
  dropped: SEND,
  disabled: SEND,
  divided: SEND,
  reported: { shrinkLimit: 100 },
  guarded: { vanished: 'send' },
  shrunk: { vanished: 'send' },
  open: { vanished: 'send' },
};

const flows = (url, disabled) =>
  tab(
    Object.entries(TRIGGERS).flatMap(([id, settings]) => [
      node(`${id} trigger`, 'dispatch-trigger', {
        ...settings,
        d: id === disabled,
        wires: [[`${id} ask`], ['reports']],
      }),
      fn(`${id} ask`, `msg.payload = { source: '${id}' }; return msg`, `${id} source`),
      call(`${id} source`, url, id, { ret: 'obj' }),
      id === 'divided' ? dispatch(id, [rule('all')], [['behind']]) : route(id, 'crm', keyed),
    ]),
    route('behind', 'crm', keyed),
    call('crm', url, 'archive'),
    route('archive', 'file'),
    call('file', `${url}/archive`, 'end'),
    node('cases', 'dispatch-clarification', { wires: [['reports'], []] }),
    route('reports', 'end'),
    result('end'),
  );

inEachCompany('Erasure and runs', { users: {}, flows }, (company) => {
  const { erase, call: api, caseWith, stored, idle } = erasing(company);
  const sources = {};
  let refusesDeletions = false;
  let archiving;
  before(() => {
    company.target.answer = (body, { url }) => {
      if (url === '/archive') return archiving?.promise ?? 200;
      if (body.source) return { body: sources[body.source] };
      return refusesDeletions && body.deleted ? 422 : { body };
    };
  });
  afterEach(() => audit(company.location));

  const person = (name) => ({ id: `Key-${name}`, email: `${name}@example.org`, street: `${name} Street` });
  const deletions = (name) =>
    company.target.calls.filter(({ url, body }) => url === '/' && body.deleted && body.key === `Key-${name}`).length;
  const card = async (id) => (await company.red.get('routes')).items.find((each) => each.id === id);
  async function run(id, ...names) {
    sources[id] = names.map(person);
    const started = await until(() => api('POST', `routes/${id}/runs`, { type: 'full' }));
    return until(async () => [await company.red.get(`runs/${started.id}`)].find(({ endedAt }) => endedAt));
  }
  const synced = (...given) => run(...given).then((ended) => idle().then(() => ended));
  const isGone = (name) => until(async () => !new RegExp(name, 'i').test(await stored()), `${name} to be gone`);

  for (const [id, on, name] of [
    ['plain', 'plain', 'Alma'],
    ['divided', 'behind', 'Britta'],
  ]) {
    it(`keeps only her key until the target has the deletion, and then nothing (${id})`, async () => {
      await synced(id, name, 'stays');
      const kept = [{ route: on, routeName: on, key: `Key-${name}` }];
      assert.deepEqual((await erase(`${name}@example.org`, { dryRun: true })).keptKeys, kept);
      const { keptKeys, left } = await erase(`${name}@example.org`);
      assert.deepEqual([keptKeys, left], [kept, 0]);
      assert.doesNotMatch(await stored(), new RegExp(`(?<!key-)${name}`, 'i'));

      await company.red.kill();
      await company.red.launch();
      await company.red.signIn('admin', 'secret').then((token) => (company.tokens.admin = token));
      const { counts, vanishedKeys, inStep } = await synced(id, 'stays');
      assert.deepEqual([deletions(name), counts.vanished, vanishedKeys, inStep], [1, 1, [], true]);
      await isGone(name);
      assert.equal((await card(on)).keys.delivered, 1);
      await until(async () => !(await audit(company.location)).totals[0].hasErasedKeys);
    });
  }

  it('takes a deletion that has been sent, found by her address', async () => {
    await synced('sent', 'Cora', 'stays');
    await synced('sent', 'stays');
    const { keptKeys, left } = await erase('Cora@example.org');
    assert.deepEqual([deletions('Cora'), keptKeys, left], [1, [], 0]);
    assert.doesNotMatch(await stored(), /cora/i);
  });

  it('lets a deletion that waits go out, and erases it afterwards', async () => {
    await synced('waiting', 'Dagmar', 'stays');
    archiving = Promise.withResolvers();
    refusesDeletions = true;
    await run('waiting', 'stays');
    const { id } = await caseWith('Key-Dagmar');
    // The alert of this case names her too.
    await idle();
    const { keptKeys, unfinished } = await erase('Dagmar@example.org');
    assert.deepEqual([keptKeys.length, unfinished.map((each) => each.case)], [1, [id]]);
    refusesDeletions = false;
    await api('POST', `cases/${id}/reprocess`);
    await until(async () => (await audit(company.location)).totals[0].hasErasedKeys);
    await until(async () => (await card('archive')).counts.running === 1);
    archiving.resolve(200);
    await isGone('Dagmar');
    assert.equal(deletions('Dagmar'), 2);
  });

  it('keeps the key of a deletion that was given up, so that the route is not in step', async () => {
    await synced('refused', 'Elke', 'stays');
    refusesDeletions = true;
    await run('refused', 'stays');
    refusesDeletions = false;
    await api('POST', `cases/${(await caseWith('Key-Elke')).id}/close`);
    await idle();
    assert.equal((await erase('key-elke')).keptKeys.length, 1);
    assert.equal((await synced('refused', 'stays')).inStep, false);
    await api('POST', 'routes/refused/runs', { type: 'full', force: true });
    await isGone('Elke');
    assert.equal(deletions('Elke'), 2);
  });

  it('sends her again while the source has her, and then erases nothing unasked', async () => {
    await synced('staying', 'Fenja', 'stays');
    await erase('Fenja@example.org');
    assert.equal((await synced('staying', 'Fenja', 'stays')).counts.completed, 1);
    assert.deepEqual((await synced('staying', 'stays')).vanishedKeys, ['Key-Fenja']);
    assert.equal((await audit(company.location)).totals[0].hasErasedKeys, undefined);
  });

  it('keeps no key where no deletion is sent, or where it is told not to', async () => {
    await synced('reported', 'Greta', 'stays');
    await synced('dropped', 'Greta', 'stays');
    assert.deepEqual(
      (await erase('Greta@example.org')).keptKeys.map((each) => each.route),
      ['dropped'],
    );
    assert.deepEqual((await erase('KEY-GRETA', { keepKeys: false })).keptKeys, []);
    assert.doesNotMatch(await stored(), /greta/i);
  });

  it('keeps the key while its trigger is disabled', async () => {
    await synced('disabled', 'Heike', 'stays');
    await company.red.deploy(flows(company.target.url, 'disabled'));
    assert.equal((await erase('Heike@example.org')).keptKeys.length, 1);
    await company.red.deploy(flows(company.target.url));
    await synced('disabled', 'stays');
    assert.equal(deletions('Heike'), 1);
  });

  const shrinkCaseOn = async (id) =>
    company.red.get(`cases/${(await company.red.get(`cases?route=${id}`)).items[0].id}`);

  it('does not name her kept key in a later shrink case, which still says that it deletes', async () => {
    await synced('guarded', 'Irma', 'stays');
    await erase('Irma@example.org');
    await synced('guarded', 'stays');
    const item = await shrinkCaseOn('guarded');
    assert.doesNotMatch(JSON.stringify(item), /irma/i);
    assert.match(JSON.stringify(item), /they are deleted at the target/);
    await api('POST', `cases/${item.id}/approve`);
    await isGone('Irma');
    assert.equal(deletions('Irma'), 1);
  });

  it('takes only her key from a shrink case that someone has accepted', async () => {
    await synced('shrunk', 'Jutta', 'Karin', 'stays');
    await synced('shrunk', 'stays');
    await api('POST', `cases/${(await shrinkCaseOn('shrunk')).id}/approve`, {
      note: 'key-jutta and Key-Karin have left',
    });
    await until(() => deletions('Jutta'));
    await idle();
    const before = await shrinkCaseOn('shrunk');
    assert.equal((await erase('Key-Jutta')).cases, 0);
    assert.doesNotMatch(await stored(), /jutta/i);
    const expected = JSON.stringify(before).replaceAll('Key-Jutta, ', '').replaceAll('key-jutta', '…');
    assert.match(expected, /for example: Key-Karin\..*"admin"/);
    assert.deepEqual(await shrinkCaseOn('shrunk'), JSON.parse(expected));
    await erase('Karin@example.org');
    assert.doesNotMatch(await stored(), /karin/i);
    assert.doesNotMatch(JSON.stringify(await shrinkCaseOn('shrunk')), /for example/);
  });

  it('takes her key from a shrink case that is open, which can still be accepted', async () => {
    await synced('open', 'Lotte', 'Marit', 'stays');
    await synced('open', 'stays');
    const { left, unfinished } = await erase('Lotte@example.org');
    assert.deepEqual([left, unfinished], [0, []]);
    const item = await shrinkCaseOn('open');
    assert.match(JSON.stringify(item), /for example: Key-Marit\./);
    await api('POST', `cases/${item.id}/approve`);
    await isGone('Lotte');
    assert.deepEqual([deletions('Lotte'), deletions('Marit')], [1, 1]);
  });
});
