// Random histories against a model that knows nothing of queues or counters: a list of messages and their states.
// Each database runs on its own queue, so on PostgreSQL this goes through pg-boss.
const assert = require('node:assert/strict');
const fc = require('fast-check');
const { closeCase, reprocessCase } = require('../../dist/lib/cases/actions');
const { audit } = require('../support/store/audit');
const { openClockwork } = require('../support/store/clockwork');
const { onEachDatabase } = require('../support/store/databases');
const { BUSY, COMPLETED, REFUSED } = require('../support/store/engine');

const RUNS = Number(process.env.DISPATCH_MODEL_RUNS ?? 0);
const POLICY = { key: 'key', deliveryId: 'n', schema: { required: ['valid'] }, attempts: 3, concurrency: 2 };
const RESULTS = {
  completed: COMPLETED,
  retry: BUSY,
  clarify: REFUSED,
  failed: { outcome: 'failed', reason: 'no' },
  unknown: { outcome: 'unknown' },
};
const RETENTION = 3_600_000;

const pick = fc.nat(20);
const step = (weight, name, fields) => ({ weight, arbitrary: fc.record({ name: fc.constant(name), ...fields }) });
const steps = fc.array(
  fc.oneof(
    step(6, 'arrive', { key: fc.constantFrom('A', 'B', 'C'), valid: fc.constantFrom(true, true, true, false) }),
    step(1, 'redeliver', { pick }),
    step(8, 'settle', { pick, outcome: fc.constantFrom(...Object.keys(RESULTS)) }),
    step(1, 'settleAgain', { pick }),
    step(2, 'crash'),
    step(2, 'reprocess', { pick }),
    step(1, 'close', { pick }),
    step(3, 'wait', { time: fc.constantFrom(10, 1000, 2 * RETENTION) }),
  ),
  { minLength: 25, maxLength: 60 },
);

/** A message is `waiting`, `running`, a `case`, or has ended as `completed`, `failed`, `closed` or `superseded`. */
class Model {
  messages = [];
  settlements = [];

  constructor(works, route) {
    Object.assign(this, { works, route, latest: route.policy.order === 'latest' });
  }

  having = (...states) => this.messages.filter(({ state }) => states.includes(state));
  unfinished = (key) => this.having('waiting', 'running', 'case').filter((message) => message.key === key);
  choose = (list, index) => list[index % list.length];

  /** What becomes of a message whose attempt has not ended it. */
  retryOrOpenCase(message, state) {
    const isFollowed = this.having('waiting').some(
      ({ key, payload }) => key === message.key && payload.n > message.payload.n,
    );
    message.state = this.latest && isFollowed ? 'superseded' : state;
  }

  /** Only a message that will run supersedes others. */
  supersedeBefore({ key, payload }) {
    for (const older of this.latest ? this.having('waiting', 'case') : []) {
      if (older.key === key && older.payload.n < payload.n) older.state = 'superseded';
    }
  }

  async arrive({ key, valid }) {
    const payload = { n: this.messages.length, key, ...(valid && { valid }) };
    if (valid) this.supersedeBefore({ key, payload });
    this.messages.push({
      payload,
      key,
      state: valid ? 'waiting' : 'case',
      failures: 0,
      crashes: 0,
      at: this.works.now,
    });
    assert.equal((await this.route.send(payload)).status, valid ? 'accepted' : 'clarification');
  }

  async redeliver({ pick: index }) {
    const remembered = this.messages.filter(
      ({ key, at }, n) => at > this.works.now - RETENTION || this.unfinished(key).includes(this.messages[n]),
    );
    const message = this.choose(remembered, index);
    if (message) assert.equal((await this.route.send(message.payload)).status, 'duplicate');
  }

  async settle({ pick: index, outcome }) {
    const message = this.choose(this.having('running'), index);
    if (!message) return;
    message.crashes = 0;
    if (outcome === 'completed' || outcome === 'failed') message.state = outcome;
    else
      this.retryOrOpenCase(
        message,
        outcome === 'clarify' || (outcome === 'retry' && ++message.failures === 3) ? 'case' : 'waiting',
      );
    this.settlements.push(this.works.ending(message.operation, RESULTS[outcome]));
    await this.works.apply({ commands: this.settlements.slice(-1) });
  }

  /** As when the confirmation of a commit is lost, and the settlement is sent once more. */
  async settleAgain({ pick: index }) {
    if (this.settlements.length > 0) await this.works.apply({ commands: [this.choose(this.settlements, index)] });
  }

  async crash() {
    for (const message of this.having('running'))
      this.retryOrOpenCase(message, ++message.crashes === 4 ? 'case' : 'waiting');
    await this.works.crash();
  }

  async caseOf(message) {
    for (const { id } of await this.works.read('findCases', { route: this.route.id, status: ['open'], limit: 100 })) {
      if (JSON.parse((await this.works.read('caseWithRecord', id)).record).payload.n === message.payload.n) return id;
    }
    throw new Error(`Message ${message.payload.n} has no open case`);
  }

  async reprocess({ pick: index }) {
    const message = this.choose(this.having('case'), index);
    if (!message) return;
    const id = await this.caseOf(message);
    Object.assign(message, { state: 'waiting', failures: 0, crashes: 0, idempotencyKey: undefined });
    this.supersedeBefore(message);
    await reprocessCase(this.works, id, { edit: ({ payload }) => ({ ...payload, valid: true }) });
    await assert.rejects(closeCase(this.works, id), { code: 'case-not-open' });
  }

  async close({ pick: index }) {
    const message = this.choose(this.having('case'), index);
    if (!message) return;
    await closeCase(this.works, await this.caseOf(message));
    message.state = 'closed';
  }

  async wait({ time }) {
    this.works.pass(time);
    await this.works.prune(RETENTION, 4);
  }

  /** Only a waiting message may begin, with none of its key before it, and always under the same idempotency key. */
  async check() {
    for (const { operation, record, idempotencyKey } of this.works.begun.splice(0)) {
      const message = this.messages[JSON.parse(record).payload.n];
      assert.equal(message.state, 'waiting');
      if (this.route.policy.order !== 'none') assert.equal(this.unfinished(message.key)[0], message);
      assert.equal(idempotencyKey, (message.idempotencyKey ??= idempotencyKey));
      Object.assign(message, { state: 'running', operation });
    }
    const { queued, retrying, running, clarification } = (await this.route.state()).counts;
    const expected = ['waiting', 'running', 'case'].map((state) => this.having(state).length);
    assert.deepEqual([queued + retrying, running, clarification], expected);
    assert.ok(running <= POLICY.concurrency);
  }

  /** With a willing target and a person who closes what is left, every message comes to an end. */
  async drain() {
    for (let left = 1000; this.having('waiting', 'running', 'case').length > 0; left--) {
      assert.ok(left > 0, 'some message is stuck');
      if (this.having('running').length > 0) await this.settle({ pick: 0, outcome: 'completed' });
      else if (this.having('case').length > 0) await this.close({ pick: 0 });
      else await this.wait({ time: 60_000 });
      await this.check();
    }
  }
}

onEachDatabase('Random arrivals, results, crashes, reprocesses, closes and pruning', (store) => {
  for (const order of ['key', 'latest', 'none']) {
    it(`keep the promises with the order ${order}`, async function () {
      if (RUNS) this.timeout(0);
      const works = await openClockwork(store);
      let runs = 0;
      const property = fc.asyncProperty(steps, async (history) => {
        works.routes.clear();
        works.held.clear();
        works.begun.length = 0;
        const model = new Model(
          works,
          await works.addRoute({ id: `route${++runs}`, order, outageLimit: 0, ...POLICY }),
        );
        for (const given of history) {
          await model[given.name](given);
          await model.check();
        }
        await audit(store.location);
        await model.drain();
        works.pass(2 * RETENTION);
        while ((await works.prune(RETENTION, 100)).behind);
        assert.deepEqual((await audit(store.location)).operations, []);
      });
      await fc.assert(property, { seed: 7, endOnFailure: true, numRuns: RUNS || (store.kind === 'SQLite' ? 12 : 2) });
    });
  }
});
