// Loaded into a Node-RED under test: a signal ends its worker threads, as running out of memory would.
const { isMainThread } = require('node:worker_threads');

if (isMainThread) {
  const workers = [];
  process.on('worker', (worker) => workers.push(worker));
  process.on('SIGWINCH', () => workers.splice(0).forEach((worker) => void worker.terminate()));
}
