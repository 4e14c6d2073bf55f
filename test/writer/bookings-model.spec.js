// Random histories, judged by what the target has booked. It honours idempotency keys, and must end with no record
// booked twice, none lost, and each key at its newest version.
const assert = require('node:assert/strict');
const fc = require('fast-check');
const { closeCase, reprocessCase } = require('../../dist/lib/cases/actions');
const { moveBacklog } = require('../../dist/lib/cases/backlog');
const { countWaiting } = require('../../dist/lib/model/work/operations');
const { audit } = require('../support/store/audit');
const { openClockwork } = require('../support/store/clockwork');
const { onEachDatabase } = require('../support/store/databases');
const { BUSY, COMPLETED, REFUSED } = require('../support/store/engine');

const RUNS = Number(process.env.DISPATCH_MODEL_RUNS ?? 0);
const SEED = Number(process.env.DISPATCH_SEED ?? 7);
const call = (status, outcome) => ({ node: { id: 'erp', type: 'http request' }, status, outcome, duration: 1 });
const GATEWAY_TIMEOUT = { ...BUSY, problem: { ...BUSY.problem, params: { status: 504 } } };
/** Whether the target books the record, and how the attempt ends. */
const OUTCOMES = [
  [true, COMPLETED],
  [true, COMPLETED],
  [true, GATEWAY_TIMEOUT],
  [true, { outcome: 'unknown' }],
  [true, { ...REFUSED, calls: [call(201, 'succeeded'), call(422, 'failed')] }],
  [false, GATEWAY_TIMEOUT],
  [false, BUSY],
  [false, REFUSED],
];

const pick = fc.nat(50);
const step = (weight, name, fields) => ({ weight, arbitrary: fc.record({ name: fc.constant(name), ...fields }) });
const flaw = fc.constantFrom('none', 'none', 'none', 'none', 'invalid', 'keyless');
const steps = fc.array(
  fc.oneof(
    step(8, 'arrive', { key: fc.constantFrom('A', 'B'), flaw, late: fc.boolean() }),
    step(2, 'redeliver', { pick }),
    step(10, 'settle', { pick, outcome: fc.constantFrom(...OUTCOMES) }),
    step(1, 'crash', { books: fc.boolean() }),
    step(5, 'reprocess', { pick, edits: fc.boolean() }),
    step(2, 'togglePause'),
    step(2, 'changeSettings', { pick }),
    step(1, 'importAgain', { sameName: fc.boolean() }),
    step(2, 'move'),
    step(4, 'wait', { time: fc.constantFrom(10, 1000, 61_000) }),
  ),
  { minLength: 30, maxLength: 70 },
);

class Shop {
  /** By their number, which is also their delivery id. */
  records = [];
  bookings = [];
  idempotencyKeys = new Set();
  /** The records whose case has said that a newer one was sent. */
  overtaken = new Set();
  routeIds = [];

  constructor(works, name, { settings, changes }) {
    Object.assign(this, { works, name, changes, settings });
  }

  choose = (list, index) => list[index % list.length];

  async deploy(id) {
    const fixed = { deliveryId: 'n', schema: { required: ['valid'] }, attempts: 3, concurrency: 2 };
    this.route = await this.works.addRoute({ id, name: this.name, key: 'key', ...fixed, ...this.settings });
    if (!this.routeIds.includes(id)) this.routeIds.push(id);
  }

  async arrive({ key, flaw: kind, late }) {
    const n = this.records.length;
    // Only a route with a version can know that a record has been overtaken on its way.
    const version = late && this.isAlwaysVersioned ? n - 3.5 : n;
    const payload = {
      n,
      version,
      of: key,
      ...(kind !== 'keyless' && { key, alias: key }),
      ...(kind !== 'invalid' && { valid: true }),
    };
    this.records.push(payload);
    await this.route.send(payload);
  }

  get isAlwaysVersioned() {
    return this.settings.version && this.changes.every((change) => !('version' in change));
  }

  async redeliver({ pick: index }) {
    const payload = this.choose(this.records, index);
    if (payload) assert.equal((await this.route.send(payload)).status, 'duplicate');
  }

  book({ idempotencyKey, record }) {
    if (!this.idempotencyKeys.has(idempotencyKey)) this.bookings.push(JSON.parse(record).payload);
    this.idempotencyKeys.add(idempotencyKey);
  }

  async settle({ pick: index, outcome: [books, result] }) {
    const claim = this.choose([...this.works.held.values()], index);
    if (!claim) return;
    if (books) this.book(claim);
    await this.works.end(claim.operation, result);
  }

  async crash({ books }) {
    if (books) for (const claim of this.works.held.values()) this.book(claim);
    await this.works.crash();
  }

  async reprocess({ pick: index, edits }) {
    const item = this.choose(await this.works.openCases(), index);
    if (!item) return;
    if (item.code === 'newer-was-sent') {
      this.overtaken.add(JSON.parse((await this.works.read('caseWithRecord', item.id)).record).payload.n);
      return closeCase(this.works, item.id);
    }
    const edit = ({ payload }) => ({ ...payload, key: payload.of, alias: payload.of, valid: true, editedIn: item.id });
    await reprocessCase(this.works, item.id, { route: this.route.id, ...(edits && { edit }) });
  }

  async togglePause() {
    await this.works.commit('setAutomation', {
      route: this.route.id,
      on: !(await this.route.state()).target.automation,
    });
  }

  async changeSettings({ pick: index }) {
    this.settings = { ...this.settings, ...this.choose(this.changes, index) };
    await this.deploy(this.route.id);
  }

  /** Under its old name the new route is recognised at once. Under another, only when the backlog is moved to it. */
  async importAgain({ sameName }) {
    this.route.remove();
    for (const claim of this.works.held.values()) await this.works.end(claim.operation, { outcome: 'unknown' });
    if (!sameName) this.name += ' (copy)';
    await this.deploy(`${this.routeIds[0]}-${this.routeIds.length}`);
    if (!sameName) await this.move();
  }

  async move() {
    for (const id of this.routeIds.slice(0, -1)) await moveBacklog(this.works, id, this.route.id);
  }

  async wait({ time }) {
    this.works.pass(time);
    await this.works.apply();
  }

  /** With a willing target and a clerk who mends every case, all work comes to an end. */
  async drain() {
    await this.move();
    await this.works.commit('setAutomation', { route: this.route.id, on: true });
    for (let left = 500; ; left--) {
      assert.ok(left > 0, 'some record is stuck');
      if (this.works.held.size > 0) await this.settle({ pick: 0, outcome: [true, COMPLETED] });
      else if ((await this.works.openCases()).length > 0) await this.reprocess({ pick: 0, edits: true });
      else if (countWaiting((await this.route.state()).counts) > 0) await this.wait({ time: 60_000 });
      else return;
    }
  }

  check(booksAll) {
    for (const key of ['A', 'B']) {
      const versionsIn = (records) => records.filter(({ of }) => of === key).map(({ version }) => version);
      const booked = versionsIn(this.bookings);
      assert.deepEqual(
        booked,
        [...new Set(booked)].sort((a, b) => a - b),
        'once each, and the older first',
      );
      assert.equal(
        booked.at(-1),
        versionsIn(this.records)
          .sort((a, b) => a - b)
          .at(-1),
        'the newest last',
      );
      if (!booksAll) continue;
      const lost = this.records.filter(
        ({ n }) => !this.overtaken.has(n) && !this.bookings.some((each) => each.n === n),
      );
      assert.deepEqual(lost, []);
    }
  }
}

const KEYS = [{ key: 'key' }, { key: 'alias' }];
const ORDERS = [{ order: 'key' }, { order: 'latest' }];
const SHOPS = {
  'every record in order': { settings: { order: 'key' }, changes: KEYS, booksAll: true },
  'only the latest': { settings: { order: 'latest' }, changes: KEYS },
  'versions that arrive out of order': {
    settings: { version: 'version' },
    changes: [...KEYS, ...ORDERS, { order: 'none' }],
  },
  'every setting changing': { settings: {}, changes: [...KEYS, ...ORDERS, { version: 'version' }, { version: '' }] },
};

onEachDatabase('Random outcomes, edits, moves, pauses and changes of settings', (store) => {
  for (const [title, setup] of Object.entries(SHOPS)) {
    it(`book each record once and each key at its newest, with ${title}`, async function () {
      if (RUNS) this.timeout(0);
      const works = await openClockwork(store);
      let runs = 0;
      const property = fc.asyncProperty(steps, async (history) => {
        works.routes.clear();
        const shop = new Shop(works, `Shop ${++runs}`, setup);
        await shop.deploy(`route${runs}`);
        for (const given of history) await shop[given.name](given);
        if (runs % 10 === 1) await audit(store.location);
        await shop.drain();
        shop.check(setup.booksAll);
      });
      await fc.assert(property, {
        seed: SEED,
        endOnFailure: true,
        numRuns: RUNS || (store.kind === 'SQLite' ? 15 : 2),
      });
      await audit(store.location);
    });
  }
});
