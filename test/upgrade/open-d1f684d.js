// Opens a store of release d1f684d in the current code. Its scenario shows how it came to hold what the specs expect.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { NodeRed } = require('../support/node-red/node-red');
const { audit } = require('../support/store/audit');
const { until } = require('../support/wait');
const { loadDump } = require('./dumps');
const { startOutside } = require('./outside');
const { sources } = require('./scenarios/d1f684d');

const fixture = (name) => fs.readFileSync(path.join(__dirname, 'd1f684d', name), 'utf8');

/** Every target accepts everything now. `change` is SQL for what the release might also have left. */
async function openRelease(store, change) {
  const dump = fixture(`${store.kind.toLowerCase()}.sql`);
  await loadDump(store, dump);
  if (change) await (store.kind === 'SQLite' ? loadDump(store, change) : store.query(change));
  const outside = Object.assign(await startOutside(), { sources: sources() });
  store.cleanUps.push(() => outside.close());
  const red = await NodeRed.start({
    flows: JSON.parse(fixture('flows.json')),
    settings: { dispatch: { retentionDays: 365_000 } },
    env: { ...outside.env, DISPATCH_DATABASE: store.location },
  });
  store.cleanUps.push(() => red.stop());
  // The flows start before the store is migrated.
  await until(() => red.get('summary'));

  /** Oldest first. */
  const list = async (path) => (await red.get(path)).items.reverse();
  const statuses = async (filter) => (await list(`operations?${filter}`)).map(({ status }) => status);
  async function call(method, path, body = {}) {
    const answer = await red.api(method, path, body);
    assert.ok(answer.status < 300, JSON.stringify(answer.body));
    return answer.body;
  }
  return {
    dump,
    outside,
    red,
    list,
    statuses,
    reach: (filter, ...expected) =>
      until(
        async () => assert.deepEqual(await statuses(filter), expected) ?? true,
        `${filter} to be ${expected.join()}`,
      ),
    card: async (id) => (await list('routes')).find((route) => route.id === id),
    call,
    /** Resolves with the run once it has ended. */
    async run(route, request) {
      const { id } = await until(() => call('POST', `routes/${route}/runs`, request));
      return until(async () => [await red.get(`runs/${id}`)].find(({ endedAt }) => endedAt), `run ${id} to end`);
    },
    audit: () => audit(store.location),
  };
}

module.exports = { openRelease };
