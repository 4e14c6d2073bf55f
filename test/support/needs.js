// What a test run may leave out.
const DATABASES = ['SQLite', 'PostgreSQL'];

const choice = process.env.DISPATCH_TEST_DATABASE?.toLowerCase();
/** Both, unless DISPATCH_TEST_DATABASE names one. */
const chosenDatabases = DATABASES.filter((kind) => !choice || kind.toLowerCase() === choice);
if (chosenDatabases.length === 0) throw new Error('DISPATCH_TEST_DATABASE must be sqlite or postgresql');

const reported = new Set();

/** Skips the test or suite whose Mocha `this` is `context`, and says why. Throws in CI, and outside a test. */
function leaveOut(context, reason) {
  if (process.env.CI || !context) throw new Error(reason);
  if (!reported.has(reason)) console.log(`    Left out: ${reason}.`);
  reported.add(reason);
  context.skip();
}

module.exports = { chosenDatabases, leaveOut };
