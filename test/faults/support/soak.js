// Kills a loaded Node-RED again and again, and then accounts for every message.
const assert = require('node:assert/strict');
const { createHash } = require('node:crypto');
const path = require('node:path');
const { setTimeout: sleep } = require('node:timers/promises');
const { dispatch, fn, rawIn, result, route, rule, tab } = require('../../support/flows/flows');
const { NodeRed } = require('../../support/node-red/node-red');
const { startTarget } = require('../../support/servers/target');
const { audit } = require('../../support/store/audit');
const { until } = require('../../support/wait');
const { booking, range } = require('./shop');
const { accountForSteps, startSteppedTarget, steppedRoute } = require('./soak-steps');
const { accountForWrites, askedRoute, checkedRoute, startBooks } = require('./soak-writes');

const SENDERS = 8;
const KEYS_PER_SENDER = 5;
const LONGEST_LIFE = 1500;
/** The further route that orders take, in turn. */
const WAYS = ['stepped', 'checked', 'asked', 'stepped', 'none', 'none'];
const FURTHER_ROUTES = ['stepped', 'checked', 'asked'];

/** A number from 0 to 1 that depends on nothing but its arguments. */
const chance = (...names) => createHash('sha256').update(names.join()).digest().readUInt32BE() / 2 ** 32;

/** Each order goes straight to one route and, through a Function node, to a second. Some also take a third. */
const flowsFor = (url, steppedUrl, booksUrl) =>
  tab(
    rawIn('/orders', 'in'),
    dispatch(
      'in',
      [...FURTHER_ROUTES.map((way) => rule(way, 'way', way)), rule('all')],
      [...FURTHER_ROUTES.map((way) => ['orders', 'between', way]), ['orders', 'between']],
      { deliveryId: 'id' },
    ),
    steppedRoute(steppedUrl),
    checkedRoute(booksUrl),
    askedRoute(booksUrl),
    // This target honours the idempotency key, so its calls may be repeated.
    route('orders', 'book', { key: 'key', repeat: 'always' }),
    booking(url),
    fn('between', 'return { payload: msg.payload };', 'ledger'),
    route('ledger', 'noted', { key: 'id' }),
    result('noted'),
  );

/** Gives a new chance each time that it is asked about the same thing. */
function moods(seed) {
  const calls = new Map();
  return (id) => chance(seed, id, calls.set(id, (calls.get(id) ?? 0) + 1).get(id));
}

/** One call in twenty gets a 503, and one in a hundred is refused, which makes a case. */
function moodyTarget(seed) {
  const moodOf = moods(seed);
  return async ({ id }) => {
    const mood = moodOf(id);
    await sleep(chance(seed, id) * 10);
    return mood < 0.01 ? 422 : mood < 0.06 ? 503 : 201;
  };
}

/** Sends each order until it is acknowledged, and only then the next. */
async function send(red, sender, load) {
  for (let n = 0; load.on; n++) {
    const order = {
      id: `${sender}-${n}`,
      key: `${sender}/${n % KEYS_PER_SENDER}`,
      n,
      way: WAYS[n % WAYS.length],
      note: 'x'.repeat(1000),
    };
    let answer;
    while ((answer = await red.post('/orders', order).catch(() => undefined))?.status !== 202) {
      if (load.ended) return;
      await sleep(25);
    }
    load.acknowledged.push({ ...order, note: undefined, ...answer.body });
  }
}

/** Asked whether a write has arrived, it looks into the books of that route's target. Anything else it lets go on. */
async function decide(red, { id, route: name, error, call }, targets) {
  if (!call) return red.api('POST', `cases/${id}/${error.code === 'approval' ? 'approve' : 'reprocess'}`, {});
  const { request } = (await red.get(`cases/${id}`)).writes.find((write) => write.id === call.write);
  const [reply] = targets[name].find(new URL(request.url).pathname, JSON.parse(request.body).id);
  return reply ? red.api('POST', `cases/${id}/confirm`, { reply }) : red.api('POST', `cases/${id}/reprocess`, {});
}

async function workOnCases(red, load, targets) {
  while (!load.ended) {
    const open = await red.get('cases?status=open').catch(() => ({ items: [] }));
    for (const item of open.items) await decide(red, item, targets).catch(() => undefined);
    await sleep(100);
  }
}

function account(acknowledged, calls, { operations, attempts, cases }) {
  const completed = (name) => operations.filter(({ route: id, status }) => id === name && status === 'completed');
  for (const name of ['in', 'orders', 'ledger']) assert.equal(completed(name).length, acknowledged.length, name);
  assert.deepEqual(new Set(completed('ledger').map(({ key }) => key)), new Set(acknowledged.map(({ id }) => id)));

  const callsByKey = Map.groupBy(calls, ({ body }) => body.key);
  for (const [key, sent] of Map.groupBy(acknowledged, (order) => order.key)) {
    const seen = callsByKey.get(key).map(({ body }) => body.n);
    const inTurn = seen.filter((n, index) => n !== seen[index - 1]);
    assert.deepEqual(
      inTurn,
      sent.map(({ n }) => n),
      `the order of ${key}`,
    );
  }

  let repeats = 0;
  const byIdempotencyKey = Map.groupBy(operations, ({ idempotencyKey }) => idempotencyKey);
  const interrupted = attempts.filter(({ outcome }) => outcome === 'unknown');
  const inDoubt = new Set(interrupted.map(({ operation }) => operation));
  const booked = Map.groupBy(
    calls.filter(({ status }) => status === 201),
    ({ body }) => body.id,
  );
  for (const { id } of acknowledged) {
    assert.ok(booked.has(id), `${id} was never booked`);
    for (const { headers } of booked.get(id).slice(0, -1)) {
      repeats += 1;
      const senders = byIdempotencyKey.get(headers['idempotency-key']);
      assert.ok(
        senders.some(({ id: operation }) => inDoubt.has(operation)),
        `${id} was repeated for no reason`,
      );
    }
    const keys = new Set(booked.get(id).map(({ headers }) => headers['idempotency-key']));
    assert.equal(keys.size, 1, `${id} was booked under two idempotency keys`);
  }
  return {
    acknowledged: acknowledged.length,
    'acknowledged as duplicates': acknowledged.filter(({ status }) => status === 'duplicate').length,
    operations: operations.length,
    'interrupted attempts': interrupted.length,
    'bookings repeated under the same key': repeats,
    'cases, all resolved': cases.filter(({ status, code }) => status === 'resolved' && code !== 'approval').length,
    'cases for crashing the process': cases.filter(({ code }) => code === 'crashes-process').length,
  };
}

/** Returns the figures, or throws at the first broken promise. Without `database` it uses a new SQLite file. */
async function soak({ kills, seed, database, onKill }) {
  const erp = await startTarget(moodyTarget(seed));
  const load = { on: true, ended: false, acknowledged: [] };
  const stepped = await startSteppedTarget(moodyTarget(`${seed} steps`), () => red, load);
  const books = await startBooks(moods(`${seed} books`));
  const red = await NodeRed.start({
    flows: flowsFor(erp.url, stepped.url, books.url),
    env: { DISPATCH_DATABASE: database ?? '' },
  });
  const location = database ?? path.join(red.userDir, 'dispatch.sqlite');
  try {
    const senders = range(1, SENDERS).map((sender) => send(red, sender, load));
    const clerk = workOnCases(red, load, { stepped, asked: books, checked: books });
    await until(() => load.acknowledged.length > 0);
    for (const kill of range(1, kills)) {
      // One life in five is cut off while the store opens and recovers. The others are counted from their first answer.
      const before = load.acknowledged.length;
      if (kill % 5 !== 3) await until(() => load.acknowledged.length > before, 'an acknowledgement');
      await sleep(chance(seed, kill) * (kill % 5 === 3 ? LONGEST_LIFE / 3 : LONGEST_LIFE));
      await red.kill();
      const stored = new Set((await audit(location)).operations.map(({ id }) => id));
      for (const { id, operation } of load.acknowledged) assert.ok(stored.has(operation), `${id} is lost`);
      onKill?.(kill, load.acknowledged.length);
      await red.launch();
    }
    load.on = false;
    await Promise.all(senders);
    await until(
      async () => {
        const { queued, running, retrying, waiting, clarification } = (await red.get('summary')).operations;
        return queued + running + retrying + waiting + clarification === 0;
      },
      'the backlog to drain',
      600_000,
    );
    load.ended = true;
    await clerk;
    assert.doesNotMatch(red.log, /\[error\] \[dispatch\]/);
    const cutShort = red.log.match(/was cut short/g)?.length ?? 0;
    const tables = await audit(location);
    const ofSteps = accountForSteps(load.acknowledged, stepped.calls, tables);
    const ofWrites = accountForWrites(load.acknowledged, books, tables);
    return {
      kills,
      ...account(load.acknowledged, erp.calls, tables),
      ...ofSteps,
      ...ofWrites,
      'writes cut short': cutShort,
    };
  } finally {
    Object.assign(load, { on: false, ended: true });
    await red.stop();
    erp.close();
    stepped.close();
    books.close();
  }
}

module.exports = { soak };
