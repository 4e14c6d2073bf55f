// The real transactions on a real database, one at a time and on the test's own clock, so that hours take no time.
// It stands in for the engine wherever code asks one to commit or read.
const assert = require('node:assert/strict');
const { commitBatch } = require('../../dist/lib/writer/batch');
const { ProblemError } = require('../../dist/lib/model/problem');
const { driverFor } = require('../../dist/lib/store/drivers');
const { readAddress } = require('../../dist/lib/store/postgres/address');
const { queries } = require('../../dist/lib/store/queries');
const { addRoute } = require('./engine');
const { openOnTestClock } = require('./postgres');

async function openClockwork(store) {
  const shared = store.kind === 'PostgreSQL';
  const open = (location) => driverFor(location).open(location, 'writer');
  const real = await (shared ? openOnTestClock(store, open, () => works.now) : open(store.location));
  store.cleanUps.push(() => real.close());
  const database = { ...real, write: (work) => real.write((tx) => work(tx, works.now)) };
  const works = {
    now: Date.UTC(2030, 0),
    settings: { maxMessageBytes: 1e6 },
    routes: new Map(),
    /** The attempts under way, by operation. */
    held: new Map(),
    /** Every attempt that has begun, with its time as `at`. */
    begun: [],
    announcements: [],
    pass: (milliseconds) => void (works.now += milliseconds),

    async batch(more) {
      const serving = [...works.routes.keys()];
      const batch = { commands: [], serving, poll: serving, idle: new Map(), maxWaiting: 1e6, snapshot: null, ...more };
      const committed = await commitBatch(database, batch);
      for (const claim of committed.claims) {
        assert.ok(!works.held.has(claim.operation), `operation ${claim.operation} runs twice at once`);
        works.held.set(claim.operation, claim);
        works.begun.push({ ...claim, at: works.now });
      }
      works.announcements.push(...committed.announcements);
      return committed;
    },
    async commit(name, input) {
      const [answer] = (await works.batch({ commands: [{ name, input }] })).results;
      if (answer.refusal) throw new ProblemError(answer.refusal);
      return answer.value;
    },
    read: (query, input) => queries[query](real.sql, input),
    prune: (retention, limit) => works.batch({ prune: { retention, limit } }),

    /** The call that ends an operation's attempt. */
    ending(operation, result) {
      const { attempt } = works.held.get(operation);
      works.held.delete(operation);
      return { name: 'settle', input: { operation, attempt, result } };
    },
    end: (operation, result) => works.batch({ commands: [works.ending(operation, result)] }),
    /** Loses every attempt under way. On PostgreSQL it takes the takeover time to find that out. */
    async crash() {
      const heartbeat = { held: [], readings: [], restarted: true };
      if (shared) {
        const held = [...works.held.values()];
        await works.batch({ heartbeat: { ...heartbeat, held }, serving: [] });
        works.pass(readAddress(store.location).takeover + 1);
      }
      works.held.clear();
      return works.batch({ heartbeat });
    },

    add(route) {
      works.routes.set(route.id, route);
      return () => works.routes.delete(route.id);
    },
    resume: () => undefined,
    async addRoute(options) {
      const route = addRoute(works, options);
      const { id, kind, name, policy } = route;
      await works.batch({ register: [{ id, kind, name, policy }] });
      return route;
    },
  };
  return works;
}

module.exports = { openClockwork };
