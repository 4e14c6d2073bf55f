// The responses about connections.
import { Type, type Static } from '@sinclair/typebox';
import { COUNT, FLAG, listOf, oneOf, orNull, shape, TEXT, TIME } from '../json-schema';

const OUTAGE = orNull(shape({ since: TIME, cause: orNull(TEXT), signIn: FLAG }));

export type ConnectionView = Static<typeof CONNECTION>;
export const CONNECTION = shape(
  {
    id: TEXT,
    name: TEXT,
    /** Null where it comes from each record. */
    origin: orNull(TEXT),
    /** `waiting`: the system has asked for a pause by `Retry-After`. `invalid`: its settings are wrong, as `problem` says. */
    state: oneOf(['active', 'waiting', 'outage', 'paused', 'invalid']),
    problem: orNull(TEXT),
    automation: FLAG,
    /** When a pause ends by itself. */
    until: orNull(TIME),
    retryAt: orNull(TIME),
    outage: OUTAGE,
    /** Where there are many: those that are down, or for which work waits. */
    origins: listOf(shape({ origin: TEXT, backlog: COUNT, outage: OUTAGE })),
    /** The operations that wait for it, and how many of them belong to runs and bulk actions. */
    backlog: COUNT,
    bulkBacklog: COUNT,
    concurrency: orNull(COUNT),
    rate: orNull(Type.Number()),
    /** The milliseconds that recent answers have taken. */
    latency: orNull(Type.Number()),
    calls: COUNT,
    failures: COUNT,
    /** Its last call has failed in a way that is worth a retry. */
    isFailing: FLAG,
    lastFailure: orNull(shape({ at: TIME, cause: TEXT })),
    routes: listOf(shape({ id: TEXT, name: TEXT })),
    /** Whether the caller may pause it, which takes the right to all its routes. */
    mayPause: FLAG,
  },
  { title: 'Connection' },
);

export const CONNECTION_TEST = shape({
  /** `untried`: nothing is wrong, but the system may not have looked at the sign-in. */
  verdict: oneOf(['works', 'untried', 'fails']),
  message: TEXT,
});
