import { problem, ProblemError } from '../model/problems/problem';
import { readDocument, type Document } from './document';
import type { Field, Subject } from './fields/field';
import { declarationsIn, detached, elementOf, type XmlElement } from './formats/xml-tree';

/** Every record repeats the namespace declarations around it, which could make a small message enormous. */
const MAX_REPEATED_TEXT = 64 * 1024 * 1024;
/** The memory that a declaration takes beside its text. */
const DECLARATION_OVERHEAD = 64;

function xmlRecords(elements: XmlElement[], field: Field): Document[] {
  let repeated = 0;
  for (const { parent } of elements) {
    for (const [name, uri] of Object.entries(declarationsIn(parent))) {
      repeated += name.length + uri.length + DECLARATION_OVERHEAD;
    }
    if (repeated > MAX_REPEATED_TEXT)
      throw new ProblemError(problem('data', 'records-too-large', { field: field.text }));
  }
  return elements.map((element) => ({ kind: 'xml', root: detached(element) }));
}

/** A string item that holds broken JSON or XML stays text, so that it does not fail the whole list. */
function recordOf(item: unknown): Document {
  try {
    return readDocument(item);
  } catch {
    return { kind: 'other', value: item };
  }
}

/** One document for each hit of an `each` field, in order. `checkCount` may refuse them before any is built. */
export function splitRecords(field: Field, subject: Subject, checkCount?: (count: number) => void): Document[] {
  const located = field.locate(subject);
  const { syntax } = field;
  if (syntax.form === 'search') {
    const elements = [...new Set(located.flatMap((hit) => elementOf(hit) ?? []))];
    checkCount?.(elements.length);
    return xmlRecords(elements, field);
  }
  // `rows` selects an array, whose items are the records. `rows[*]` selects the items, so a nested array is one record.
  const namesLists = syntax.form === 'header' || (syntax.steps.at(-1)?.kind ?? 'keys') === 'keys';
  const items = namesLists ? located.filter((hit) => hit !== null).flat() : located;
  checkCount?.(items.length);
  return items.map(recordOf);
}
