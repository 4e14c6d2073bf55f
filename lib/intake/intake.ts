// What every dispatch and route does first: parse the message, split it into records, and check each.
import { isTextOrBytes, payloadOf, readDocument, type Document, type Reading } from '../document/document';
import { compileField, type Field, type Subject } from '../document/fields/field';
import type { Names } from '../document/formats/table/headings';
import { splitRecords } from '../document/records';
import { secretsOfRecord } from '../masking/collect';
import { isSecretField } from '../masking/fields';
import { Inheritance } from '../masking/inheritance';
import { teamName } from '../model/api/permissions';
import { isBlank, readFormat, type Format } from '../model/config/node-settings';
import { problem, ProblemError, unlessProblem, type Problem } from '../model/problems/problem';
import { problemTraits } from '../model/problems/traits';
import { PARSED, type Arrival } from '../model/protocol/arrivals';
import { MIB } from '../model/protocol/memory';
import type { StoredRecord } from '../model/records/record';
import type { SearchValues } from '../model/records/search-values';
import { isForeignTo } from '../model/records/teams';
import type { FieldGuide } from '../model/records/field-guide';
import { guideOf } from '../rules/schema/guide';
import { compileSchema, schemaObjectOf } from '../rules/schema/schema';
import { encode } from '../store/encoding';
import { deliveryAsSent, deliveryIn, deliveryOfUnread, isFileId, type Delivered } from './delivery-id';
import { subjectOf, type Incoming, type Item } from './incoming';
import { Budget, checkItemCount, checkRowCount } from './limits';
import { secretsOf, withMaskedCause } from './mask-cause';
import { asUnread, readingOf } from './reading';
import { SearchFields } from './search-fields';

/** A message, and what its `each` has found in it. */
export interface Division {
  whole: Item;
  documents: Document[];
}

/** A record that has been read and checked. Its `problem` makes it a case. */
export interface CheckedItem {
  item: Item;
  problem: Problem | undefined;
  /** The part of its arrival that is the same for a dispatch and a route. */
  arrival: Pick<Arrival, 'route' | 'record' | 'delivery' | 'position' | 'searchValues' | typeof PARSED>;
}

/** A message's records or, if it yields none, the one arrival that stands for the whole of it. */
export type Contents = { records: CheckedItem[]; whole?: undefined } | { whole: Arrival };

/** The rest of an arrival: what a dispatch or route decides about a record. */
export type Judgement = Omit<Arrival, keyof CheckedItem['arrival']>;

/** Turns messages into arrivals for one dispatch or route. */
export interface Planner {
  readonly intake: Intake;
  /** Whether its records have a business key. */
  readonly keyed: boolean;
  /** The business key that it would read from this record, if any, as it is written there. */
  keyIn(subject: Subject): string | undefined;
  /** At least one arrival. Throws only for a message past a limit; whatever else is wrong with it becomes a case. */
  plan(incoming: Incoming): Arrival[];
  /** The same for one record of a file. */
  planRecord(record: CheckedItem): Arrival;
}

/** A node's saved properties, of which `team`, `format`, `deliveryId`, `schema`, `each` and `searchFields` count here. */
export type IntakeSettings = Record<string, unknown>;

/** The length of a record, whose parsed payload may take many times as much memory. */
const LARGEST_KEPT_PARSED = 4 * MIB;

const NO_PAYLOAD = readDocument(undefined);

export const optionalField = (given: unknown): Field | undefined =>
  isBlank(given) ? undefined : compileField(given as string);

export const asCase = (cause: Problem): Judgement => ({ status: 'clarification', cause: { problem: cause } });

/** Returns the problem of an error that makes a case. Any other error is rethrown, so that the message is refused. */
export function problemOrThrow(error: unknown): Problem {
  if (error instanceof ProblemError && !problemTraits(error).pastLimit) return error.problem;
  throw error;
}

/** An object that has come as one still belongs to its message, and the flow may change it. */
function keepParsed({ item, arrival }: CheckedItem, received: unknown): void {
  const { payload, ...rest } = item.record;
  const { length = Infinity } = arrival.record ?? {};
  if (item.document.kind === 'json' && isTextOrBytes(received) && length <= LARGEST_KEPT_PARSED) {
    arrival[PARSED] = { payload, rest: encode(rest) };
  }
}

function documentsOf(each: Field, whole: Item, checkCount: (count: number) => void): Document[] {
  const subject = subjectOf(whole);
  const documents = splitRecords(each, subject, checkCount);
  if (documents.length > 0 || each.locate(subject).length > 0) return documents;
  throw new ProblemError(problem('data', 'no-records', { field: each.text }));
}

function markUniqueKeys(arrivals: Arrival[]): void {
  for (const [only, ...others] of Map.groupBy(arrivals, ({ key }) => key).values()) {
    if (only && others.length === 0) for (const each of [only, ...(only.children ?? [])]) each.hasUniqueKey = true;
  }
}

export class Intake {
  private readonly deliveryId: Field | undefined;
  private readonly checkSchema: ((value: unknown) => Problem | undefined) | undefined;
  private readonly schema: unknown;
  private knownGuide: FieldGuide | undefined;
  private readonly findsDeliveries: boolean;
  private readonly team: string | undefined;
  readonly format: Format;
  readonly reading: Reading;
  /** What the nodes behind this one call a record's fields. */
  namesBehind: Names = () => [];
  readonly each: Field | undefined;
  readonly searchFields: SearchFields;

  constructor(
    readonly route: string,
    properties: IntakeSettings,
    private readonly maxMessageBytes: number,
  ) {
    this.team = teamName(properties.team);
    this.format = readFormat(properties.format);
    this.reading = readingOf(properties, maxMessageBytes, () => this.namesBehind());
    this.deliveryId = optionalField(properties.deliveryId);
    this.findsDeliveries = !isSecretField(properties.deliveryId);
    this.searchFields = new SearchFields(properties.searchFields);
    this.each = optionalField(properties.each);
    this.schema = properties.schema;
    this.checkSchema = isBlank(properties.schema) ? undefined : compileSchema(properties.schema);
  }

  get guide(): FieldGuide | undefined {
    return (this.knownGuide ??= this.checkSchema && guideOf(schemaObjectOf(this.schema)));
  }

  plan(incoming: Incoming, judge: (record: CheckedItem) => Judgement): Arrival[] {
    const contents = this.read(incoming);
    if (contents.whole) return [withMaskedCause(contents.whole, incoming, this.team)];
    const arrivals = contents.records.map((each) => this.arrivalOf(each, judge(each)));
    if (this.each && (this.deliveryId || incoming.record.delivery)) markUniqueKeys(arrivals);
    return arrivals;
  }

  arrivalOf({ arrival, item }: CheckedItem, judgement: Judgement): Arrival {
    return withMaskedCause({ ...arrival, ...judgement }, item, this.team);
  }

  /** Makes no record yet. Gives nothing for a file that `plan` does not split. */
  divideFile(incoming: Incoming & { budget: Budget }): Division | undefined {
    if (!this.each || incoming.skipReason) return undefined;
    try {
      const whole = this.parse(incoming, incoming.budget);
      return { whole, documents: documentsOf(this.each, whole, checkRowCount) };
    } catch (error) {
      return void problemOrThrow(error);
    }
  }

  recordAt({ whole, documents }: Division, index: number, inheritance: Inheritance): CheckedItem {
    return this.check(this.itemOf(whole, documents[index] ?? NO_PAYLOAD, index, inheritance), whole);
  }

  read(incoming: Incoming): Contents {
    const budget = incoming.budget ?? new Budget(this.maxMessageBytes);
    let whole: Item;
    let items: Item[];
    try {
      whole = this.parse(incoming, budget);
      items = incoming.skipReason ? [] : this.split(whole);
    } catch (error) {
      // It is stored without a delivery id, so the sender can send a corrected message under the same id.
      const record = budget.encode(asUnread(incoming.record, this.format, this.reading));
      const judgement = asCase(problemOrThrow(error));
      return { whole: { ...this.wholeMessage({ document: NO_PAYLOAD, ...incoming, budget }, record), ...judgement } };
    }
    const records = items.map((item) => this.check(item, whole));
    if (records[0] && items[0] === whole && incoming.keepsParsed) keepParsed(records[0], incoming.record.payload);
    if (records[0]) return { records };
    const reason = incoming.skipReason;
    return {
      whole: { ...this.wholeMessage(whole, budget.encode(whole.record)), status: 'skipped', ...(reason && { reason }) },
    };
  }

  /** Even an unreadable message is found by what its headers and properties say. */
  private wholeMessage(whole: Item, record: string): Omit<Arrival, 'status'> {
    const delivery = unlessProblem(() => this.deliveryOf(whole, whole))?.delivery;
    const searchValues = this.searchValuesOf(whole, delivery);
    const ofFile = deliveryOfUnread(this.route, whole.record);
    return { route: this.route, record, wholeMessage: true, ...ofFile, ...(searchValues && { searchValues }) };
  }

  private searchValuesOf(item: Item, delivery: string | undefined): SearchValues | undefined {
    const isRead = this.searchFields.isSet && !isForeignTo(item.record.teams, this.team);
    const fields = isRead ? this.searchFields.read(subjectOf(item), secretsOf(item)) : [];
    const { file } = item;
    const isOwnId = delivery !== undefined && this.findsDeliveries && !isFileId(delivery, item.record);
    const others = isOwnId ? [delivery] : [];
    if (file) return { fields, others, file };
    return fields.length + others.length > 0 ? { fields, others } : undefined;
  }

  private parse(incoming: Incoming, budget: Budget): Item {
    if (incoming.document && !this.readsDifferently(incoming as Item)) return incoming as Item;
    const { contentType, readAs, unread: _unread, ...rest } = incoming.record;
    const record: StoredRecord = rest;
    budget.checkPayload(record.payload);
    if (incoming.isMeasured) budget.noteMeasured();
    if (incoming.readProblem) throw new ProblemError(incoming.readProblem);
    // A record that this node has split off is past its format, and so is a string that was read from JSON.
    const format = record.splitBy === this.route && this.format !== 'text' ? 'auto' : this.format;
    const document =
      incoming.read ?? readDocument(record.payload, contentType, readAs === format ? 'text' : format, this.reading);
    record.payload = payloadOf(document);
    if ((format === 'text' || format === 'json') && typeof record.payload === 'string') record.readAs = format;
    return {
      ...incoming,
      keepsParsed: false,
      read: undefined,
      record,
      document,
      budget,
      ...(incoming.document && { storedByParent: false }),
    };
  }

  /** A route reads text from its dispatch in its own format, just as it would with other nodes in between. */
  private readsDifferently({ record, document }: Item): boolean {
    if (!isTextOrBytes(record.payload)) return false;
    return this.format === 'auto' ? record.readAs !== undefined : this.format !== document.kind;
  }

  private split(whole: Item): Item[] {
    const { each, route } = this;
    if (!each || whole.record.splitBy === route) return [whole];
    const documents = documentsOf(each, whole, checkItemCount);
    const inheritance = new Inheritance(whole.record.secrets ?? [], secretsOfRecord(whole.record));
    return documents.map((document, index) => this.itemOf(whole, document, index, inheritance));
  }

  private itemOf(whole: Item, document: Document, index: number, inheritance: Inheritance): Item {
    const position = `${whole.record.position ?? ''}#${index}`;
    const record = inheritance.passTo({ ...whole.record, payload: payloadOf(document), splitBy: this.route, position });
    const event = document.kind === 'xml' ? document.root : document.value;
    const id = whole.events?.route === this.route && whole.events.idOf(event);
    if (id) record.delivery = { route: this.route, id, vouched: true, isOwn: true };
    return { ...whole, record, document, storedByParent: false };
  }

  private check(item: Item, whole: Item): CheckedItem {
    const { document } = item;
    const source = document.kind === 'json' && document.value === item.record.payload ? document.source : undefined;
    const record = item.storedByParent ? undefined : item.budget.encode(item.record, source);
    let delivery: Pick<Arrival, 'delivery' | 'position'> | undefined;
    const garbled = item.mayBeGarbled && record?.includes('\ufffd');
    let cause = garbled ? problem('data', 'garbled-text') : item.damage;
    try {
      delivery = item.pendingOutput === undefined ? this.deliveryOf(item, whole) : undefined;
    } catch (error) {
      cause = problemOrThrow(error);
    }
    cause ??= this.checkSchema?.(item.record.payload);
    const searchValues = this.searchValuesOf(item, delivery?.delivery);
    // A garbled record does not use up its delivery id either.
    return {
      item,
      problem: cause,
      arrival: { route: this.route, record, ...(!garbled && delivery), ...(searchValues && { searchValues }) },
    };
  }

  private deliveryOf(item: Item, whole: Item): Delivered | undefined {
    const { deliveryId: field, route } = this;
    const given =
      field && deliveryIn(field, item.record, subjectOf(item), item === whole ? undefined : subjectOf(whole));
    return given?.delivery === undefined ? deliveryAsSent(route, item.record, field !== undefined) : given;
  }
}
