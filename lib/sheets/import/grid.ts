// A sheet's cells, with the row numbers and columns that a spreadsheet shows.
import { placeTable, readTable } from '../../document/formats/csv';
import type { Row } from '../../document/formats/csv-rows';
import { checkSize, type Column } from '../problems';

export interface GridRow {
  row: number;
  cells: string[];
}

export interface Grid {
  headerRow: number;
  columns: Column[];
  rows: GridRow[];
}

export function readGrid(text: string): Grid {
  const table = readTable(text);
  const { header, rows } = table;
  checkSize(rows.length, header.cells.length);
  const placement = placeTable(text, table);
  const numberOf = ({ line }: Row): number => placement.rows.get(line) ?? line;
  return {
    headerRow: numberOf(header),
    columns: header.cells.map((heading, index) => ({ index, position: placement.columns[index] ?? index, heading })),
    rows: rows.map((row) => ({ row: numberOf(row), cells: row.cells })),
  };
}
