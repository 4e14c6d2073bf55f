// From what a source hands over to the records in it.
import { payloadOf, readDocument, type Document } from '../document/document';
import { XmlElement } from '../document/formats/xml-tree';
import { MAX_DEPTH } from '../document/limits';
import { splitRecords } from '../document/records';
import { isRounded } from '../document/values/decimal';
import type { Intake } from '../intake/intake';
import { subjectOf, type Incoming } from '../intake/incoming';
import { isObject, isPlainObject } from '../model/objects';
import { problem, ProblemError, type Problem } from '../model/problems/problem';
import { errorIn } from './source-error';

/** From here on JavaScript writes a number with an exponent, as nobody writes an id. */
const LARGEST_ID = 1e21;

function isNothing(payload: unknown): boolean {
  const text = Buffer.isBuffer(payload) && payload.length < 16 ? payload.toString() : payload;
  return text === undefined || text === null || (typeof text === 'string' && text.trim() === '');
}

const isRecordLike = ({ hasElements, attributes }: XmlElement): boolean =>
  hasElements || Object.keys(attributes).length > 0;

function xmlHoldsList({ children }: XmlElement): boolean {
  const elements = children.filter((child) => child instanceof XmlElement);
  const names = elements.filter(isRecordLike).map(({ name }) => name);
  return new Set(names).size < names.length || elements.some(xmlHoldsList);
}

function jsonHoldsList(value: unknown, depth = 0): boolean {
  if (!isObject(value) || depth > MAX_DEPTH) return false;
  if (Array.isArray(value)) return value.some(isObject);
  return Object.values(value).some((each) => jsonHoldsList(each, depth + 1));
}

/** An answer that has records elsewhere must not pass for an empty page. */
function isEmptyAnswer(document: Document, hasEach: boolean): boolean {
  if (document.kind === 'xml') {
    const { root } = document;
    if (/^(?:html|errors?|fault)$/i.test(root.local)) return false;
    return hasEach ? !xmlHoldsList(root) : !root.hasElements && root.text === '';
  }
  const { value } = document;
  if (document.kind === 'other' || !isObject(value)) return value === null;
  return hasEach ? !jsonHoldsList(value) : Object.keys(value).length === 0;
}

/** With `alone`, a payload that is no list is one record. `onError` is told of an error that stands beside the list. */
export function recordsOfPage(
  { each, format, reading }: Intake,
  incoming: Incoming,
  alone: boolean,
  onError: (error: Problem) => void,
): unknown[] {
  const { record } = incoming;
  if (isNothing(record.payload)) return [];
  const document = incoming.read ?? readDocument(record.payload, record.contentType, format, reading);
  const payload = payloadOf(document);
  if (Array.isArray(payload)) return payload;
  const error = alone && !each ? undefined : errorIn(payload);
  if (error) onError(error);
  const subject = subjectOf({ ...incoming, document });
  if (each?.locate(subject).length) return splitRecords(each, subject).map(payloadOf);
  if (alone && !isEmptyAnswer(document, false)) return [payload];
  if (error || isEmptyAnswer(document, each !== undefined)) return [];
  throw new ProblemError(
    each ? problem('flow', 'no-records', { field: each.text }) : problem('flow', 'page-not-a-list'),
  );
}

/** What another node has lost of a record before it came here. */
export function damageIn(value: unknown, depth = 0): Problem | undefined {
  if (typeof value === 'string') return value.includes('\ufffd') ? problem('data', 'source-garbled') : undefined;
  if (isRounded(value) && Math.abs(value) < LARGEST_ID)
    return problem('data', 'source-rounded', { value: String(value) });
  if (!isObject(value) || depth > MAX_DEPTH || !(Array.isArray(value) || isPlainObject(value))) return undefined;
  for (const name in value) {
    const damage = damageIn(name, depth) ?? damageIn(value[name], depth + 1);
    if (damage) return damage;
  }
  return undefined;
}
