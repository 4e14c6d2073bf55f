// Counts operations over time, as many as the list with the same filter has.
import type { Static } from '@sinclair/typebox';
import type { ChartView } from '../../model/api/views';
import { MINUTE } from '../../model/durations';
import { noCounts } from '../../model/work/operations';
import type { Context } from '../context';
import type { CHART_FILTER } from '../filters/operation-search';
import { readPeriod } from '../filters/period';
import { timeText } from './wording';

const DAY = 1440;
/** The widths that the buckets can have, in minutes. */
const STEPS = [1, 5, 15, 30, 60, 180, 360, 720, DAY];
const MOST_BUCKETS = 75;
/** A young History is drawn over this many minutes, so that its first bar does not fill the chart. */
const SHORTEST_SPAN = 60;

const minuteOf = (time: number): number => Math.floor(time / MINUTE);

export async function chartOf(filter: Static<typeof CHART_FILTER>, { services }: Context): Promise<ChartView> {
  const { view, route, status } = filter;
  const period = readPeriod(filter);
  const arrivals = await services.engine.read('arrivalSpan');
  // Times of arrival never run backwards, so they lie ahead of a clock that was set back.
  const last = minuteOf(period.to ?? Math.max(Date.now(), period.from ?? 0, arrivals.last ?? 0));
  const earliest =
    view === 'records'
      ? Math.min(minuteOf(arrivals.first ?? Infinity), last - SHORTEST_SPAN + 1)
      : minuteOf(period.to ?? Date.now()) - DAY + 1;
  const from = period.from ?? earliest * MINUTE;
  const to = period.to ?? (last + 1) * MINUTE - 1;

  const least = (last - minuteOf(from) + 1) / MOST_BUCKETS;
  const step = STEPS.find((minutes) => minutes >= least) ?? Math.ceil(least / DAY) * DAY;
  const start = Math.floor(minuteOf(from) / step) * step;
  const buckets = Array.from({ length: Math.floor((last - start) / step) + 1 }, (_, index) => ({
    at: timeText((start + index * step) * MINUTE),
    counts: noCounts(),
  }));
  for (const tally of await services.engine.read('countsInSteps', { view, route, status, from, to, step })) {
    const bucket = buckets[Math.floor((tally.minute - start) / step)];
    if (bucket) bucket.counts[tally.status] += tally.count;
  }
  return { stepSeconds: step * 60, buckets };
}
