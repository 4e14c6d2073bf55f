// Random histories of orders that pass a plain step and then wait for a time, a signal and an approval.
const assert = require('node:assert/strict');
const fc = require('fast-check');
const { approveCase, closeCase, reprocessCase } = require('../../../dist/lib/cases/actions');
const { moveBacklog } = require('../../../dist/lib/cases/backlog');
const { audit, inStore } = require('../../support/store/audit');
const { openClockwork } = require('../../support/store/clockwork');
const { onEachDatabase } = require('../../support/store/databases');
const { BUSY, COMPLETED, REFUSED } = require('../../support/store/engine');

const RUNS = Number(process.env.DISPATCH_MODEL_RUNS ?? 0);
const PAUSE = 5000;
const DAY = 86_400_000;
const GATEWAY_TIMEOUT = { ...BUSY, problem: { ...BUSY.problem, params: { status: 504 } } };
/** Whether the target books, and the result. Without one, the attempt reaches the next step or the end. */
const OUTCOMES = [
  [true],
  [true],
  [true],
  [true],
  [true],
  [true, GATEWAY_TIMEOUT],
  [true, { outcome: 'unknown' }],
  [false, BUSY],
  [false, REFUSED],
];
const waitsOf = (value) => [
  undefined,
  { kind: 'time', duration: PAUSE },
  { kind: 'signal', signal: 'booked', value, duration: 60_000 },
  { kind: 'approval' },
];

const pick = fc.nat(50);
const action = (weight, name, fields) => ({ weight, arbitrary: fc.record({ name: fc.constant(name), ...fields }) });
const actions = fc.array(
  fc.oneof(
    action(3, 'arrive', { key: fc.constantFrom('A', 'B', 'C') }),
    action(14, 'settle', { pick, outcome: fc.constantFrom(...OUTCOMES) }),
    action(1, 'settleAgain', { pick }),
    action(1, 'crash'),
    action(2, 'signal', { pick }),
    action(5, 'decide', { pick, how: fc.constantFrom('go on', 'go on', 'go on', 'begin again', 'close') }),
    action(1, 'togglePause'),
    action(1, 'moveToNewRoute'),
    action(6, 'wait', { time: fc.constantFrom(100, PAUSE, PAUSE, 61_000) }),
  ),
  { minLength: 50, maxLength: 110 },
);

/** An order's `stage` is how many steps it has reached. */
class Model {
  orders = [];
  settlements = [];
  routes = 0;

  constructor(works, name) {
    Object.assign(this, { works, name });
  }

  choose = (list, index) => list[index % list.length];
  orderIn = (record) => this.orders[JSON.parse(record).payload.n];

  async deploy() {
    this.route = await this.works.addRoute({
      id: `${this.name}.${this.routes++}`,
      key: 'key',
      attempts: 3,
      concurrency: 2,
    });
  }

  async arrive({ key }) {
    const n = this.orders.length;
    this.orders.push({ key, value: `${this.name} ${n}`, stage: 0, keys: [0, 1, 2, 3, 4].map(() => new Set()) });
    await this.route.send({ n, key });
  }

  async settle({ pick: index, outcome: [books, given] }) {
    const claim = this.choose([...this.works.held.values()], index);
    if (!claim) return;
    const order = this.orderIn(claim.record);
    if (books) order.keys[order.stage].add((claim.step ?? claim).idempotencyKey);
    const command = this.works.ending(claim.operation, given ?? COMPLETED);
    if (!given && order.stage === 4) order.ended = true;
    else if (!given) {
      const step = { id: String(order.stage + 1), name: 'step', wait: waitsOf(order.value)[order.stage] };
      Object.assign(order, { stage: order.stage + 1, reachedAt: this.works.now });
      const stepRecord = JSON.stringify({ payload: { ...JSON.parse(claim.record).payload, stage: order.stage } });
      Object.assign(command.input, { result: { ...COMPLETED, step }, stepRecord });
    }
    this.settlements.push(command);
    await this.works.apply({ commands: [command] });
  }

  async settleAgain({ pick: index }) {
    if (this.settlements.length > 0) await this.works.apply({ commands: [this.choose(this.settlements, index)] });
  }

  crash = () => this.works.crash();

  async signal({ pick: index }) {
    const order = this.choose(this.orders, index);
    if (!order) return;
    order.signalled = true;
    await this.works.commit('signal', {
      signal: 'booked',
      node: 'node',
      items: [{ value: order.value, payload: JSON.stringify(order.value) }],
    });
  }

  async decide({ pick: index, how }) {
    const item = this.choose(await this.works.openCases(), index);
    if (!item) return;
    const order = this.orderIn((await this.works.read('caseWithRecord', item.id)).record);
    assert.ok(item.code !== 'signal-timeout' || !order.signalled, 'a signal has not resolved its case');
    if (how === 'close') {
      order.ended = order.closed = true;
      await closeCase(this.works, item.id);
    } else if (how === 'go on' && item.code === 'approval') {
      order.approved = true;
      await approveCase(this.works, item.id, { user: 'manager' });
    } else {
      if (how === 'begin again') Object.assign(order, { stage: 0, approved: false });
      await reprocessCase(this.works, item.id, { fromStart: how === 'begin again' });
    }
  }

  async togglePause() {
    await this.works.commit('setAutomation', {
      route: this.route.id,
      on: !(await this.route.state()).target.automation,
    });
  }

  async moveToNewRoute() {
    const old = this.route;
    old.remove();
    for (const { operation } of this.works.held.values()) await this.works.end(operation, { outcome: 'unknown' });
    await this.deploy();
    await moveBacklog(this.works, old.id, this.route.id);
  }

  async wait({ time }) {
    this.works.pass(time);
    await this.works.apply();
  }

  /** Each attempt begins at the last step with that step's message, only when the wait is over, and in its key's order. */
  check() {
    for (const { record, step, at } of this.works.begun.splice(0)) {
      const order = this.orderIn(record);
      const { payload, signal } = JSON.parse(record);
      assert.deepEqual([Number(step?.id ?? 0), payload.stage ?? 0], [order.stage, order.stage]);
      assert.equal(
        this.orders.find(({ key, ended }) => key === order.key && !ended),
        order,
      );
      if (order.stage === 2) assert.ok(at >= order.reachedAt + PAUSE);
      if (order.stage === 3) assert.deepEqual([order.signalled, signal], [true, order.value]);
      if (order.stage === 4) assert.deepEqual([order.approved, step.approval.by], [true, 'manager']);
    }
  }

  /** Each order gets its signal once at most, so one that was lost would leave it stuck. */
  async drain() {
    await this.works.commit('setAutomation', { route: this.route.id, on: true });
    for (const [index, order] of this.orders.entries()) if (!order.signalled) await this.signal({ pick: index });
    for (let left = 1000; this.orders.some(({ ended }) => !ended); left--) {
      assert.ok(left > 0, 'some order is stuck');
      this.check();
      if (this.works.held.size > 0) await this.settle({ pick: 0, outcome: [true] });
      else if ((await this.works.openCases()).length > 0) await this.decide({ pick: 0, how: 'go on' });
      else await this.wait({ time: 30_000 });
    }
    for (const { keys, closed } of this.orders) {
      assert.ok(
        keys.every(({ size }) => size === 1 || (closed && size === 0)),
        'each call is booked once',
      );
    }
  }
}

onEachDatabase('Random steps, waits, signals and approvals', (store) => {
  it('never go back a step unasked, end no wait early, lose no signal, and book each call once', async function () {
    if (RUNS) this.timeout(0);
    const works = await openClockwork(store);
    let runs = 0;
    const property = fc.asyncProperty(actions, async (history) => {
      works.routes.clear();
      works.begun.length = 0;
      const model = new Model(works, `route${++runs}`);
      await model.deploy();
      for (const given of history) {
        await model[given.name](given);
        model.check();
      }
      await audit(store.location);
      await model.drain();
      works.pass(2 * DAY);
      while ((await works.prune(DAY, 100)).behind);
      const { operations, bodies, waits } = await audit(store.location);
      const signals = await inStore(store.location, (tx) => tx.selectFrom('signals').select('id').execute());
      const uses = await inStore(store.location, (tx) => tx.selectFrom('signalUses').select('id').execute());
      assert.deepEqual([...operations, ...bodies, ...waits, ...signals, ...uses], []);
    });
    const seed = Number(process.env.DISPATCH_SEED ?? 7);
    await fc.assert(property, { seed, endOnFailure: true, numRuns: RUNS || (store.kind === 'SQLite' ? 15 : 2) });
  });
});
