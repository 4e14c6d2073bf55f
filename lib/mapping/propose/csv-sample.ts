import { readTable } from '../../document/formats/csv';
import { MAP_CHOICES, type MapField } from '../../model/config/map-fields';
import { problem, ProblemError } from '../../model/problems/problem';
import { typeOfText } from './value-types';

/** A header alone will do. Throws if the text has fewer than two columns, as a sentence has. */
export function csvTarget(text: string): { delimiter: string; fields: MapField[] } {
  const { header, rows } = readTable(text);
  if (header.cells.length < 2) throw new ProblemError(problem('data', 'map-sample-unreadable'));
  const line = text.split(/[\r\n]+/).find((each) => header.cells.every((name) => each.includes(name))) ?? text;
  const count = (delimiter: string): number => line.split(delimiter === 'tab' ? '\t' : delimiter).length;
  const [delimiter = ','] = MAP_CHOICES.delimiter.toSorted((a, b) => count(b) - count(a));
  return { delimiter, fields: header.cells.map((to, at) => ({ to, ...typeOfText(rows[0]?.cells[at] ?? '') })) };
}
