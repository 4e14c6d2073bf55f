// Loaded into a Node-RED under test: a signal logs the longest turn of its event loop and its largest heap since the last.
const { isMainThread } = require('node:worker_threads');

if (isMainThread) {
  const busy = () => Object.values(process.threadCpuUsage()).reduce((sum, part) => sum + part / 1000, 0);
  const none = () => ({ stall: 0, busy: 0, heap: 0 });
  let last = { at: performance.now(), busy: busy() };
  let peak = none();
  setInterval(() => {
    const now = { at: performance.now(), busy: busy() };
    peak.stall = Math.max(peak.stall, now.at - last.at);
    peak.busy = Math.max(peak.busy, now.busy - last.busy);
    peak.heap = Math.max(peak.heap, process.memoryUsage().heapUsed / 2 ** 20);
    last = now;
  }, 5).unref();
  process.on('SIGWINCH', () => {
    console.log(`peaks ${JSON.stringify(peak)}`);
    peak = none();
  });
}
