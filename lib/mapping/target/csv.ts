import { stringify } from 'csv-stringify/sync';
import { textOf } from '../../document/values/text';
import { isJsonObject } from '../../model/objects';
import { isLeftOut, valueAt, type Filled, type Shape } from './shape';

const FORMULA = /^(?:[\t\r]|\s*[-+=@＝＋－＠])/;
const SIGNED_NUMBER = /^[-+]\d[\d.,']*$/;

/** A spreadsheet would run a text that begins like a formula. An apostrophe keeps it text. */
const asText = (text: string): string => (FORMULA.test(text) && !SIGNED_NUMBER.test(text) ? `'${text}` : text);

function keptCell(row: unknown, column: string): string {
  const value = isJsonObject(row) && Object.hasOwn(row, column) ? row[column] : undefined;
  return textOf(value) ?? (value === undefined || value === null ? '' : JSON.stringify(value));
}

/** A header, and a row for each item of the list. A column from outside the list is the same in each row. */
export function writeCsv(root: Shape, filled: Filled, kept: unknown, delimiter: string): string {
  const { each } = root;
  const keptRows = kept === undefined ? [] : [kept].flat();
  const rows: { item?: Filled; base: unknown }[] = each
    ? (filled.lists?.get(each) ?? []).map((item) => ({ item, base: Array.isArray(kept) ? item.trail.at(-1) : kept }))
    : (kept === undefined ? [kept] : keptRows).map((base) => ({ base }));
  const own = ([...root.children, ...(each?.children ?? [])] as [string, Shape][])
    .filter(([, shape]) => shape !== each)
    .sort(([, a], [, b]) => (a.field ?? 0) - (b.field ?? 0));
  const keptColumns = keptRows.flatMap((row) => (isJsonObject(row) ? Object.keys(row) : []));
  const columns = [...new Set([...keptColumns, ...own.map(([name]) => name)])];
  const valueIn = (shape: Shape | undefined, from: Filled | undefined): string | undefined =>
    shape && from && (isLeftOut(shape, from) ? '' : (valueAt(shape, from) as string | undefined));
  const body = rows.map(({ item, base }) =>
    columns.map(
      (name) =>
        valueIn(each?.children.get(name), item) ?? valueIn(root.children.get(name), filled) ?? keptCell(base, name),
    ),
  );
  return stringify(
    [columns, ...body].map((row) => row.map(asText)),
    {
      delimiter,
      record_delimiter: 'windows',
      // Some spreadsheets split at every delimiter that they know.
      quoted_match: delimiter === ',' ? /[;\t\r\n]/ : /[;\t\r\n]|,(?!\d)/,
    },
  );
}
