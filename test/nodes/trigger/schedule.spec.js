const assert = require('node:assert/strict');
const sinon = require('sinon');
const { followSchedule, readSchedule } = require('../../../dist/nodes/trigger/schedule');

const MINUTE = 60_000;

describe('A trigger’s schedule', () => {
  for (const jumps of [[-60 * MINUTE], [400 * 24 * 60 * MINUTE, -400 * 24 * 60 * MINUTE]]) {
    it(`goes on after the clock has jumped by ${jumps.map((jump) => jump / MINUTE).join(' and ')} minutes`, () => {
      const clock = sinon.useFakeTimers({
        now: Date.UTC(2030, 0, 1, 12, 0, 30),
        toFake: ['Date', 'setTimeout', 'clearTimeout'],
      });
      const fired = [];
      const stop = followSchedule(readSchedule({ schedule: '* * * * *' }).cron, (time) => fired.push(time));
      try {
        for (const jump of jumps) {
          clock.setSystemTime(Date.now() + jump);
          clock.tick(3000);
        }
        fired.length = 0;
        const next = Math.ceil(Date.now() / MINUTE) * MINUTE;
        clock.tick(2 * MINUTE);
        assert.deepEqual(fired, [next, next + MINUTE]);
      } finally {
        stop();
        clock.restore();
      }
    });
  }
});
