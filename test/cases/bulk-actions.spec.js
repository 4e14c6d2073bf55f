const assert = require('node:assert/strict');
const { BulkActions } = require('../../dist/lib/cases/bulk-actions');
const { callsOn } = require('../support/calls');
const { audit } = require('../support/store/audit');
const { onDatabase, onEachDatabase } = require('../support/store/databases');
const { BUSY, COMPLETED, REFUSED, addRoute, openEngine } = require('../support/store/engine');
const { until } = require('../support/wait');

/** A route with `count` open cases, whose target then answers as `target` does. */
async function withCases(store, count, target) {
  const engine = openEngine(store);
  const ask = callsOn(engine);
  const route = addRoute(engine, { key: 'id', concurrency: 200 }, () => REFUSED);
  await Promise.all(Array.from({ length: count }, (_, id) => route.send({ id })));
  await route.reaches({ clarification: count });
  Object.assign(route, { target, attempts: [] });
  const ended = ({ id }) =>
    until(async () => {
      const bulk = await ask(`bulks/${id}`);
      return bulk.status !== 'running' && bulk;
    });
  return { engine, ask, route, ended };
}

const outcomes = ({ succeeded, failed, skipped, waiting }) => ({ succeeded, failed, skipped, waiting });
const NONE = { succeeded: 0, failed: 0, skipped: 0, waiting: 0 };
const progress = ({ status, total, done, passed }) => `${status}: ${done} and ${passed} of ${total}`;

onEachDatabase('A bulk action', (store) => {
  it('reprocesses 1, then 10, then 100 at a time, and only cases that were open when it began', async () => {
    const { ask, route, ended } = await withCases(store, 120, ({ id }) => (id === 'late' ? REFUSED : undefined));
    const bulk = await ask('cases/reprocess', { filter: {}, note: 'Mended' });
    assert.equal(progress(bulk), 'running: 0 and 0 of 120');
    await route.send({ id: 'late' });
    let done = 0;
    for (const size of [1, 10, 100, 9]) {
      done += size;
      await route.reaches({ running: size, clarification: 121 - done });
      await until(async () => (await ask(`bulks/${bulk.id}`)).done === done);
      await until(() => route.attempts.length === done + 1);
      for (const attempt of route.attempts) if (!attempt.ended) attempt.end(COMPLETED);
    }
    assert.equal(progress(await ended(bulk)), 'completed: 120 and 0 of 120');
    const { user, note } = (await ask('cases/120')).trail[1];
    assert.deepEqual([user, note], ['clerk', 'Mended']);
  });

  it('halts at the first case if its cause returns', async () => {
    const { ask, route, ended } = await withCases(store, 30, () => REFUSED);
    const bulk = await ended(await ask('cases/reprocess', { filter: { route: 'route' } }));
    assert.equal(progress(bulk), 'halted: 1 and 0 of 30');
    assert.match(bulk.cause, /same cause returned, in case C-31\. The target refused/);
    assert.equal(route.attempts.length, 1);
  });

  it('halts at the first case if it fails for a new cause, or is given up', async () => {
    const { ask, route, ended } = await withCases(store, 100, () => ({ outcome: 'clarify' }));
    const bulk = await ended(await ask('cases/reprocess', { filter: {} }));
    assert.deepEqual(
      [progress(bulk), outcomes(bulk), bulk.case],
      ['halted: 1 and 0 of 100', { ...NONE, failed: 1 }, 101],
    );
    route.target = () => ({ outcome: 'failed' });
    assert.match((await ended(await ask('cases/reprocess', { filter: {} }))).cause, /ended as Failed/);
  });

  it('counts the whole wave in which one record fails, and sends no further one', async () => {
    const odd = { 3: { outcome: 'clarify' }, 4: { outcome: 'skipped', reason: 'test order' } };
    const { ask, ended } = await withCases(store, 30, ({ id }) => odd[id] ?? COMPLETED);
    const bulk = await ended(await ask('cases/reprocess', { filter: {} }));
    assert.equal(progress(bulk), 'halted: 11 and 0 of 30');
    assert.deepEqual(outcomes(bulk), { succeeded: 9, failed: 1, skipped: 1, waiting: 0 });
  });

  it('closes the 100 cases that were confirmed, and not the 7 that came since', async () => {
    const { ask, route, ended } = await withCases(store, 100, () => REFUSED);
    const [{ group, newest }] = (await ask('cases/groups')).items;
    for (let id = 100; id < 107; id++) await route.send({ id });
    await route.reaches({ clarification: 107 });
    const bulk = await ended(await ask('cases/close', { filter: { cause: group }, upTo: newest }));
    assert.deepEqual([progress(bulk), bulk.succeeded], ['completed: 100 and 0 of 100', 100]);
    await route.reaches({ clarification: 7 });
  });

  it('is listed with who started it, can be cancelled, and then still counts what was under way', async () => {
    const { ask, route } = await withCases(store, 5, () => undefined);
    const { id } = await ask('cases/reprocess', { filter: {}, note: 'Mended' });
    await until(() => route.attempts.length === 1);
    const [listed] = (await ask('bulks', { status: 'running' })).items;
    assert.deepEqual([listed.id, listed.user, listed.note], [id, 'clerk', 'Mended']);
    const bulk = await ask(`bulks/${id}/cancel`);
    assert.deepEqual([progress(bulk), bulk.waiting, bulk.cancelledBy], ['cancelled: 1 and 0 of 5', 1, 'clerk']);
    route.attempts[0].end(COMPLETED);
    await until(async () => (await ask(`bulks/${id}`)).succeeded === 1);
    await assert.rejects(ask(`bulks/${id}/cancel`), { code: 'bulk-ended' });
    assert.deepEqual((await ask('bulks', { status: 'running' })).items, []);
    await route.reaches({ completed: 1, clarification: 4 });
  });

  it('closes the chosen cases, and passes over those that are not open', async () => {
    const { ask, route, ended } = await withCases(store, 5);
    await ask('cases/2/close');
    assert.equal(
      progress(await ended(await ask('cases/close', { ids: [1, 2, '3', 3, 99] }))),
      'completed: 2 and 2 of 4',
    );
    assert.equal(progress(await ask('cases/close', { filter: { status: 'closed' } })), 'completed: 0 and 0 of 0');
    for (const selection of [{}, { ids: [4], filter: {} }, { filter: { rout: 'x' } }, { filter: { key: '' } }]) {
      await assert.rejects(ask('cases/close', selection), /either|not valid/);
    }
    await route.reaches({ failed: 3, clarification: 2 });
  });

  it('goes on after a restart, on one instance, and sends no record twice', async () => {
    const { engine, route } = await withCases(store, 40, () => undefined);
    const first = new BulkActions(engine);
    const ids = Array.from({ length: 40 }, (_, index) => index + 1);
    const { id } = await first.start('reprocess', ids, {});
    await until(() => route.attempts.length === 1);
    first.stop();
    route.attempts[0].end(COMPLETED);
    await engine.close();

    const engines = Array.from({ length: store.kind === 'PostgreSQL' ? 2 : 1 }, () => openEngine(store));
    const routes = engines.map((each) => addRoute(each, { key: 'id', concurrency: 200 }));
    for (const bulks of engines.map((each) => new BulkActions(each))) {
      bulks.watch();
      store.cleanUps.push(() => bulks.stop());
    }
    const ask = callsOn(engines[0]);
    await until(async () => (await ask(`bulks/${id}`)).status === 'completed');
    assert.deepEqual(outcomes(await ask(`bulks/${id}`)), { ...NONE, succeeded: 40 });
    assert.equal(routes.flatMap((each) => each.attempts).length, 39);
    assert.equal(await engines[0].read('selectionOf', id), undefined);
    await audit(store.location);
  });

  it('resends what was confirmed, oldest record first, and a repeated delivery once', async () => {
    const engine = openEngine(store);
    const ask = callsOn(engine);
    const route = addRoute(engine, { key: 'id', deliveryId: 'v' }, ({ v }) => (v === 1 ? REFUSED : COMPLETED));
    await route.send({ id: 7, v: 1 });
    for (const v of [2, 2]) await route.send({ id: 7, v });
    await route.reaches({ clarification: 1 });
    route.target = ({ id }) => (id === 8 ? undefined : COMPLETED);
    await ask('cases/1/reprocess');
    await route.send({ id: 8, v: 3 });
    await route.send({ id: 9, v: 4 });
    await route.reaches({ completed: 3, running: 1 });
    const { count, ...confirmed } = await ask('operations/resendable', { route: 'route' });
    await until(() => Date.now() > confirmed.endedBy);
    route.attempts.find(({ ended }) => !ended).end(COMPLETED);
    await route.send({ id: 10, v: 5 });
    await route.reaches({ completed: 5 });

    route.attempts.length = 0;
    const { id } = await ask('operations/resend', { filter: { route: 'route' }, ...confirmed });
    await until(async () => (await ask(`bulks/${id}`)).status === 'completed');
    assert.deepEqual([count, route.payloads().map(({ v }) => v)], [3, [1, 2, 4]]);
    assert.deepEqual(outcomes(await ask(`bulks/${id}`)), { ...NONE, succeeded: 3 });
  });

  it('resends a record only if the newest of its key follows it', async () => {
    const engine = openEngine(store);
    const ask = callsOn(engine);
    const route = addRoute(engine, { key: 'id' });
    for (const record of ['a1', 'b1', 'a2', 'b2', 'b3', 'a3']) await route.send({ id: record[0], record });
    await route.reaches({ completed: 6 });
    route.attempts.length = 0;
    const { id } = await ask('operations/resend', { ids: [1, 2, 3, 4, 5] });
    await until(async () => (await ask(`bulks/${id}`)).status === 'completed');
    assert.deepEqual(
      [progress(await ask(`bulks/${id}`)), route.payloads().map(({ record }) => record)],
      ['completed: 3 and 2 of 5', ['b1', 'b2', 'b3']],
    );
  });

  it('leaves each key at its newest record when a resend halts', async () => {
    const engine = openEngine(store);
    const ask = callsOn(engine);
    const route = addRoute(engine, { key: 'id' });
    for (const record of ['a1', 'b1', ...'cdefghijklmn'.split(''), 'a2']) await route.send({ id: record[0], record });
    await route.reaches({ completed: 15 });
    Object.assign(route, { attempts: [], target: ({ id }) => (id === 'b' ? REFUSED : COMPLETED) });
    const { id } = await ask('operations/resend', { filter: {} });
    await until(async () => (await ask(`bulks/${id}`)).status === 'halted');
    assert.deepEqual(
      route.payloads().flatMap((each) => (each.id === 'a' ? each.record : [])),
      ['a1', 'a2'],
    );
  });

  for (const wait of [{ kind: 'approval' }, { kind: 'time', duration: 86_400_000 }]) {
    it(`goes on past records that wait for ${wait.kind} at a step, and counts them as under way`, async () => {
      const { ask, route, ended } = await withCases(store, 15, () => undefined);
      route.begin = (attempt) => attempt.end({ ...COMPLETED, step: { id: 's', name: 's', wait } }, '{}');
      const bulk = await ended(await ask('cases/reprocess', { filter: {} }));
      assert.deepEqual([progress(bulk), outcomes(bulk)], ['completed: 15 and 0 of 15', { ...NONE, waiting: 15 }]);
    });
  }
});

onDatabase('SQLite', 'A bulk reprocess whose operations cannot start', (store) => {
  it('does not wait for one that another case of its key holds up', async () => {
    const engine = openEngine(store);
    const ask = callsOn(engine);
    const route = addRoute(engine, { key: 'id', schema: { required: ['total'] } });
    for (const id of ['A', 'A', 'B']) await route.send({ id });
    route.remove();
    addRoute(engine, { key: 'id' });
    const { id } = await ask('cases/reprocess', { ids: [2, 3] });
    await until(async () => (await ask(`bulks/${id}`)).status === 'completed');
    assert.deepEqual(
      (await ask('cases')).items.map(({ status }) => status),
      ['resolved', 'reprocessing', 'open'],
    );
    assert.deepEqual(outcomes(await ask(`bulks/${id}`)), { ...NONE, succeeded: 1, waiting: 1 });
  });

  it('halts if the route reaches no result', async () => {
    const { engine, ask, route, ended } = await withCases(store, 3);
    route.startProblem = () => ({ code: 'no-end', class: 'flow' });
    engine.resume();
    const bulk = await ended(await ask('cases/reprocess', { filter: {} }));
    assert.equal(progress(bulk), 'halted: 1 and 0 of 3');
    assert.match(bulk.cause, /reaches no result node/);
  });

  it('halts if the route is gone', async () => {
    const { ask, route, ended } = await withCases(store, 3);
    route.remove();
    const bulk = await ended(await ask('cases/reprocess', { filter: {} }));
    assert.equal(progress(bulk), 'halted: 0 and 0 of 3');
    assert.match(bulk.cause, /deleted or disabled/);
  });

  it('halts if the target is down', async () => {
    const { ask, route, ended } = await withCases(store, 3, () => BUSY);
    await Promise.all(Array.from({ length: 25 }, (_, id) => route.send({ id: `new ${id}` })));
    await until(async () => (await route.state()).target.outage);
    assert.match((await ended(await ask('cases/reprocess', { filter: {} }))).cause, /is down/);
  });
});
