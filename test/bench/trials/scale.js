// How the product behaves as its store grows.
const assert = require('node:assert/strict');
const path = require('node:path');
const { setTimeout: sleep } = require('node:timers/promises');
const { fn, node, result, route, tab } = require('../../support/flows/flows');
const { NodeRed } = require('../../support/node-red/node-red');
const { COMPLETED, REFUSED, addRoute, openEngine } = require('../../support/store/engine');
const { embed, temporaryFolder } = require('../embedded');
const { interleave } = require('../measure');
const { order, times } = require('../workload');

const SAMPLE = order(1);
const MEGABYTE = 2 ** 20;

/** Stores `count` orders on a route that begins no attempts. Every hundredth has one of ten keys that a case will block. */
async function backlog(count, location) {
  const engine = openEngine({ location, cleanUps: [] }, { maxWaiting: 2 * count });
  const waiting = addRoute(engine, { key: 'id', concurrency: 64 });
  // The test route would keep every attempt.
  waiting.begin = (attempt) => attempt.end(attempt.claim.key.startsWith('blocked') ? REFUSED : COMPLETED);
  await engine.pause(new Set(), 0);
  for (let first = 0; first < count; first += 1000) {
    const payloads = times(1000, (index) => ({
      ...SAMPLE,
      id: index % 100 ? `SO-${first + index}` : `blocked-${index / 100}`,
    }));
    const arrivals = payloads.flatMap(
      (payload) => waiting.plan({ record: { payload, headers: {}, properties: {} } }).arrivals,
    );
    await engine.commit('accept', { arrivals });
  }

  async function drain(onProgress = () => undefined) {
    engine.resume();
    for (let done = 0; done < count * 0.99; await sleep(count > 10_000 ? 100 : 5))
      onProgress((done = (await waiting.state()).counts.completed) / count);
    await waiting.reaches({ completed: count * 0.99, clarification: 10, queued: count / 100 - 10 });
  }
  return { drain, close: () => engine.close() };
}

/** The most memory that the process held in the second tenth of some work, and in its last. */
function watchMemory() {
  const megabytes = { early: 0, late: 0 };
  const note = (share) => {
    const phase = share > 0.9 ? 'late' : share > 0.1 && share <= 0.2 ? 'early' : undefined;
    if (phase) megabytes[phase] = Math.max(megabytes[phase], process.memoryUsage.rss() / MEGABYTE);
  };
  return { megabytes, note };
}

/** Leaves the store at `location`, for `history`. */
async function draining({ count, location }) {
  const warmUp = await backlog(20_000, path.join(temporaryFolder(), 'warm-up.sqlite'));
  await warmUp.drain();
  await warmUp.close();
  const { drain, close } = await backlog(count, location);
  const { megabytes, note } = watchMemory();
  const began = performance.now();
  await drain(note);
  const rate = (count * 990) / (performance.now() - began);
  await close();
  return { rate, ...megabytes };
}

/** Leaves `count` operations in the store that wait at a step, each for a signal of its own. */
async function fillWithWaits({ count, location }) {
  const engine = openEngine({ location, cleanUps: [] }, { maxWaiting: 2 * count });
  const orders = addRoute(engine, { key: 'id', concurrency: 500 });
  orders.begin = (attempt) => {
    const wait = { kind: 'signal', signal: 'booked', value: attempt.claim.key, duration: 86_400_000 };
    attempt.end({ ...COMPLETED, step: { id: 'step', name: 'step', wait } }, attempt.claim.record);
  };
  for (let first = 0; first < count; first += 1000) {
    const records = times(1000, (index) => ({ payload: { ...SAMPLE, id: `W-${first + index}` }, headers: {} }));
    await engine.commit('accept', { arrivals: records.flatMap((record) => orders.plan({ record }).arrivals) });
    await orders.reaches({ waiting: first + 1000 });
  }
  await engine.close();
  return { count };
}

/** The rate of other operations on the route of `fillWithWaits`, and the process's memory then. */
async function besideWaits({ location }) {
  const count = 20_000;
  const engine = openEngine({ location, cleanUps: [] }, { maxWaiting: 1_000_000 });
  const orders = addRoute(engine, { key: 'id', concurrency: 64 });
  orders.begin = (attempt) => attempt.end(COMPLETED);
  await orders.send({ ...SAMPLE, id: 'first' });
  const { completed, queued, running } = (await orders.state()).counts;
  const began = performance.now();
  let sent = 0;
  const produce = async () => {
    while (sent < count) await orders.send({ ...SAMPLE, id: `SO-${sent++}` });
  };
  await Promise.all(times(64, produce));
  await orders.reaches({ completed: completed + queued + running + count });
  const measured = { rate: (count * 1000) / (performance.now() - began), memory: process.memoryUsage.rss() / MEGABYTE };
  await engine.close();
  return measured;
}

/** Milliseconds for each of History's calls over HTTP, on each of two stores. */
async function history({ stores }) {
  const calls = {
    page: ['operations?limit=50&before=50000', ({ items }) => items.length === 50],
    filtered: ['operations?limit=50&route=route&status=clarification', ({ items }) => items.length === 10],
    key: ['operations?key=SO-4711', ({ items }) => items.length === 1],
    counts: ['summary', ({ openCases }) => openCases === 10],
  };
  const contenders = {};
  const started = [];
  for (const [name, database] of Object.entries(stores)) {
    const red = await NodeRed.start({ settings: { dispatch: { database } } });
    started.push(red);
    contenders[name] = async () => {
      const took = {};
      for (const [kind, [call, isRight]] of Object.entries(calls)) {
        const began = performance.now();
        assert.ok(isRight(await red.get(call)), call);
        took[kind] = performance.now() - began;
      }
      return took;
    };
  }
  return interleave(contenders, 101).finally(() => Promise.all(started.map((red) => red.stop())));
}

/** A full run in a real Node-RED, from a source with pages of 1,000. */
async function longRun({ count }) {
  const source = `const first = msg.run.page ?? 0;
    msg.payload = Array.from({ length: 1000 }, (_, index) => ({ id: 'C-' + (first + index), name: 'Customer', city: 'Bremen', version: first + index }));
    msg.nextPage = first + 1000 < ${count} ? first + 1000 : null;
    return msg;`;
  const trigger = node('trigger', 'dispatch-trigger', { changeFilter: 'version', to: 'source' });
  const red = await embed(
    tab(trigger, fn('source', source, 'route'), route('route', 'end', { key: 'id', concurrency: 500 }), result('end')),
  );
  const { engine, runs } = red.runtime();
  const { megabytes, note } = watchMemory();
  const began = performance.now();
  let run = await runs.start({ route: 'route', type: 'full', startedBy: 'person' });
  while (run.status === 'reading' || run.status === 'processing') {
    await sleep(100);
    run = await engine.read('runById', run.id);
    note((run.counts.completed + run.counts.queued) / count);
  }
  assert.deepEqual([run.status, run.counts.completed], ['completed', count]);
  return { seconds: (performance.now() - began) / 1000, ...megabytes };
}

module.exports = { fillWithWaits, besideWaits, draining, history, longRun };
