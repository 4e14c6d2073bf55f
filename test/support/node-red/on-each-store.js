// A real Node-RED for a whole suite, once on each database.
const assert = require('node:assert/strict');
const { tracedWorld } = require('../flows/traced-flows');
const { chosenDatabases } = require('../needs');
const { emptySchema } = require('../store/postgres');
const { until } = require('../wait');

/** With `only`, on that one, for what cannot differ between them. */
function onEachStore(title, declare, only) {
  for (const kind of only ? [only] : chosenDatabases) {
    describe(`${title}, on ${kind}`, () => {
      const options = {};
      let schema;
      before(async function () {
        schema = kind === 'PostgreSQL' ? await emptySchema(this) : undefined;
        if (schema) options.env = { DISPATCH_DATABASE: schema.location };
      });
      const world = tracedWorld(options);
      after(() => schema?.remove());

      async function call(method, path, body) {
        const answer = await world.red.api(method, path, body);
        assert.ok(answer.status < 300, JSON.stringify(answer.body));
        return answer.body;
      }
      declare(
        Object.assign(world, {
          call,
          /** Waits for an open case of the route. */
          openCase: (route) => until(async () => (await world.red.get(`cases?route=${route}&status=open`)).items[0]),
          reprocess: ({ id }, body = {}) => call('POST', `cases/${id}/reprocess`, body),
          automate: (route, on) => until(() => call('PUT', `routes/${route}/automation`, { on })),
          card: async (route) => (await world.red.get('routes')).items.find(({ id }) => id === route),
        }),
        kind,
      );
    });
  }
}

module.exports = { onEachStore };
