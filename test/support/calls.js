// The API's calls without HTTP, on an engine from `openEngine`.
const { PERMISSIONS } = require('../../dist/lib/api/access');
const { perform } = require('../../dist/lib/api/perform');
const { callsAt } = require('../../dist/lib/api/table');
const { Runs } = require('../../dist/lib/engine/runs/runs');

/** Answers `(path, input) => answer`. */
function callsOn(engine) {
  const context = {
    services: { engine, runs: new Runs(engine), passingOn: new Set() },
    caller: { user: 'clerk', login: true, permissions: PERMISSIONS },
    language: 'en-US',
  };
  return (path, input = {}) => {
    const [{ call, id }] = callsAt(path.split('/'));
    return perform(call, id, input, context);
  };
}

module.exports = { callsOn };
