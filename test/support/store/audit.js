// Reads a whole store at one moment, and checks what must hold of it at every moment.
const assert = require('node:assert/strict');
const { sql } = require('kysely');
const {
  attemptBodyOf,
  countWaiting,
  isFinished,
  awaitsAttempt,
  noCounts,
} = require('../../../dist/lib/model/work/operations');
const { FigureSum, periodsAround, quarterOf } = require('../../../dist/lib/model/work/figures');
const { driverFor } = require('../../../dist/lib/store/drivers');
const { isPostgresUrl } = require('../../../dist/lib/store/postgres/connection/address');

const TABLES = [
  'totals',
  'routes',
  'runs',
  'operations',
  'attempts',
  'cases',
  'piles',
  'keyQueues',
  'sourceKeys',
  'deliveries',
  'tallies',
  'figures',
  'waits',
  'lacks',
];

async function readTables(tx, location) {
  const tables = { bodies: await tx.selectFrom('bodies').select('id').execute() };
  for (const name of TABLES) {
    const rows = await tx.selectFrom(name).selectAll().execute();
    tables[name] = rows.map((row) => (row.state?.startsWith('{') ? JSON.parse(row.state) : { ...row }));
  }
  for (const { waiting, lastId } of isPostgresUrl(location)
    ? await tx.selectFrom('increments').selectAll().execute()
    : []) {
    const [totals] = tables.totals;
    totals.waiting += waiting;
    totals.ids.operations = Math.max(totals.ids.operations ?? 0, lastId);
  }
  tables.operations.sort((a, b) => a.id - b.id);
  return tables;
}

/** Runs `read` on the store as it is at one moment. */
async function inStore(location, read) {
  const database = await driverFor(location).open(location, 'reader');
  try {
    if (isPostgresUrl(location)) return await database.write(read);
    await sql`begin`.execute(database.sql);
    return await read(database.sql);
  } finally {
    await database.close();
  }
}

function counted(things, nameOf, amountOf = () => 1) {
  const sums = new Map();
  for (const thing of things) sums.set(nameOf(thing), (sums.get(nameOf(thing)) ?? 0) + amountOf(thing));
  return new Map([...sums].filter(([, sum]) => sum !== 0));
}

function checkCounters({ totals, routes, operations, tallies }) {
  for (const { id, counts, unlisted } of routes) {
    const own = operations.filter(({ route }) => route === id);
    assert.deepEqual(counts, { ...noCounts(), ...Object.fromEntries(counted(own, ({ status }) => status)) });
    const replaced = counted(
      own,
      ({ status }) => status,
      ({ listed }) => 1 - listed,
    );
    assert.deepEqual({ ...noCounts(), ...unlisted }, { ...noCounts(), ...Object.fromEntries(replaced) });
  }
  const waiting = routes.reduce((sum, { counts }) => sum + countWaiting(counts), 0);
  assert.equal(totals[0]?.waiting ?? 0, waiting);
  const tallyOf = ({ createdAt, minute = Math.floor(createdAt / 60_000), route, status }) =>
    `${minute} ${route} ${status}`;
  assert.deepEqual(
    counted(tallies, tallyOf, ({ count }) => count),
    counted(operations, tallyOf),
  );
  assert.deepEqual(...[tallies, operations].map((rows) => counted(rows, tallyOf, ({ listed }) => listed)));
}

function checkPiles({ cases, piles }) {
  const pileOf = ({ causeGroup, route, owner }) => JSON.stringify([causeGroup, route, owner]);
  const open = cases.filter(({ status }) => status === 'open');
  assert.deepEqual(
    counted(piles, pileOf, ({ count }) => count),
    counted(open, pileOf),
  );
}

/** The report has at least what History holds. Until retention or erasure has removed something, it has just that. */
function checkFigures({ totals, routes, operations, figures }) {
  const isWhole = operations.length === (totals[0]?.ids.operations ?? 0);
  const isRecord = ({ listed, reason, attempts, detail }) =>
    listed && (reason !== 'duplicate' || attempts > 0) && !/"(?:shrunk|unkept|ofDuplicate)":/.test(detail);
  const sums = new Map();
  const add = (id, more) => sums.set(id, (sums.get(id) ?? new FigureSum()).add(more));
  for (const { period, route, state } of figures) add(`${period} ${route}`, JSON.parse(state));
  for (const { id, figures: recent } of routes) {
    for (const [quarter, more] of recent ?? []) for (const each of periodsAround(quarter)) add(`${each} ${id}`, more);
  }
  const places = operations.filter(isRecord).flatMap(({ route, status, firstAt, createdAt }) => {
    const standing = isFinished(status) || status === 'clarification' ? status : 'underWay';
    return periodsAround(quarterOf(firstAt ?? createdAt)).map((each) => `${each} ${route} ${standing}`);
  });
  const held = counted(places, (place) => place);
  for (const [id, sum] of sums) {
    for (const standing of ['underWay', 'clarification', 'completed', 'failed', 'skipped']) {
      const [found, least] = [sum.summary[standing], held.get(`${id} ${standing}`) ?? 0];
      assert.ok(
        isWhole || !isFinished(standing) ? found === least : found >= least,
        `${id} ${standing}: ${found}, not ${least}`,
      );
      held.delete(`${id} ${standing}`);
    }
  }
  assert.deepEqual([...held], []);
}

function checkLinks({ operations, bodies, attempts, cases, deliveries }, byId) {
  assert.deepEqual(
    new Set(bodies.map(({ id }) => id).filter((id) => id > 0)),
    new Set(operations.map(({ body }) => body)),
  );
  for (const row of [...attempts, ...cases, ...deliveries]) assert.ok(byId.has(row.operation), JSON.stringify(row));
  const logged = counted(attempts, ({ operation }) => operation);
  for (const { id, status, attempts: begun } of operations) {
    assert.equal(logged.get(id) ?? 0, begun - (status === 'running' ? 1 : 0), `the attempts of ${id}`);
  }
  assert.deepEqual(
    new Set(cases.filter(({ status }) => status === 'open').map(({ operation }) => operation)),
    new Set(operations.filter(({ status }) => status === 'clarification').map(({ id }) => id)),
  );
  for (const item of cases.filter(({ status }) => status === 'reprocessing')) {
    const { pending, counted: rows } = JSON.parse(item.detail).progress;
    const open = operations.filter(
      ({ id, caseId, status }) => caseId === item.id && id >= rows?.from && !isFinished(status),
    );
    assert.equal(rows?.open ?? 0, open.length, `the rows of case ${item.id}`);
    assert.ok(
      pending.length + open.length > 0 && !pending.some((id) => isFinished(byId.get(id).status)),
      `case ${item.id} waits in vain`,
    );
  }
}

/** Every waiting operation is in the queue, or in a line behind one that has not ended. */
function checkKeyQueues({ operations, keyQueues, routes }, byId) {
  const heads = new Set(keyQueues.map(({ head }) => head));
  let linked = 0;
  for (const line of keyQueues) {
    let last = null;
    for (let id = line.head; id !== null; id = byId.get(id).nextOfKey, linked++) last = id;
    assert.equal(last, line.tail);
    if (line.head !== null) assert.ok(!isFinished(byId.get(line.head).status), `${line.id} is stuck`);
  }
  assert.equal(linked, operations.filter(({ inKeyQueue }) => inKeyQueue).length);
  const successors = new Set(routes.filter(({ predecessors }) => predecessors).map(({ id }) => id));
  for (const { id, route, status, reason, lane, inKeyQueue } of operations) {
    // One that an older record has displaced keeps its queue entry until that is taken.
    const mayWait = inKeyQueue === 1 && (!heads.has(id) || successors.has(route));
    if (!awaitsAttempt(status) || !mayWait) assert.equal(lane !== null, awaitsAttempt(status), `the lane of ${id}`);
    if (status === 'failed' || status === 'skipped' || status === 'clarification') assert.ok(reason);
  }
}

/** Every operation at a step has its message, and every one that waits there will be looked at again. */
function checkSteps({ operations, bodies, waits, lacks, routes, totals }, byId) {
  const stored = new Set(bodies.map(({ id }) => id));
  for (const id of stored) assert.ok(id > 0 || byId.has(-id), `body ${id} is left over`);
  for (const operation of operations.filter(({ status }) => !isFinished(status)))
    assert.ok(stored.has(attemptBodyOf(operation)));
  for (const { id } of waits)
    assert.ok(['waiting', 'clarification'].includes(byId.get(id).status), `wait ${id} is left over`);
  const dueAt = new Map(waits.map((wait) => [wait.id, wait.dueAt]));
  const waiting = operations.filter(({ status }) => status === 'waiting');
  for (const { id } of waiting) assert.ok((dueAt.get(id) ?? -1) >= totals[0].nextWaitAt, `${id} waits for ever`);
  const atSteps = routes.flatMap(({ waitingAt = {} }) => Object.values(waitingAt));
  assert.equal(
    atSteps.reduce((sum, { count }) => sum + count, 0),
    waiting.filter(({ reason }) => reason !== 'entry-missing').length,
  );
  for (const { operation } of lacks) assert.ok(dueAt.has(operation), `what ${operation} has lacked is left over`);
}

function checkSourceKeys({ routes, sourceKeys }) {
  for (const { id, keys = {}, sources = [] } of routes) {
    const own = sourceKeys.filter(({ route }) => route === id);
    const nonZero = (entries) => new Map(entries.filter(([, count]) => count !== 0));
    assert.deepEqual(
      counted(own, ({ state }) => state),
      nonZero(Object.entries(keys)),
    );
    const present = own.filter(({ source }) => source > 0);
    assert.deepEqual(
      counted(present, ({ source }) => source),
      nonZero(sources.map((each) => [each.id, each.count])),
    );
  }
}

/** History and retention find a time by its id. */
function checkArrivalTimes({ operations }) {
  for (const [index, { id, createdAt }] of operations.entries())
    assert.ok(createdAt >= (operations[index - 1]?.createdAt ?? 0), `${id} has arrived before a lower id`);
}

/** Returns the tables. */
async function audit(location) {
  const tables = await inStore(location, (tx) => readTables(tx, location));
  const byId = new Map(tables.operations.map((operation) => [operation.id, operation]));
  for (const check of [
    checkCounters,
    checkPiles,
    checkFigures,
    checkLinks,
    checkKeyQueues,
    checkSteps,
    checkSourceKeys,
    checkArrivalTimes,
  ])
    check(tables, byId);
  return tables;
}

module.exports = { audit, inStore };
