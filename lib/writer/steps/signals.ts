// Stores the signals of one message, and lets go on what waits for them.
import { shortDigest } from '../../document/content-digest';
import { chunksOf } from '../../model/protocol/chunks';
import { subjectOf, type Signal, type SignalReport } from '../../model/work/signals';
import { insertSignals, subjectsDelivered } from '../../store/statements/signals';
import { markSignalled } from '../../store/statements/waits';
import type { UnitOfWork } from '../../store/unit-of-work/unit-of-work';
import type { Command } from '../transaction';
import { noteDue } from './due';
import { endWaits, MOST_AT_ONCE } from './waits';

/** Returns the subjects of those that are no repeated delivery. */
async function store(
  db: UnitOfWork,
  { signal, node, team, unheardBy = [], delivery, items }: SignalReport,
): Promise<Set<string>> {
  const known = delivery === undefined ? undefined : await subjectsDelivered(db.tx, node, delivery);
  const shared = {
    node,
    team: team ?? null,
    unheardBy: JSON.stringify(unheardBy),
    delivery: delivery ?? null,
    createdAt: db.now,
  };
  const signals = items.flatMap(({ value, payload }): Signal[] => {
    const subject = subjectOf({ signal, value });
    return known?.has(subject)
      ? []
      : [{ ...shared, id: db.nextId('signals'), subject, digest: shortDigest(payload), payload }];
  });
  await insertSignals(db.tx, signals);
  return new Set(signals.map(({ subject }) => subject));
}

export const signal: Command<'signal'> = {
  async apply(transaction, report) {
    const { db } = transaction;
    const subjects = await store(db, report);
    const waiting = new Map<number, string | null>();
    for (const some of chunksOf([...subjects], () => 1, MOST_AT_ONCE))
      for (const { id, signal: subject } of await markSignalled(db.tx, some)) waiting.set(id, subject);
    for (const entry of db.waits.all().filter((each) => subjects.has(each.signal ?? ''))) {
      entry.dueAt = 0;
      waiting.set(entry.id, entry.signal);
    }
    // One commit's work stays bounded. The others are due, and count as released.
    const ids = [...waiting.keys()].sort((a, b) => a - b);
    const [now, later] = [ids.slice(0, MOST_AT_ONCE), ids.slice(MOST_AT_ONCE)];
    await db.waits.load(now);
    const ended = await endWaits(
      transaction,
      now.flatMap((id) => db.waits.peek(id) ?? []).filter(({ dueAt }) => dueAt === 0),
    );
    if (later.length > 0) noteDue(db, 0);
    const released = Map.groupBy(
      [...ended.map((entry) => entry.signal), ...later.map((id) => waiting.get(id))],
      (subject) => subject,
    );
    return report.items.map(({ value }) => {
      const subject = subjectOf({ signal: report.signal, value });
      const count = released.get(subject)?.length ?? 0;
      released.delete(subject);
      return count;
    });
  },
};
