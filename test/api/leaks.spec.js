// Plants marked secrets and marked team data in random flows, and looks for them in every answer and alert.
// DISPATCH_RANDOM_FLOWS sets the number of flows for each database, and DISPATCH_SEED picks other ones.
const assert = require('node:assert/strict');
const fc = require('fast-check');
const { answerTo, callsWith } = require('../support/every-call');
const { inEachCompany, ofTeam } = require('../support/flows/company');
const {
  call,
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
const { until } = require('../support/wait');

const COUNT = Number(process.env.DISPATCH_RANDOM_FLOWS ?? 7);
const SEED = Number(process.env.DISPATCH_SEED ?? 1);
const TEAMS = ['sales', 'finance'];
const users = Object.fromEntries(TEAMS.map((team) => [team, [...ofTeam(team), 'flows.read', 'flows.write']]));
const markOf = (team) => `${team}-only`;
/** No id or digest has a tilde. */
const SECRETS = ['hush~hush 1&2', 'Z~7'];
const SPELLINGS = ['hush~hush', 'Z~7', ...SECRETS.map((secret) => Buffer.from(secret).toString('base64'))];

const CHANGES = {
  rename: 'const { password, ...rest } = msg.payload; if (password) msg.payload = { ...rest, word: password }',
  quote: 'const { password, word = password, ...rest } = msg.payload; msg.payload = { ...rest, word: `is ${word}.` }',
  encode:
    'const { password, ...rest } = msg.payload; if (password) msg.payload = { ...rest, word: Buffer.from(password).toString("base64") }',
  aside: 'msg.kept = { ...msg.payload, word: msg.payload.password ?? msg.payload.word }',
};
const flows = fc.record({
  entry: fc.constantFrom('direct', 'dispatch', 'sales dispatch', 'transform'),
  stages: fc.array(fc.constantFrom(...Object.keys(CHANGES), 'rename', 'step', 'route', 'signal'), {
    minLength: 1,
    maxLength: 4,
  }),
  share: fc.constantFrom('nothing', 'batch', 'stored batch', 'batch and parts'),
  end: fc.constantFrom('refused', 'unavailable', 'accepted', 'throws', 'skips'),
  secret: fc.constantFrom(...SECRETS),
  size: fc.constantFrom(0, 0, 20_000),
});
/** Its cause has a team's own mark, whatever else is drawn, so that the test can tell that it would see one. */
const PLAIN = { entry: 'direct', stages: [], share: 'nothing', end: 'throws', secret: SECRETS[0], size: 0 };

function build(name, { entry, stages, share, end }, url) {
  const nodes = [];
  let count = 0;
  const id = () => `${name}n${++count}`;
  const add = (made) => nodes.push(made) && made.id;
  const searchFields = ['who', 'word'].map((field) => ({ name: field, field }));
  const routeOf = (team, to) => add(route(id(), to, { team, attempts: 1, outageLimit: 0, searchFields }));
  const keyed = (team, to) => add(route(id(), to, { team, key: 'id', attempts: 1, outageLimit: 0, searchFields }));
  const sort = (routes, transforms, team) =>
    add(
      dispatch(
        id(),
        TEAMS.map((team) => ({ ...rule(team, 'type', team), transforms })),
        routes.map((each) => [each]),
        { team },
      ),
    );

  const said = 'JSON.stringify([msg.payload, msg.kept]).replace(/n{100,}/g, "")';
  const last =
    end === 'throws'
      ? add(fn(id(), `throw new Error(${said})`, 'end'))
      : end === 'skips'
        ? add(fn(id(), `msg.reason = ${said}; return msg`, add(result(id(), { outcome: 'skipped' }))))
        : add(call(id(), `${url}/${end}`, 'end'));
  const batch = (to) => add(gather(id(), 2, to));
  const shared = {
    nothing: () => last,
    batch: () => batch(last),
    'stored batch': () => batch(routeOf('sales', last)),
    'batch and parts': () => batch(add(split(id(), sort(TEAMS.map((team) => keyed(team, last)))))),
  }[share]();

  const stageOf = (team) => (to, stage) => {
    if (stage === 'route') return keyed(team, to);
    if (stage in CHANGES) return add(fn(id(), `${CHANGES[stage]}; return msg`, to));
    if (stage === 'step') return add(step(id(), to));
    const signalled = id();
    add(signal(signalled, [], { signal: signalled, value: 'n' }));
    add(httpIn(`/${name}/signal/${team}`, signalled));
    return add(step(id(), to, { wait: 'signal', signal: signalled, value: 'n' }));
  };
  // Only one HTTP In can have a path.
  const once = stages.filter((stage, index) => stage !== 'signal' || stages.indexOf(stage) === index);
  const routes = TEAMS.map((team) => keyed(team, once.reduceRight(stageOf(team), shared)));
  const transforms = entry === 'transform' ? [{ target: 'property', name: 'copy', source: 'password' }] : undefined;
  const door = entry === 'direct' ? undefined : sort(routes, transforms, entry === 'sales dispatch' ? 'sales' : '');
  for (const [index, team] of TEAMS.entries()) add(httpIn(`/${name}/${team}`, door ?? routes[index]));
  return nodes;
}

inEachCompany('Random flows with secrets and teams', { users, flows: () => tab() }, (company) => {
  const STATUSES = { '/refused': 422, '/unavailable': 503 };
  const all = async (list) =>
    (await company.red.get(list === 'routes' ? list : `${list}?limit=200`)).items.map(({ id }) => id);
  const idle = () =>
    until(async () => {
      const { queued, running, waiting } = (await company.red.get('summary')).operations;
      return queued + running + waiting === 0;
    });
  let deployed;

  before(async () => {
    const { red, target } = company;
    const drawn = await fc.sample(flows, { seed: SEED, numRuns: 2 * COUNT });
    const samples = [PLAIN, ...(company.kind === 'SQLite' ? drawn.slice(0, COUNT) : drawn.slice(COUNT))];
    target.answer = (_, { url, raw }) => ({
      status: STATUSES[url] ?? 200,
      body: url === '/chat' ? '' : { message: `You sent ${raw.replace(/n{100,}/g, '')}` },
    });
    deployed = tab(
      ...samples.map((sample, index) => build(`f${index}`, sample, target.url)),
      node('alerts', 'dispatch-clarification', { wires: [TEAMS.map((team) => `tell-${team}`), []] }),
      TEAMS.map((team) => route(`tell-${team}`, 'chat', { team })),
      call('chat', `${target.url}/chat`, 'end'),
      TEAMS.flatMap((team) => [
        route(`keep-${team}`, `note-${team}`, { team }),
        result(`note-${team}`, { remember: [{ table: team, key: 'id', value: 'who' }] }),
      ]),
      result('end'),
    );
    await red.deploy(deployed);
    for (const team of TEAMS)
      await red.api('POST', `tables/${team}/entries`, {
        entries: [{ key: `${markOf(team)}-key`, value: markOf(team) }],
      });
    for (const [index, { secret, size, stages }] of samples.entries()) {
      for (const team of TEAMS) {
        const mark = markOf(team);
        const record = {
          type: team,
          id: `${mark}-key`,
          who: `${mark}-who`,
          n: 1,
          password: secret,
          filler: 'n'.repeat(size),
        };
        if (stages.includes('signal')) await red.post(`/f${index}/signal/${team}`, { n: 1, note: mark, token: secret });
        assert.equal((await red.post(`/f${index}/${team}`, record, { 'x-note': mark })).status, 202);
      }
    }
    await idle();
    await until(
      async () => target.calls.filter(({ url }) => url === '/chat').length >= 2 * (await all('cases')).length,
    );
    await idle();
  });

  function check(user, text, where) {
    const foreign = user === 'admin' ? [] : TEAMS.filter((team) => team !== user).map(markOf);
    for (const mark of [...SPELLINGS, ...foreign]) {
      const at = text.indexOf(mark);
      assert.ok(at < 0, `${where} shows ${user} ${mark}: ${text.slice(Math.max(0, at - 400), at + 100)}`);
    }
  }

  it('put no secret into an alert', () => {
    const alerts = company.target.calls.filter(({ url }) => url === '/chat');
    assert.ok(alerts.some(({ raw }) => raw.includes('********')));
    for (const { raw } of alerts) check('admin', raw, 'An alert');
  });

  it('let no search tell of them', async () => {
    for (const list of ['cases', 'operations']) {
      const found = async (user, search) =>
        (await company.as(user, 'GET', `${list}?${new URLSearchParams({ search })}`)).body.items;
      assert.deepEqual([await found('admin', SECRETS[0]), await found('finance', `${markOf('sales')}-who`)], [[], []]);
    }
  });

  it('stay hidden in the preview of a correction', async () => {
    let shown = '';
    for (const id of await all('cases')) {
      const input = { ids: [id], field: '$..*', value: 'x' };
      const { status, text } = await answerTo(company, 'sales', { method: 'POST', path: 'cases/correction', input });
      assert.equal(status, 200, text);
      check('sales', text, `the preview of case ${id}`);
      shown += text;
    }
    assert.ok(shown.includes(`"before":"${markOf('sales')}`));
  });

  it('show no secret to anyone, and no team another’s data, in any call', async function () {
    this.timeout(600_000);
    const routes = await all('routes');
    const ids = {
      cases: await all('cases'),
      operations: await all('operations'),
      runs: [1],
      bulks: [1],
      snapshots: [2],
      erasures: [1],
      connections: ['erp'],
      tables: TEAMS,
      routes,
    };
    const words = [...TEAMS.flatMap((team) => [`${markOf(team)}-key`, `${markOf(team)}-who`]), 'hush'];
    const values = {
      route: routes,
      to: ['tell-sales'],
      search: words,
      key: words,
      q: ['only', 'hush'],
      part: ['only'],
      view: ['records'],
    };
    const calls = callsWith(ids, {
      ...values,
      flows: [deployed],
      node: ['tell-sales'],
      on: [true],
      value: [null],
      note: ['Seen'],
      entries: [[{ key: 'a', value: 'b' }]],
      text: ['key,value\nc,d'],
      replace: [true],
      ids: [ids.cases],
    });
    const reading = calls.filter(({ method }) => method === 'GET');
    const seen = new Set();
    for (const [each, ...readers] of [
      ...reading.map((one) => [one, 'admin', ...TEAMS]),
      // These change things, and so come last.
      ...calls.filter(({ method }) => method !== 'GET').map((one) => [one, 'sales']),
    ]) {
      const answers = await Promise.all(readers.map((user) => answerTo(company, user, each)));
      for (const [index, { status, text }] of answers.entries()) {
        const where = `${each.method} ${each.path} ${JSON.stringify(each.input).slice(0, 80)}`;
        assert.ok(status < 500, `${where}: ${text}`);
        check(readers[index], text, where);
        if (text.includes(markOf(readers[index]))) seen.add(`${readers[index]} ${each.path.replace(/\d+/, '')}`);
      }
    }
    for (const path of ['cases/', 'operations/', 'cases/groups', 'tables/sales/trail'])
      assert.ok(seen.has(`sales ${path}`), path);
  });
});
