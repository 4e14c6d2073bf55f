const { setTimeout: sleep } = require('node:timers/promises');

/** Calls `check` until it gives something truthy, and returns that. An exception counts as "not yet". */
async function until(check, what = String(check), limit = 30_000) {
  const deadline = Date.now() + limit;
  for (;;) {
    let cause;
    try {
      const value = await check();
      if (value) return value;
    } catch (error) {
      cause = error;
    }
    // The message repeats the cause, which Mocha drops on the way from a worker process.
    if (Date.now() > deadline) throw new Error(`Gave up waiting for ${what}. ${cause?.message ?? ''}`, { cause });
    await sleep(25);
  }
}

module.exports = { until };
