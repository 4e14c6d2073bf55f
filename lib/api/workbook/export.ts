// History as a file: a CSV of codes for scripts, and a workbook that reads like the screen.
import { stringify } from 'csv-stringify/sync';
import { shownStatus } from '../../model/api/shown-status';
import type { OperationView } from '../../model/api/views';
import { describe, problem, type Language, type Problem, type ProblemCode } from '../../model/problems/problem';
import type { Operation } from '../../model/work/operations';
import type { Context } from '../context';
import { matchingOperations, type OperationFilter } from '../filters/operation-search';
import { LARGEST_PAGE, readPage } from '../filters/paging';
import { operationView, operationViews } from '../views/operations';
import { csvColumns, fieldCells, searchFieldNames } from '../views/search-columns';
import { wordingOf } from '../views/wording';
import type { Cell } from './cells';
import { streamWorkbook } from './stream';
import { wallClock } from './wall-clock';

const CSV_COLUMNS: (keyof OperationView)[] = [
  'id',
  'createdAt',
  'routeName',
  'key',
  'status',
  'reason',
  'attempts',
  'ruleName',
  'run',
  'parent',
  'case',
  'updatedAt',
  'route',
  'rule',
];

interface Column {
  title: string;
  width: number;
  cell: (operation: OperationView) => Cell;
}

/** Yields at least one page, which may be empty. */
async function* pagesOf(filter: OperationFilter, context: Context): AsyncGenerator<Operation[]> {
  let before: number | undefined;
  do {
    const page = await readPage({ limit: LARGEST_PAGE, before }, (range) => matchingOperations(filter, context, range));
    yield page.items;
    before = page.next ?? undefined;
  } while (before !== undefined);
}

export async function* exportCsv(filter: OperationFilter, context: Context): AsyncGenerator<string> {
  const names = searchFieldNames(context);
  let first = true;
  for await (const operations of pagesOf(filter, context)) {
    const wording = await wordingOf(context);
    const views = operations.map((operation) => operationView(operation, wording));
    const rows = views.map((view) => ({ ...view, cells: fieldCells(names, view.fields) }));
    // Without the byte order mark, Excel misreads UTF-8. Some spreadsheets also split at a semicolon or tab.
    yield stringify(rows, {
      columns: [...CSV_COLUMNS.map((key) => ({ key })), ...csvColumns(names)],
      header: first,
      bom: first,
      escape_formulas: true,
      quoted_match: /[;\t\r\n]/,
      record_delimiter: 'windows',
    });
    first = false;
  }
}

const word = (code: ProblemCode, language: Language, params?: Problem['params']): string =>
  describe(problem('data', code, params), language);

function screenColumns(language: Language, timeZone: string, fieldNames: string[]): Column[] {
  const localTime = wallClock(timeZone);
  const moments = new Intl.DateTimeFormat(language, { timeZone, dateStyle: 'medium', timeStyle: 'medium' });
  function details({ explanation, nextAttemptAt }: OperationView): Cell {
    if (explanation?.code !== 'waits-for-retry' || !nextAttemptAt) return explanation?.message ?? null;
    const time = moments.format(new Date(nextAttemptAt));
    return `${word('sheet-next-attempt', language, { time })} · ${explanation.message}`;
  }
  const column = (code: ProblemCode, width: number, cell: Column['cell']): Column => ({
    title: word(code, language),
    width,
    cell,
  });
  return [
    column('sheet-key', 24, ({ key }) => key),
    ...fieldNames.map((title): Column => ({
      title,
      width: 24,
      cell: ({ fields }) => fieldCells([title], fields)[0] ?? null,
    })),
    column('sheet-operation', 12, ({ id }) => id),
    column('sheet-status', 18, (operation) => word(`sheet-${shownStatus(operation)}`, language)),
    column('sheet-route', 24, ({ routeName }) => routeName),
    column('sheet-details', 80, details),
    column('sheet-arrived', 21, ({ createdAt }) => ({ localTime: localTime(Date.parse(createdAt)) })),
  ];
}

export function exportWorkbook(
  filter: OperationFilter,
  timeZone: string,
  context: Context,
): AsyncGenerator<Uint8Array> {
  const { language } = context;
  const columns = screenColumns(language, timeZone, searchFieldNames(context));
  async function* rows(): AsyncGenerator<Cell[][]> {
    for await (const operations of pagesOf({ view: 'records', ...filter }, context)) {
      yield (await operationViews(operations, context)).map((view) => columns.map(({ cell }) => cell(view)));
    }
  }
  const layout = { name: word('sheet-name', language), timeFormat: word('sheet-time-format', language), columns };
  return streamWorkbook(layout, rows());
}
