// Which signal ends a wait. A record uses each once, oldest first, and leaves none of them to its key's later records.
import { hash } from 'node:crypto';
import { copyOfDetail, detailOf, type Operation } from '../../model/work/operations';
import { subjectOf, UNANSWERED, type UsedSignals } from '../../model/work/signals';
import type { Checkpoint, Wait } from '../../model/work/steps';
import { signalHead, signalsAfter, type SignalHead } from '../../store/statements/signals';
import type { UnitOfWork } from '../../store/unit-of-work/unit-of-work';
import { loadPredecessors, predecessorsOf } from '../deploy/succession';
import { changeDetail } from '../operations/detail';

const READ_AT_ONCE = 100;

type SignalWait = Extract<Wait, { kind: 'signal' }>;

const ownerOf = (subject: string, route: string, key: string | null): string =>
  key === null ? '' : hash('sha256', JSON.stringify([subject, route, key]), 'base64url').slice(0, 22);

/** Finds signals for the waits of one commit. It keeps what it has read, so make a new one after storing a signal. */
export class SignalFinder {
  private readonly pages = new Map<string, SignalHead[]>();
  private readonly loaded = new Set<string>(['']);

  constructor(private readonly db: UnitOfWork) {}

  async prepare(operations: Operation[]): Promise<void> {
    const { db, loaded } = this;
    await loadPredecessors(db, [...new Set(operations.map(({ route }) => route))]);
    const owners = operations.flatMap((operation) => {
      const wait = detailOf(operation).checkpoint?.wait;
      return wait?.kind === 'signal' ? this.ownersOf(operation, wait).filter((owner) => !loaded.has(owner)) : [];
    });
    for (const owner of owners) loaded.add(owner);
    if (owners.length > 0) await db.signalUses.loadBy('owner', owners);
  }

  /** Notes in its checkpoint the signal with which the operation goes on. Returns false if none counts. */
  async take(operation: Operation): Promise<boolean> {
    const { db } = this;
    const { checkpoint, signals = {} } = copyOfDetail(operation);
    const wait = checkpoint?.wait;
    if (!checkpoint || wait?.kind !== 'signal') return false;
    const subject = subjectOf(wait);
    const used: UsedSignals = signals[subject] ?? {
      use: `${operation.id} ${Object.keys(signals).length}`,
      signals: [],
      taken: 0,
    };
    const earlier = used.signals[used.taken];
    const again = earlier && (await signalHead(db.reading, earlier.id));
    const signal = again ?? (await this.next(operation, checkpoint, wait, used));
    if (!signal) return false;
    const { id, digest, size, team } = signal;
    used.signals[used.taken++] = { id, digest };
    await db.signalUses.load(signals[subject] ? [used.use] : []);
    db.signalUses.put({
      id: used.use,
      subject,
      owner: ownerOf(subject, operation.route, operation.key),
      upTo: null,
      last: id,
    });
    changeDetail(operation, (detail) => {
      detail.signals = { ...signals, [subject]: used };
      detail.checkpoint = { ...checkpoint, signal: { id, size, ...(team !== null && { team }) } };
    });
    return true;
  }

  /** A flow that is imported again has a new route, and the same keys. */
  private ownersOf({ route, key }: Operation, wait: SignalWait): string[] {
    const routes = [route, ...predecessorsOf(this.db, route).map(({ id }) => id)];
    return key === null ? [] : routes.map((id) => ownerOf(subjectOf(wait), id, key));
  }

  private async next(
    operation: Operation,
    { id: step, since = 0 }: Checkpoint,
    wait: SignalWait,
    used: UsedSignals,
  ): Promise<SignalHead | undefined> {
    const owners = wait.reuse ? [] : this.ownersOf(operation, wait);
    const others =
      owners.length > 0
        ? this.db.signalUses.all().filter(({ id, owner }) => id !== used.use && owners.includes(owner))
        : [];
    const { team } = this.db.routes.get(operation.route);
    const mayBeForOthers = others.some(({ upTo, subject }) => upTo === null || subject === UNANSWERED);
    const counts = (signal: SignalHead): boolean => {
      const isOld = signal.createdAt <= since;
      if (isOld && (mayBeForOthers || used.signals.some(({ digest }) => digest === signal.digest))) return false;
      if (team !== undefined && signal.team !== null && signal.team !== team) return false;
      return !wait.unheard?.includes(signal.node ?? '') && !(JSON.parse(signal.unheardBy) as string[]).includes(step);
    };
    let after = Math.max(
      used.after ?? 0,
      ...used.signals.slice(0, used.taken).map(({ id }) => id),
      ...others.map(({ upTo, last }) => upTo ?? last),
    );
    for (;;) {
      const page = await this.page(subjectOf(wait), after);
      const found = page.find(counts);
      if (found || page.length < READ_AT_ONCE) return found;
      after = page.at(-1)?.id ?? after;
    }
  }

  private async page(subject: string, after: number): Promise<SignalHead[]> {
    const name = `${after} ${subject}`;
    const page = this.pages.get(name) ?? (await signalsAfter(this.db.reading, subject, after, READ_AT_ONCE));
    this.pages.set(name, page);
    return page;
  }
}

/** Call it when a record has ended for good. The signals that have come so far were meant for it. */
export async function endSignalUses(db: UnitOfWork, operation: Operation): Promise<void> {
  const { signalUses, totals } = db;
  for (const [subject, { use }] of Object.entries(detailOf(operation).signals ?? {})) {
    const owner = ownerOf(subject, operation.route, operation.key);
    const own = await signalUses.find(use);
    if (owner !== '') await signalUses.loadBy('owner', [owner]);
    const ended = owner === '' ? [] : signalUses.all().filter((each) => each.owner === owner && each.upTo !== null);
    for (const each of [...ended, ...(own ? [own] : [])]) signalUses.remove(each);
    if (own && owner !== '') signalUses.put({ id: use, subject, owner, upTo: totals.ids.signals ?? 0, last: own.last });
  }
}

/** Call it when a wait is ended without its signal. If that still comes, it is not meant for the key's next record. */
export async function leaveUnanswered({ signalUses, totals }: UnitOfWork, operation: Operation): Promise<void> {
  const wait = detailOf(operation).checkpoint?.wait;
  if (wait?.kind !== 'signal' || operation.key === null) return;
  const owner = ownerOf(subjectOf(wait), operation.route, operation.key);
  await signalUses.load([owner]);
  signalUses.put({ id: owner, subject: UNANSWERED, owner, upTo: totals.ids.signals ?? 0, last: operation.id });
}

/** Retention may have removed the signal of a record that had ended, and that a late failure has made a case. */
export async function hasLostSignal({ reading }: UnitOfWork, operation: Operation): Promise<boolean> {
  const signal = detailOf(operation).checkpoint?.signal;
  return signal !== undefined && !(await signalHead(reading, signal.id));
}
