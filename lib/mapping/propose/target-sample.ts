// The fields that a target has, from a sample of its records: JSON, a JSON Schema, XML, or CSV with a header.
import { readDocument } from '../../document/document';
import { pathTo } from '../../document/fields/path-syntax';
import { isDeclaration, XmlElement } from '../../document/formats/xml-tree';
import type { MapField, MapFormat } from '../../model/config/map-fields';
import { isJsonObject } from '../../model/objects';
import { problem, ProblemError } from '../../model/problems/problem';
import { csvTarget } from './csv-sample';
import { isSchema, schemaFields } from './schema-sample';
import { repeats } from '../source/repeats';
import { typeOfText, typeOfValue } from './value-types';

export interface TargetSample {
  format: MapFormat;
  delimiter?: string;
  fields: MapField[];
}

const MOST_FIELDS = 500;

function* jsonFields(value: unknown, to: string): Generator<MapField> {
  if (Array.isArray(value) && value.length > 0) for (const item of value) yield* jsonFields(item, `${to}[*]`);
  else if (isJsonObject(value) && Object.keys(value).length > 0)
    for (const [key, child] of Object.entries(value)) yield* jsonFields(child, pathTo(to, key));
  else if (to !== '$') yield { to, ...typeOfValue(value) };
}

function* xmlFields(element: XmlElement, parent: string): Generator<MapField> {
  const to = `${parent}/${element.name}${repeats(element) ? '[*]' : ''}`;
  if (!element.hasElements && (element.text || Object.keys(element.attributes).length === 0))
    yield { to, ...typeOfText(element.text) };
  for (const [name, value] of Object.entries(element.attributes)) {
    const isFixed = isDeclaration(name) || name.endsWith(':schemaLocation');
    yield { to: `${to}/@${name}`, ...(isFixed ? { value } : typeOfText(value)) };
  }
  for (const child of element.children) if (child instanceof XmlElement) yield* xmlFields(child, to);
}

function distinct(found: Iterable<MapField>): MapField[] {
  const fields = new Map<string | undefined, MapField>();
  for (const field of found) {
    if (!fields.has(field.to)) fields.set(field.to, field);
    if (fields.size > MOST_FIELDS)
      throw new ProblemError(problem('data', 'map-sample-too-large', { limit: MOST_FIELDS }));
  }
  if (fields.size === 0) throw new ProblemError(problem('data', 'map-sample-unreadable'));
  // One item of a list may have null or nothing where another has parts.
  const hasParts = ({ to }: MapField): boolean =>
    [...fields.keys()].some((other) => other?.startsWith(`${to}.`) || other?.startsWith(`${to}[`));
  return [...fields.values()].filter((field) => !hasParts(field));
}

/** Throws if the text is none of those. */
export function readTargetSample(text: string): TargetSample {
  const document = readDocument(text);
  if (document.kind === 'xml') return { format: 'xml', fields: distinct(xmlFields(document.root, '')) };
  if (document.kind === 'other') {
    const { delimiter, fields } = csvTarget(text);
    return { format: 'csv', delimiter, fields: distinct(fields) };
  }
  const { value } = document;
  return { format: 'json', fields: distinct(isSchema(value) ? schemaFields(value) : jsonFields(value, '$')) };
}
