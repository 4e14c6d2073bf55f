// What several teams share shows each its own part, and its real state.
const assert = require('node:assert/strict');
const { inEachCompany, ofTeam } = require('../support/flows/company');
const flow = require('../support/flows/flows');
const { until } = require('../support/wait');

const { call, dispatch, fn, gather, httpIn, node, result, route, rule, signal, split, step, tab } = flow;
const users = { sales: ofTeam('sales'), finance: ofTeam('finance'), both: [...ofTeam('sales'), ...ofTeam('finance')] };
const TEAMS = ['sales', 'finance'];
const rows = (team, count) => Array.from({ length: count }, (_, n) => ({ type: team, id: `${team}-key-${n}` }));

inEachCompany('Teams that share', { users, flows: () => tab() }, (company) => {
  let count = 0;
  let source;
  const named = (name) => `${name}${count}`;
  const get = async (user, path) => (await company.as(user, 'GET', path)).body;
  const ofTeamRoute = (team, to, more) => route(named(team), to, { team, key: 'id', attempts: 1, ...more });
  const openCases = async (user, id) => (await get(user, `cases?status=open&route=${named(id)}`)).items;
  const caseOn = (user, id) => until(async () => (await openCases(user, id))[0]);
  const detailOn = async (user, id) => get(user, `cases/${(await caseOn(user, id)).id}`);
  const newest = (user, id) => until(async () => (await get(user, `operations?route=${named(id)}`)).items[0]);
  const sent = (start) => company.target.calls.filter(({ raw }) => raw.startsWith(start)).length;
  beforeEach(() => {
    count += 1;
    company.target.calls.length = 0;
    company.target.answer = (body, { url }) =>
      url === '/source' ? source() : { status: 422, body: { error: JSON.stringify(body) } };
  });

  describe('a source', () => {
    async function deploy(team) {
      company.target.answer = (_, { url }) => (url === '/source' ? source() : 200);
      await company.red.deploy(
        tab(
          node(named('trigger'), 'dispatch-trigger', { vanished: 'send', wires: [['read'], []] }),
          call('read', `${company.target.url}/source`, named('door')),
          dispatch(
            named('door'),
            TEAMS.map((each) => rule(each, 'type', each)),
            TEAMS.map((each) => [named(each)]),
            { team },
          ),
          TEAMS.map((each) => ofTeamRoute(each, 'say')),
          fn('say', 'return { payload: `${msg.dispatch.deleted ? "delete" : "put"} ${msg.dispatch.key}` }', 'send'),
          call('send', company.target.url, 'end'),
          result('end'),
        ),
      );
    }
    const has = (sales, finance) => (source = () => ({ body: [...rows('sales', sales), ...rows('finance', finance)] }));
    const lastRun = (user = 'admin') =>
      until(async () => {
        const [run] = (await get(user, `runs?route=${named('door')}`)).items;
        return run.endedAt && run;
      });
    async function run(user = 'admin', more = {}) {
      assert.equal(
        (await company.as(user, 'POST', `routes/${named('door')}/runs`, { type: 'full', ...more })).status,
        200,
      );
      return lastRun(user);
    }
    async function accept(team, id) {
      assert.equal((await company.as(team, 'POST', `cases/${(await caseOn(team, id)).id}/approve`, {})).status, 200);
      await lastRun();
    }

    it('leave a loss to the team whose route has it, and tell the dispatch’s team nothing of it', async () => {
      await deploy('sales');
      has(20, 20);
      await run('sales');
      has(19, 4);
      const failed = await run('sales');
      assert.deepEqual([failed.status, failed.error.code, failed.case], ['failed', 'source-shrunk-elsewhere', null]);
      assert.deepEqual(await openCases('sales', 'door'), []);
      assert.match((await caseOn('finance', 'finance')).cause, /16 of the 20.*finance-key-/);
      await accept('finance', 'finance');
      assert.deepEqual([sent('delete finance'), sent('delete sales')], [16, 1]);
      const { vanishedKeys, counts } = await lastRun('sales');
      assert.deepEqual([vanishedKeys, counts.vanished, (await lastRun()).counts.vanished], [['sales-key-19'], 1, 17]);
      for (const path of ['runs', 'routes', 'cases', 'operations?search=finance-key-5'])
        assert.doesNotMatch(JSON.stringify(await get('sales', path)), /finance/, path);
    });

    it('each accept only their own loss', async () => {
      await deploy('sales');
      has(10, 10);
      await run();
      has(2, 3);
      await run();
      await accept('sales', 'door');
      await until(() => sent('delete sales') === 8);
      assert.equal(sent('delete finance'), 0);
      await accept('finance', 'finance');
      assert.deepEqual([sent('delete finance'), (await lastRun()).status], [7, 'completed']);
      assert.deepEqual([await openCases('admin', 'door'), await openCases('admin', 'finance')], [[], []]);
    });

    it('do not force, unpause or withdraw each other’s records', async () => {
      await deploy('sales');
      has(2, 2);
      await run();
      await run('sales', { force: true });
      assert.deepEqual([sent('put sales'), sent('put finance')], [4, 2]);
      await company.as('finance', 'PUT', `routes/${named('finance')}/automation`, { on: false });
      has(3, 3);
      const { body } = await company.as('sales', 'POST', `routes/${named('door')}/runs`, { type: 'full' });
      await until(() => sent('put sales') === 5);
      await company.as('sales', 'POST', `runs/${body.id}/cancel`, {});
      assert.equal(sent('put finance'), 2);
      await company.as('finance', 'PUT', `routes/${named('finance')}/automation`, { on: true });
      await until(() => sent('put finance-key-2') === 1);
    });

    it('see that a record of theirs is held up at its dispatch', async () => {
      await deploy('sales');
      const state = async () => (await get('finance', 'routes')).items.find(({ id }) => id === named('finance')).source;
      const states = [];
      for (const type of ['finance', 'unknown', 'unknown', 'finance']) {
        source = () => ({ body: [{ type, id: 'F' }, ...rows('sales', 1)] });
        await run();
        states.push(await state());
      }
      assert.deepEqual(states, ['in-step', 'not-in-step', 'not-in-step', 'in-step']);
    });

    it('both see that it was not fully read, and that their records have come through its dispatch', async () => {
      await deploy('');
      const states = () =>
        Promise.all(
          TEAMS.map(async (team) => (await get(team, 'routes')).items.find(({ id }) => id === named(team)).source),
        );
      has(2, 2);
      await run();
      assert.deepEqual(await states(), ['in-step', 'in-step']);
      source = () => 401;
      await run();
      assert.deepEqual(await states(), ['unread', 'unread']);
      const timeline = async (user) => get(user, `operations/${(await newest('sales', 'sales')).id}/timeline`);
      const [own, whole] = [await timeline('sales'), await timeline('admin')];
      assert.deepEqual([own.partial, own.beginsElsewhere, whole.beginsElsewhere], [false, true, false]);
    });
  });

  async function postToBoth(...nodes) {
    const inputs = TEAMS.map((team) => httpIn(`/${team}`, named(team)));
    await company.red.deploy(tab(inputs, nodes.flat(3), result('end')));
    for (const team of TEAMS) await company.red.post(`/${team}`, rows(team, 1)[0], { 'x-note': `${team}-key-note` });
  }
  const joined = (to) => [...TEAMS.map((team) => ofTeamRoute(team, 'join')), gather('join', 2, to)];

  it('a Join do not read the reply to its batch, except for their own result', async () => {
    await postToBoth(joined('send'), call('send', company.target.url, 'end'));
    const { operation, cause } = await caseOn('sales', 'sales');
    assert.match(cause, /status 422.*another team's data/);
    const shown = async (user) =>
      JSON.stringify([await detailOn(user, 'sales'), await get(user, `operations/${operation}`)]);
    assert.doesNotMatch(await shown('sales'), /finance/);
    assert.match(await shown('both'), /finance-key-0/);

    count += 1;
    company.target.answer = (body) => ({ body: body.map(({ id }) => ({ error: `No ${id}` })) });
    await postToBoth(joined('send'), call('send', company.target.url, 'each'), result('each', { eachResult: '$[*]' }));
    assert.match((await caseOn('sales', 'sales')).cause, /No sales-key-0$/);
  });

  it('a Join do not read or find each other’s records in what it stores, and can still reprocess that', async () => {
    const further = route(named('further'), 'send', { team: 'sales', attempts: 1 });
    await postToBoth(joined(further.id), further, call('send', company.target.url, 'end'));
    const detail = await detailOn('sales', 'further');
    assert.deepEqual([detail.record.withheld, (await detailOn('both', 'further')).record.payload.length], [true, 2]);
    assert.doesNotMatch(JSON.stringify(detail), /finance/);
    for (const list of ['cases', 'operations'])
      assert.deepEqual((await get('sales', `${list}?search=finance-key-0`)).items, []);
    const reprocess = (body) => company.as('sales', 'POST', `cases/${detail.id}/reprocess`, body);
    assert.equal((await reprocess({ payload: [] })).body.code, 'record-withheld');
    await reprocess({});
    await until(() => company.target.calls.length === 2);
    assert.equal(company.target.calls[1].body.length, 2);
  });

  it('a Join read their own part once it is split again', async () => {
    const back = TEAMS.map((team) => route(named(`back-${team}`), 'end', { team }));
    const sort = dispatch(
      'sort',
      TEAMS.map((each) => rule(each, 'type', each)),
      back.map(({ id }) => [id]),
    );
    await postToBoth(joined('parts'), split('parts', 'sort'), sort, back);
    const { record } = await get('sales', `operations/${(await newest('sales', 'back-sales')).id}`);
    assert.deepEqual([record.payload.id, record.headers], ['sales-key-0', {}]);
  });

  it('a Join do not read another team’s part on their own route', async () => {
    await postToBoth(joined('parts'), split('parts', named('all')), route(named('all'), 'end', { team: 'sales' }));
    const parts = async () => (await get('sales', `operations?route=${named('all')}`)).items;
    await until(async () => (await parts()).length === 2);
    const shown = await Promise.all((await parts()).map(({ id }) => get('sales', `operations/${id}`)));
    assert.deepEqual(shown.map(({ record }) => record.withheld ?? record.payload.id).sort(), ['sales-key-0', true]);
  });

  it('a signal’s name see only a signal of their own team', async () => {
    const waiting = (team) => [
      ofTeamRoute(team, `wait-${team}`),
      step(`wait-${team}`, `next-${team}`, { wait: 'signal', signal: named('paid'), value: 'msg:dispatch.attempt' }),
      step(`next-${team}`, 'stop'),
    ];
    const callback = (id, team) => [httpIn(`/${id}`, id), signal(id, [], { signal: named('paid'), value: 'n', team })];
    await postToBoth(
      TEAMS.map(waiting),
      callback('own', 'finance'),
      callback('any', ''),
      result('stop', { outcome: 'clarify' }),
    );
    await company.red.post('/own', { n: 1, note: 'for finance' });
    assert.equal((await detailOn('finance', 'finance')).atStep.properties.signal.note, 'for finance');
    await company.red.post('/any', { n: 1, note: 'for anyone' });
    assert.deepEqual((await detailOn('sales', 'sales')).atStep.properties, {});
    assert.equal((await detailOn('admin', 'sales')).atStep.properties.signal.note, 'for anyone');
  });

  it('a route for alerts read only the alerts about their own cases', async () => {
    await postToBoth(
      TEAMS.map((team) => ofTeamRoute(team, 'send')),
      call('send', company.target.url, 'end'),
      node(named('alerts'), 'dispatch-clarification', { wires: [[named('tell')], []] }),
      route(named('tell'), 'end', { team: 'sales' }),
    );
    const told = async () => (await get('sales', `operations?route=${named('tell')}`)).items;
    await until(async () => (await told()).length === 2);
    const records = await Promise.all(
      (await told()).map(async ({ id }) => (await get('sales', `operations/${id}`)).record),
    );
    assert.deepEqual(records.map(({ payload, withheld }) => payload?.key ?? withheld).sort(), ['sales-key-0', true]);
    assert.deepEqual((await get('sales', 'operations?search=finance-key-0')).items, []);
  });
});
