// Sends messages through flows behind a route, on each version of Node-RED.
const assert = require('node:assert/strict');
const { VERSIONS } = require('../node-red/node-red');
const { shareNodeRed } = require('../node-red/shared-node-red');
const { call, httpIn, result, route, tab } = require('./flows');

const outcomes = ({ attemptLog }) => attemptLog.map(({ outcome }) => outcome);

/**
 * The target's path says what it answers: `/500` gives that status, `/200/80` gives it after 80 ms, and `/by-body`
 * gives the status that the body is or has.
 */
async function answerByPath(body, { url }) {
  const [, status, wait = 0] = url.split(/[/?]/);
  if (Number(wait) > 0) await new Promise((resolve) => setTimeout(resolve, Number(wait)));
  return Number(status === 'by-body' ? (body.status ?? body) : status) || 200;
}

function tracedWorld(options) {
  const world = shareNodeRed(options);
  let count = 0;
  beforeEach(() => (world.target.answer = answerByPath));
  return Object.assign(world, {
    /** An HTTP Request to a path of the target. The node's id is in the query, for `called` to find. */
    http: (id, path, to, properties) => call(id, `${world.target.url}/${path}?${id}`, to, properties),
    /** The bodies that the node has sent. */
    called: (id) => world.target.calls.filter(({ url }) => url.endsWith(`?${id}`)).map(({ body }) => body),
    /** Deploys `nodes` behind a new route, whose first node is `a`, with a result node `end`. Returns the route's id. */
    async behindRoute(nodes, properties) {
      const id = `route${++count}`;
      await world.red.deploy(
        tab(httpIn('/in', id), route(id, 'a', { attempts: 2, ...properties }), result('end'), nodes),
      );
      return id;
    },
    async send(...payloads) {
      for (const payload of payloads) assert.equal((await world.red.post('/in', payload)).status, 202);
    },
    /** Sends one message through such a flow, and returns its operation once it has ended. */
    async through(nodes, payload = { n: 1 }, properties = {}) {
      const id = await world.behindRoute(nodes, properties);
      await world.send(payload);
      return (await world.ended(id))[0];
    },
    causeOf: async (operation) => (await world.caseOf(operation)).cause,
  });
}

function onEachNodeRed(title, declare, options) {
  for (const [version, redScript] of Object.entries(VERSIONS)) {
    describe(`${title}, on Node-RED ${version}`, () => declare(tracedWorld({ ...options, redScript }), version));
  }
}

module.exports = { onEachNodeRed, outcomes, tracedWorld };
