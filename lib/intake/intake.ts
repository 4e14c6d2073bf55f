// What every dispatch and route does first: read the message, cut it into records, and check each.
import { payloadOf, readDocument, type Document } from '../document/document';
import { compileField, type Field, type Subject } from '../document/field';
import { readIdentifier } from '../document/identifier';
import { splitRecords } from '../document/records';
import { problem, ProblemError, type Problem } from '../model/problem';
import type { StoredRecord } from '../model/work';
import { compileSchema } from '../rules/schema';
import { storable } from '../store/tables';
import type { Arrival } from '../writer/accept';
import { Budget, checkItemCount, isPastLimit } from './limits';

export interface Incoming {
  record: StoredRecord;
  /** The message and its headers as they arrived. A stored record has only what was kept of them. */
  live?: Omit<Subject, 'document'>;
  /** The payload, where it has been read already. */
  document?: Document;
  /** Why its bytes cannot be read, where that is known already. */
  flaw?: Problem;
  /** Someone else has decoded it, so a replacement character in it stands for a letter that was lost. */
  mayBeGarbled?: boolean;
  /** The parent operation stores this very record. */
  storedByParent?: boolean;
  /** Shared by all that one message makes. */
  budget?: Budget;
  /** The one output of a dispatch that still lacks the message. */
  pendingOutput?: string;
}

/** One record, read. */
export interface Item extends Incoming {
  document: Document;
  budget: Budget;
}

export type Judgement = Omit<Arrival, 'route' | 'record' | 'delivery'>;

/** A node's saved properties, of which `deliveryId`, `schema` and `each` count here. */
export type IntakeProperties = Record<string, unknown>;

export const isBlank = (given: unknown): boolean =>
  given === undefined || given === null || (typeof given === 'string' && given.trim() === '');

export const optionalField = (given: unknown): Field | undefined =>
  isBlank(given) ? undefined : compileField(given as string);

export const asCase = (cause: Problem): Judgement => ({ status: 'clarification', trouble: { problem: cause } });

export function subjectOf({ record, live, document }: Incoming & { document: Document }): Subject {
  if (live) return { document, headers: live.headers, msg: live.msg };
  const { headers, properties, request, payload } = record;
  return { document, headers, msg: { ...properties, payload, req: { ...request, headers } } };
}

export function identifier(field: Field, subject: Subject): string | undefined {
  const found = readIdentifier(field, subject);
  return found === undefined ? undefined : storable(found);
}

/** The problem of an error that makes a case. Any other error is passed on, and refuses the message. */
export function caseCause(error: unknown): Problem {
  if (error instanceof ProblemError && !isPastLimit(error.problem)) return error.problem;
  throw error;
}

export class Intake {
  private readonly deliveryId: Field | undefined;
  private readonly misfit: ((value: unknown) => Problem | undefined) | undefined;
  readonly each: Field | undefined;

  constructor(
    private readonly route: string,
    properties: IntakeProperties,
    private readonly maxMessageBytes: number,
  ) {
    this.deliveryId = optionalField(properties.deliveryId);
    this.each = optionalField(properties.each);
    this.misfit = isBlank(properties.schema) ? undefined : compileSchema(properties.schema);
  }

  /** One arrival for each record of the message, and always at least one. */
  arrivals(incoming: Incoming, judge: (item: Item, flaw?: Problem) => Judgement): Arrival[] {
    const budget = incoming.budget ?? new Budget(this.maxMessageBytes);
    let whole: Item;
    let items: Item[];
    try {
      whole = this.read(incoming, budget);
      items = this.split(whole);
    } catch (error) {
      // It has no delivery id yet, so the sender can send it again, mended, under the same one.
      return [{ route: this.route, record: budget.encode(incoming.record), uncut: true, ...asCase(caseCause(error)) }];
    }
    if (items.length === 0)
      return [{ route: this.route, record: budget.encode(whole.record), uncut: true, status: 'skipped' }];
    return items.map((item) => this.arrival(item, whole, judge));
  }

  private read(incoming: Incoming, budget: Budget): Item {
    if (incoming.document) return incoming as Item;
    const { contentType, ...record } = incoming.record;
    budget.checkPayload(record.payload);
    if (incoming.flaw) throw new ProblemError(incoming.flaw);
    const document = readDocument(record.payload, contentType);
    record.payload = payloadOf(document);
    return { ...incoming, record, document, budget };
  }

  private split(whole: Item): Item[] {
    const { each, route } = this;
    if (!each || whole.record.splitBy === route) return [whole];
    const subject = subjectOf(whole);
    const documents = splitRecords(each, subject, checkItemCount);
    if (documents.length === 0 && each.locate(subject).length === 0) {
      throw new ProblemError(problem('data', 'no-records', { field: each.text }));
    }
    return documents.map((document, index) => {
      const position = `${whole.record.position ?? ''}#${index}`;
      const record = { ...whole.record, payload: payloadOf(document), splitBy: route, position };
      return { ...whole, record, document, storedByParent: false };
    });
  }

  private arrival(item: Item, whole: Item, judge: (item: Item, flaw?: Problem) => Judgement): Arrival {
    const record = item.storedByParent ? undefined : item.budget.encode(item.record);
    let delivery: string | undefined;
    const garbled = item.mayBeGarbled && record?.includes('\ufffd');
    let flaw = garbled ? problem('data', 'garbled-text') : undefined;
    try {
      delivery = item.pendingOutput === undefined ? this.deliveryOf(item, whole) : undefined;
    } catch (error) {
      flaw = caseCause(error);
    }
    flaw ??= this.misfit?.(item.record.payload);
    const judgement = judge(item, flaw);
    // A garbled record does not use up its delivery id either.
    return { route: this.route, record, delivery: garbled ? undefined : delivery, ...judgement };
  }

  /** An id that belongs to the whole request is shared by its records, so their position tells them apart. */
  private deliveryOf(item: Item, whole: Item): string | undefined {
    const field = this.deliveryId;
    if (!field) return undefined;
    const inPayload = field.syntax.form !== 'header' && field.syntax.form !== 'msg';
    const own = inPayload ? identifier(field, subjectOf(item)) : undefined;
    if (own !== undefined || (inPayload && item === whole)) return own;
    const shared = identifier(field, subjectOf(whole));
    return shared === undefined ? undefined : shared + (item.record.position ?? '');
  }
}
