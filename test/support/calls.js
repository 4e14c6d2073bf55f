// The API's calls without HTTP, on an engine from `openEngine`.
const { perform } = require('../../dist/lib/api/perform');
const { ApiState } = require('../../dist/lib/api/state');
const { endpointsAt } = require('../../dist/lib/api/table');
const { PERMISSIONS } = require('../../dist/lib/model/api/permissions');
const { Runs } = require('../../dist/lib/runs/runs');

/** Returns `(path, input) => answer`. */
function callsOn(engine) {
  const context = {
    services: {
      engine,
      runs: new Runs(engine),
      api: new ApiState(engine),
      passingOn: new Set(),
      tableUses: new Map(),
      connections: new Map(),
    },
    caller: { user: 'clerk', login: true, permissions: PERMISSIONS, teams: [] },
    language: 'en-US',
  };
  return (path, input = {}) => {
    const [{ endpoint, id }] = endpointsAt(path.split('/'));
    return perform(endpoint, id, input, context);
  };
}

module.exports = { callsOn };
