// Runs before `npm start` and `npm test`. It is plain JavaScript because it must work on the system's Node.js,
// before the project's own Node.js is installed.
const { execSync } = require('node:child_process');
const { existsSync, statSync } = require('node:fs');

const receipt = 'node_modules/.package-lock.json';
const installed =
  existsSync('node_modules/.bin/node') &&
  existsSync(receipt) &&
  statSync(receipt).mtimeMs >= statSync('package-lock.json').mtimeMs;

// Installing builds too, through `prepare`.
execSync(installed ? 'npm run --silent build' : 'npm ci --include=dev --ignore-scripts=false', { stdio: 'inherit' });
