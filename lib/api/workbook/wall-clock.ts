import { MINUTE } from '../../model/durations';
import { problem, ProblemError } from '../../model/problems/problem';

function offsetFormat(timeZone: string): Intl.DateTimeFormat {
  try {
    return new Intl.DateTimeFormat('en-US', { timeZone, timeZoneName: 'longOffset' });
  } catch {
    throw new ProblemError(problem('data', 'bad-time-zone', { value: timeZone }));
  }
}

/** Returns a function from a time to what a clock in the zone shows then, in whole seconds as the screen has them. */
export function wallClock(timeZone: string): (time: number) => number {
  const format = offsetFormat(timeZone);
  // Asking for the offset is slow, and neighbouring rows mostly share their minute.
  let known = { minute: NaN, offset: 0 };
  return (time) => {
    const minute = Math.floor(time / MINUTE);
    if (minute !== known.minute) {
      const [, sign = '+', hours = 0, minutes = 0] = /GMT([+-])(\d\d):(\d\d)/.exec(format.format(time)) ?? [];
      known = { minute, offset: (sign === '+' ? 1 : -1) * (Number(hours) * 60 + Number(minutes)) * MINUTE };
    }
    return Math.floor(time / 1000) * 1000 + known.offset;
  };
}
