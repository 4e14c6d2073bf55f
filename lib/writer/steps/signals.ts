// Stores the signals of one message, and lets go on what waits for them.
import { shortDigest } from '../../document/content-digest';
import { chunksOf } from '../../model/protocol/chunks';
import { subjectOf, type Signal, type SignalReport } from '../../model/work/signals';
import type { Ledger } from '../../store/ledger/ledger';
import { insertSignals, subjectsDelivered } from '../../store/statements/signals';
import { markSignalled } from '../../store/statements/waits';
import type { Command } from '../transaction';
import { endWaits, MOST_AT_ONCE, noteDue } from './waits';

/** Returns the subjects of those that are no repeated delivery. */
async function store(
  ledger: Ledger,
  { signal, node, team, unheardBy = [], delivery, items }: SignalReport,
): Promise<Set<string>> {
  const known = delivery === undefined ? undefined : await subjectsDelivered(ledger.tx, node, delivery);
  const shared = {
    node,
    team: team ?? null,
    unheardBy: JSON.stringify(unheardBy),
    delivery: delivery ?? null,
    createdAt: ledger.now,
  };
  const signals = items.flatMap(({ value, payload }): Signal[] => {
    const subject = subjectOf({ signal, value });
    return known?.has(subject)
      ? []
      : [{ ...shared, id: ledger.nextId('signals'), subject, digest: shortDigest(payload), payload }];
  });
  await insertSignals(ledger.tx, signals);
  return new Set(signals.map(({ subject }) => subject));
}

export const signal: Command<'signal'> = {
  async apply(transaction, report) {
    const { ledger } = transaction;
    const subjects = await store(ledger, report);
    const waiting = new Map<number, string | null>();
    for (const some of chunksOf([...subjects], () => 1, MOST_AT_ONCE))
      for (const { id, signal: subject } of await markSignalled(ledger.tx, some)) waiting.set(id, subject);
    for (const entry of ledger.waits.all().filter((each) => subjects.has(each.signal ?? ''))) {
      entry.dueAt = 0;
      waiting.set(entry.id, entry.signal);
    }
    // One commit's work stays bounded. The others are due, and count as released.
    const ids = [...waiting.keys()].sort((a, b) => a - b);
    const [now, later] = [ids.slice(0, MOST_AT_ONCE), ids.slice(MOST_AT_ONCE)];
    await ledger.waits.load(now);
    const ended = await endWaits(
      transaction,
      now.flatMap((id) => ledger.waits.peek(id) ?? []).filter(({ dueAt }) => dueAt === 0),
    );
    if (later.length > 0) noteDue(ledger, 0);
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
