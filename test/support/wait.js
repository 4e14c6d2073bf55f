const { setTimeout: sleep } = require('node:timers/promises');

/** A costly check is repeated less often the longer the wait has lasted, so that it does not slow what it waits for. */
const pause = (waited, cost) => Math.max(20, Math.min(waited / 4, 10 * cost, 250));

/** Calls `check` until it gives something truthy, and returns that. An exception counts as "not yet". */
async function until(check, what = String(check), limit = 30_000) {
  const start = performance.now();
  for (;;) {
    const checkedAt = performance.now();
    let cause;
    try {
      const value = await check();
      if (value) return value;
    } catch (error) {
      cause = error;
    }
    const now = performance.now();
    // The message repeats the cause, which Mocha drops on the way from a worker process.
    if (now - start > limit) throw new Error(`Gave up waiting for ${what}. ${cause?.message ?? ''}`, { cause });
    await sleep(pause(now - start, now - checkedAt));
  }
}

module.exports = { until };
