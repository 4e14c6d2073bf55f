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
    if (Date.now() > deadline) throw new Error(`Gave up waiting for ${what}`, { cause });
    await sleep(25);
  }
}

module.exports = { until };
