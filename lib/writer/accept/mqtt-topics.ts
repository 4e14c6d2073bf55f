// A broker sends a topic's retained value after every start and deploy. One that a node has stored is not stored again.
import type { Arrival } from '../../model/protocol/arrivals';
import type { StoredValue, Topic, TopicMessage } from '../../model/protocol/mqtt-topics';
import * as mappings from '../../store/unit-of-work/mappings';
import type { UnitOfWork } from '../../store/unit-of-work/unit-of-work';
import { signal } from '../steps/signals';
import type { Command } from '../transaction';
import { accept, withChildren } from './accept';

/** Of the live values, so many of the first and of the latest are kept. A retained one is often a topic's first. */
const FIRST_KEPT = 8;
const LATEST_KEPT = 24;

/**
 * `known`: the node has it. `retained`: it has had it, but others since. That the publisher has gone back to it while
 * nobody listened cannot be ruled out, so History shows it. `empty`: it only clears the retained value.
 */
type NoNews = 'known' | 'retained' | 'empty';

const find = (db: UnitOfWork, { topic }: TopicMessage): Promise<Topic | undefined> =>
  db.table(mappings.topics).find(topic);

const valuesOf = ({ retained, live }: Topic): StoredValue[] => (retained ? [retained, ...live] : live);

const partsStored = (values: StoredValue[], digest: string): number =>
  values.findLast(([each]) => each === digest)?.[1] ?? 0;

function isOvertaken(topic: Topic, { digest, part }: TopicMessage): boolean {
  // The first part has made it the newest value.
  return part > 0 ? topic.wasOvertaken === true : valuesOf(topic).at(-1)?.[0] !== digest;
}

function judge(topic: Topic | undefined, message: TopicMessage, isCase: boolean): NoNews | undefined {
  const { digest, occasion, part, hasPayload } = message;
  // On a topic that has never had a value, an empty message may be an event, such as a bell that rings.
  if (digest === null) return isCase || (!hasPayload && (topic || occasion === 'retained')) ? 'empty' : undefined;
  if (occasion !== 'replay' || !topic || part >= partsStored(valuesOf(topic), digest)) return undefined;
  return isOvertaken(topic, message) ? 'retained' : 'known';
}

function remember(db: UnitOfWork, topic: Topic | undefined, message: TopicMessage): void {
  const topics = db.table(mappings.topics);
  const { topic: id, digest, occasion, part } = message;
  if (digest === null) {
    if (topic && occasion === 'retained') Object.assign(topic, { retained: undefined, live: [], touchedAt: db.now });
    return;
  }
  const row = topic ?? topics.put({ id, live: [], touchedAt: db.now });
  const value: StoredValue = [digest, Math.max(part + 1, partsStored(valuesOf(row), digest))];
  if (occasion === 'live') {
    row.live = [...row.live.filter(([each]) => each !== digest), value];
    if (row.live.length > FIRST_KEPT + LATEST_KEPT) row.live.splice(FIRST_KEPT, 1);
    if (!row.retained) row.touchedAt = db.now;
  } else Object.assign(row, { wasOvertaken: isOvertaken(row, message), retained: value, live: [], touchedAt: null });
}

const skipped = ({ route, record, key, spelling, searchValues }: Arrival, reason: string): Arrival => ({
  route,
  record,
  key,
  spelling,
  searchValues,
  status: 'skipped',
  reason,
});

export const acceptNews: Command<'accept'> = {
  ...accept,
  async prepare(transaction, acceptances) {
    await transaction.db.table(mappings.topics).load(acceptances.map(({ published }) => published?.topic));
    await accept.prepare?.(transaction, acceptances);
  },

  async apply(transaction, acceptance) {
    const { published, arrivals, detail } = acceptance;
    if (!published) return accept.apply(transaction, acceptance);
    const topic = await find(transaction.db, published);
    const isCase = [...withChildren(arrivals)].some(({ cause }) => cause);
    const verdict = judge(topic, published, isCase);
    // A message with a detail has not been kept, and has no record to show as skipped.
    const receipts =
      verdict === 'known' || (verdict && detail)
        ? arrivals.map(() => ({ operation: 0, status: 'skipped' as const }))
        : await accept.apply(transaction, {
            ...acceptance,
            arrivals: verdict ? arrivals.map((arrival) => skipped(arrival, verdict)) : arrivals,
          });
    remember(transaction.db, topic, published);
    return receipts;
  },
};

export const signalNews: Command<'signal'> = {
  ...signal,
  async apply(transaction, { published, ...input }) {
    if (!published) return signal.apply(transaction, input);
    const topic = await find(transaction.db, published);
    const released = judge(topic, published, false) ? null : await signal.apply(transaction, input);
    remember(transaction.db, topic, published);
    return released;
  },
};
