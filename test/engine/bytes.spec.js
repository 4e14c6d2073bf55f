const assert = require('node:assert/strict');
const { firstResults } = require('../../dist/lib/engine/attempts/first-results');
const { RecordLoader } = require('../../dist/lib/engine/attempts/record-loader');
const { CommandQueue, bytesOfCommand } = require('../../dist/lib/engine/commit/command-queue');
const { ProblemError, problem } = require('../../dist/lib/model/problems/problem');
const { MIB } = require('../../dist/lib/model/protocol/memory');
const { openClockwork } = require('../support/store/clockwork');
const { onDatabase, onEachDatabase } = require('../support/store/databases');
const { COMPLETED, addRoute, openEngine } = require('../support/store/engine');
const { until } = require('../support/wait');

const text = (mebibytes) => 'x'.repeat(mebibytes * MIB);

onEachDatabase('Claims within a limit on memory', (store) => {
  /** Stores records of the given sizes in MiB on each route, and claims nothing. */
  async function backlogs(sizes) {
    const works = await openClockwork(store);
    works.settings.maxMessageBytes = 16 * MIB;
    for (const id of Object.keys(sizes)) await works.addRoute({ id, concurrency: 100 });
    for (const [id, own] of Object.entries(sizes)) {
      const route = works.routes.get(id);
      const plan = (size) => route.plan({ record: { payload: { text: text(size) }, headers: {}, properties: {} } });
      await works.apply({ serving: [], commands: own.map((size) => ({ name: 'accept', input: plan(size) })) });
    }
    return works;
  }
  const limits = (limit, routes = {}) => ({
    limits: { memory: { limit: limit * MIB, routes: new Map(Object.entries(routes)) }, heldBack: new Map(), scale: 1 },
  });
  const operationsOf = ({ claims }) => claims.map(({ operation }) => operation);

  it('stop at the first record that does not fit, and leave the rest in order', async () => {
    const works = await backlogs({ mixed: [0, 2, 2, 0, 2, 0, 0] });
    const first = await works.apply(limits(2));
    assert.deepEqual([operationsOf(first), [...first.heldBack.keys()], first.wakeIn], [[1, 2], ['mixed'], Infinity]);
    assert.deepEqual(
      first.claims.map(({ record }) => record !== ''),
      [true, false],
    );
    assert.deepEqual(operationsOf(await works.apply(limits(2))), [3]);
    assert.deepEqual(operationsOf(await works.apply(limits(100))), [4, 5, 6, 7]);
  });

  it('take a record that is larger than the limit, and small ones beside it', async () => {
    const works = await backlogs({ large: [3, 3], next: [2], small: [0, 0] });
    assert.deepEqual(operationsOf(await works.apply(limits(1))), [1, 4, 5]);
  });

  it('leave room for a second route, unless the first one only waits for its batch to fill', async () => {
    const works = await backlogs({ first: [1, 1], second: [2] });
    assert.deepEqual(operationsOf(await works.apply(limits(20, { first: { held: 12 * MIB, idle: 0 } }))), [3]);
    assert.deepEqual(
      operationsOf(await works.apply(limits(20, { first: { held: 12 * MIB, idle: 12 * MIB } }))),
      [1, 2],
    );
  });

  it('queue what arrives in the same commit and does not fit', async () => {
    const works = await backlogs({ route: [] });
    const accept = { name: 'accept', input: { arrivals: [{ route: 'route', status: 'queued', record: text(2) }] } };
    assert.deepEqual(operationsOf(await works.apply({ ...limits(1), commands: [accept, accept, accept] })), [1]);
    assert.deepEqual(operationsOf(await works.apply()), [2, 3]);
  });
});

onEachDatabase('A large record', (store) => {
  it('reaches its attempt intact from the queue, and is released', async () => {
    const seen = [];
    const route = addRoute(openEngine(store), { concurrency: 1 }, (payload) => seen.push(payload.text) && COMPLETED);
    // Wherever a text is cut, one of the two has a surrogate pair there.
    const texts = ['', 'a'].map((shift) => `${shift}${'😀'.repeat(MIB)}'$1`);
    await Promise.all(texts.map((each) => route.send({ text: each })));
    await route.reaches({ completed: 2 });
    assert.ok(texts.every((each, index) => seen[index] === each));
    assert.deepEqual(
      route.attempts.map(({ claim }) => claim.record),
      ['', ''],
    );
  });
});

onDatabase('SQLite', 'Payloads for a caller who waits', (store) => {
  it('are left out past the limit of one answer, and their attempts count all the same', async () => {
    const engine = openEngine(store);
    const route = addRoute(engine, { each: 'sizes[*]' }, () => undefined);
    const { arrivals } = route.plan({ record: { payload: { sizes: [{}, {}, {}] }, headers: {}, properties: {} } });
    await engine.commit('accept', { arrivals, awaited: true });
    await until(() => route.attempts.length === 3);
    for (const [index, size] of [33, 20, 20].entries()) route.attempts[index].end(COMPLETED, text(size));
    await route.reaches({ completed: 3 });
    const { results } = await firstResults(engine, [1, 2, 3], 1000);
    const shown = results.map(([{ payload }]) => payload.length ?? /was left out/.test(payload.error));
    assert.deepEqual(shown, [true, 20 * MIB, true]);
  });
});

onDatabase('SQLite', 'A writer that dies of the size of a commit', (store) => {
  it('gets smaller commits, until every result is stored', async () => {
    const engine = openEngine(store);
    const route = addRoute(engine, { concurrency: 16 }, () => undefined);
    await Promise.all(Array.from({ length: 16 }, () => route.send({})));
    await until(() => route.attempts.length === 16);
    const { writer } = engine;
    const perform = writer.perform.bind(writer);
    writer.perform = async (task) => {
      if ((task.commit?.commands.length ?? 0) <= 4) return perform(task);
      await writer.worker?.terminate();
      throw new ProblemError(problem('system', 'store-thread-died', { detail: 'out of memory' }));
    };
    for (const attempt of route.attempts) attempt.end(COMPLETED);
    await route.reaches({ completed: 16 });
    assert.equal(route.attempts.length, 16);
  });
});

describe('The commands of a commit', () => {
  function queueOf(...commands) {
    const queue = new CommandQueue();
    for (const [id, [route, size]] of commands.entries()) {
      const command = route
        ? { name: 'accept', input: { arrivals: [{ route, record: text(size) }] } }
        : { name: 'nothing' };
      queue.push({ ...command, id, bytes: bytesOfCommand(command) });
    }
    return queue;
  }
  const idsOf = (group) => group.map(({ id }) => id);

  it('are bounded in bytes, and only small ones of other routes pass those that wait', () => {
    const queue = queueOf(['a', 5], ['a', 3], ['a', 0.001], ['b', 0.001], [], ['c', 3]);
    assert.deepEqual([queue.weighsOn('a'), queue.weighsOn('b')], [true, false]);
    assert.deepEqual([queue.take(), queue.take(), queue.take()].map(idsOf), [[0, 3], [1, 2, 4], [5]]);
    assert.equal(queue.bytes, 0);
  });

  it('are halved after each failure, and grow again', () => {
    const queue = queueOf(...Array(40).fill(['a', 0.1]));
    const sizes = ['failed', 'failed', 'committed', 'committed'].map((outcome) => {
      const group = queue.take();
      queue[outcome](group);
      queue.putBack(group);
      return group.length;
    });
    assert.deepEqual(sizes, [40, 20, 10, 20]);
  });
});

describe('A read of records that fails', () => {
  function load(read, patience) {
    const attempts = [1, 2].map((operation) => ({
      claim: { operation, idempotencyKey: 'key', record: '' },
      end(result) {
        this.ended = result;
      },
    }));
    return new Promise((resolve) => new RecordLoader(read, () => resolve(attempts)).load('route', attempts, patience));
  }

  it('is repeated record by record', async () => {
    async function read([id, ...more]) {
      if (more.length > 0) throw new Error('too much');
      return [{ operation: { id, idempotencyKey: 'key' }, record: `record ${id}` }];
    }
    assert.deepEqual(
      (await load(read, 60_000)).map(({ claim }) => claim.record),
      ['record 1', 'record 2'],
    );
  });

  it('gives the attempts back at their timeout', async () => {
    const attempts = await load(() => Promise.reject(new Error('away')), 0);
    assert.deepEqual(
      attempts.map(({ ended }) => ended.outcome),
      ['unknown', 'unknown'],
    );
  });
});
