// Turns arrivals into operations.
import { randomUUID } from 'node:crypto';
import { problem, ProblemError, type Problem } from '../model/problem';
import type { Rule } from '../model/rules';
import type { Operation } from '../model/work';
import { within } from '../store/tables';
import { openCase, type Trouble } from './cases';
import { finish, joinLine, lineId } from './key-queues';
import { count, enqueue } from './status';
import type { Command, Transaction } from './transaction';

/** A record that a dispatch or route has judged, ready to be stored. */
export interface Arrival {
  route: string;
  /** `queued` is to be attempted. `completed` is a dispatch whose work ends with storing its children. */
  status: 'queued' | 'completed' | 'skipped' | 'clarification';
  /** The encoded record. A child that has none shares its parent's. */
  record?: string;
  key?: string;
  delivery?: string;
  /** Names the step of an attempt that brought it, so that a repeated attempt makes no second operation. */
  step?: string;
  /** A digest of the payload, for a record from a run. */
  version?: string;
  rule?: Pick<Rule, 'id' | 'name' | 'to'>;
  trouble?: Trouble;
  /** It stands for a message that yielded no record: an unreadable one, or an empty list. */
  uncut?: true;
  children?: Arrival[];
}

export interface Receipt {
  operation: number;
  status: 'accepted' | 'skipped' | 'duplicate' | 'clarification';
  problem?: Problem;
}

/** What the arrivals of one message or page have in common. */
export interface Source {
  parent?: number | null;
  run?: number | null;
  manual?: boolean;
  awaited?: boolean;
  /** Skip a record that equals its key's newest version. */
  skipUnchanged?: boolean;
  /** The operation that the arrival stands in for, the case that waits on it, and the key that it must go on using. */
  reprocesses?: { operation: Operation; caseId: number | null; idempotencyKey?: string };
}

/** Names arrivals by their place in an attempt. `seen` counts those of the attempt that have the same place and key. */
export function nameSteps(arrivals: Arrival[], place: string, seen: Map<string, number>): void {
  for (const arrival of arrivals) {
    const name = `${place} ${arrival.key ?? ''}`;
    const earlier = seen.get(within(arrival.route, name)) ?? 0;
    seen.set(within(arrival.route, name), earlier + 1);
    arrival.step = `${earlier} ${name}`;
  }
}

const deliveryIds = ({ route, step, delivery }: Arrival): [string | null, string | null] => [
  step === undefined ? null : within(route, `step ${step}`),
  delivery === undefined ? null : within(route, `id ${delivery}`),
];

function* withChildren(arrivals: Iterable<Arrival>): Generator<Arrival> {
  for (const arrival of arrivals) {
    yield arrival;
    if (arrival.children) yield* withChildren(arrival.children);
  }
}

export async function loadFor({ ledger }: Transaction, arrivals: Arrival[]): Promise<void> {
  const all = [...withChildren(arrivals)];
  await ledger.routes.load(all.map(({ route }) => route));
  await ledger.deliveries.load(all.flatMap(deliveryIds));
  const lines = await ledger.lines.load(all.map(lineId));
  await ledger.loadOperations(lines.map(({ tail }) => tail));
}

function create({ ledger, snapshot }: Transaction, arrival: Arrival, source: Source, origin: number | null): Operation {
  const id = ledger.nextId('operations');
  const parent = source.parent ?? null;
  const { record, rule } = arrival;
  const body = record === undefined ? ledger.operations.get(parent ?? 0).body : ledger.bodies.put({ id, record }).id;
  const operation = ledger.operations.put({
    id,
    route: arrival.route,
    status: 'queued',
    reason: null,
    key: arrival.key ?? null,
    run: source.run ?? null,
    parent,
    origin,
    rule: rule?.id ?? null,
    ruleName: rule?.name ?? null,
    output: rule?.to ?? null,
    body,
    caseId: source.reprocesses?.caseId ?? null,
    idempotencyKey: source.reprocesses?.idempotencyKey ?? randomUUID(),
    attempts: 0,
    failures: 0,
    crashes: 0,
    manual: source.manual ? 1 : 0,
    awaited: source.awaited ? 1 : 0,
    inLine: 0,
    nextInLine: null,
    lane: null,
    dueAt: null,
    snapshot,
    createdAt: ledger.arrivalTime(),
    updatedAt: ledger.now,
  });
  count(ledger, operation, 1);
  const item = ledger.cases.peek(operation.caseId);
  if (item) item.reprocessedAs = id;
  return operation;
}

/** Stores one arrival with its children. `loadFor` must have seen it. */
export async function store(transaction: Transaction, arrival: Arrival, source: Source): Promise<Receipt> {
  const { ledger } = transaction;
  const [step, delivery] = deliveryIds(arrival);
  const repeated = step && (await ledger.deliveries.find(step));
  if (repeated) return { operation: repeated.operation, status: 'duplicate' };

  const old = source.reprocesses?.operation;
  const seen = ledger.deliveries.peek(delivery)?.operation;
  const original = seen === old?.id ? undefined : seen;
  const operation = create(transaction, arrival, source, old?.id ?? original ?? null);
  if (step) ledger.deliveries.put({ id: step, operation: operation.id });
  if (original !== undefined) {
    await finish(transaction, operation, 'skipped', 'duplicate');
    return { operation: original, status: 'duplicate' };
  }
  if (delivery) ledger.deliveries.put({ id: delivery, operation: operation.id });

  const line = lineId(arrival);
  const unchanged = source.skipUnchanged && arrival.version && ledger.lines.peek(line)?.version === arrival.version;
  if (unchanged || arrival.status === 'skipped') {
    await finish(transaction, operation, 'skipped', unchanged ? 'unchanged' : 'condition');
    return { operation: operation.id, status: 'skipped' };
  }

  if (arrival.trouble) openCase(transaction, operation, arrival.trouble);
  const { kind, policy } = ledger.routes.get(arrival.route);
  if (arrival.status === 'completed') await finish(transaction, operation, 'completed');
  else if (line !== null && kind === 'route' && (policy.order !== 'none' || operation.run !== null)) {
    const standsInFor = old?.inLine && lineId(old) === line ? old : undefined;
    await joinLine(transaction, operation, line, arrival.version ?? null, standsInFor);
  } else if (arrival.status === 'queued') enqueue(ledger, operation);

  let trouble = arrival.trouble?.problem;
  const { children = [] } = arrival;
  // A dispatch that still has to hand the message over will send it to these children again.
  if (arrival.status === 'queued') nameSteps(children, operation.idempotencyKey, new Map());
  for (const child of children) {
    const { manual, awaited } = source;
    const receipt = await store(transaction, child, { parent: operation.id, manual, awaited });
    trouble ??= receipt.problem;
  }
  return trouble
    ? { operation: operation.id, status: 'clarification', problem: trouble }
    : { operation: operation.id, status: 'accepted' };
}

export function checkRoom({ ledger, maxWaiting }: Transaction, arrivals: Arrival[]): void {
  let needed = 0;
  for (const { status } of withChildren(arrivals)) if (status === 'queued') needed += 1;
  if (needed > 0 && ledger.totals.waiting + needed > maxWaiting) {
    throw new ProblemError(problem('system', 'store-full', { limit: maxWaiting }));
  }
}

export interface Intake extends Pick<Source, 'parent' | 'manual' | 'awaited'> {
  arrivals: Arrival[];
}

/** Stores the arrivals of one message, all or none. */
export const accept: Command<Intake, Receipt[]> = {
  prepare: (transaction, intakes) =>
    loadFor(
      transaction,
      intakes.flatMap(({ arrivals }) => arrivals),
    ),

  async apply(transaction, intake) {
    // Work that is handed on was admitted already. Refusing it would keep a full store from ever draining.
    if (!intake.parent) checkRoom(transaction, intake.arrivals);
    const receipts: Receipt[] = [];
    for (const arrival of intake.arrivals) receipts.push(await store(transaction, arrival, intake));
    return receipts;
  },
};
