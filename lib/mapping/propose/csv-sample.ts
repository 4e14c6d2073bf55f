import { readDocument } from '../../document/document';
import { MAP_CHOICES, type MapField } from '../../model/config/map-fields';
import { isJsonObject } from '../../model/objects';
import { problem, ProblemError } from '../../model/problems/problem';
import { typeOfText } from './value-types';

const charOf = (delimiter: string): string => (delimiter === 'tab' ? '\t' : delimiter);

/** A header alone will do. Throws if the text has fewer than two columns, as any sentence has. */
export function csvTarget(given: string): { delimiter: string; fields: MapField[] } {
  const text = given.trim();
  const [header = '', second] = text.split(/[\r\n]+/, 2);
  const rows = readDocument(second === undefined ? `${header}\n${header}` : text, undefined, 'csv');
  const [row] = rows.kind === 'json' && Array.isArray(rows.value) ? (rows.value as unknown[]) : [];
  const columns = isJsonObject(row) ? Object.entries(row) : [];
  if (columns.length < 2) throw new ProblemError(problem('data', 'map-sample-unreadable'));
  const lines = text.split(/[\r\n]+/);
  const names = lines.find((line) => columns.every(([name]) => line.includes(name))) ?? header;
  const count = (delimiter: string): number => names.split(charOf(delimiter)).length;
  const [delimiter = ','] = MAP_CHOICES.delimiter.toSorted((a, b) => count(b) - count(a));
  return { delimiter, fields: columns.map(([to, value]) => ({ to, ...typeOfText(String(value)) })) };
}
