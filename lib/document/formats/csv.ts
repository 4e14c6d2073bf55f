// CSV as people and spreadsheets save it: finds its delimiter. It uses nothing of Node.js, so it runs in the browser too.
import { DELIMITERS, type FileSettings } from '../../model/config/file-settings';
import { problem } from '../../model/problems/problem';
import { positionIn } from '../values/text';
import { csvRows, type CsvRow } from './table/csv-rows';
import { headerIn, SAMPLE, unreadable, without, type OnSkip, type Sheet } from './table/sheet';
import { recordsOf, type TableSettings } from './table/table';

/** No text that is read has it, so each line is one value. */
const NO_DELIMITER = '\0';
/** Excel's way to name the delimiter. */
const SEP_LINE = /^"?sep=([^"\n])"?[,;\t ]*(?=\n|$)/i;
/** Ctrl+Z, with which old Windows programs end a file. */
const END_OF_FILE = '\x1a';
const OTHER_FORMAT = /^\s*(?:<[?!\p{L}]|\{|\[\s*["{[\]])/u;

interface Layout {
  delimiter: string;
  headerLine: number;
  /** How many rows of the sample have as many cells as the header. Far more if all do, and there are several. */
  fitting: number;
}

function layoutWith(delimiter: string, sample: CsvRow[], width: number | undefined): Layout {
  const start = width ? 0 : headerIn(sample);
  const header = sample[start];
  if (!header || width === 1) return { delimiter, headerLine: 0, fitting: 0 };
  const fitting = sample.slice(start).filter(({ cells }) => cells.length === (width ?? header.cells.length));
  const allFit = sample.length > 1 && fitting.length === sample.length;
  // Quotation marks are out of place for a wrong delimiter.
  const irregular = fitting.filter((row) => row.isIrregular || row.problem).length;
  const score = (allFit ? 2 * SAMPLE : fitting.length) - irregular / SAMPLE / 2;
  return { delimiter, headerLine: header.line, fitting: header.isIrregular && !allFit ? score / SAMPLE : score };
}

/** The text with plain line ends, and the delimiter that its first line has named, if any. That line is left empty. */
function normalise(original: string): { text: string; named: string | undefined } {
  const csv = { delimiter: ',' };
  if (OTHER_FORMAT.test(original)) throw unreadable(csv, 1, problem('data', 'csv-other-format'));
  const lines = original.replace(/^\ufeff+/, '').replace(/\r\n?/g, '\n');
  const [sepLine = '', named] = SEP_LINE.exec(lines) ?? [];
  const text = lines.slice(sepLine.length, lines.endsWith(END_OF_FILE) ? -1 : undefined);
  if (text.includes('\0'))
    throw unreadable(csv, positionIn(text, text.indexOf('\0')).line, problem('data', 'csv-null-character'));
  return { text, named };
}

/** With `mayLackHeader`, text in which no header is found is split all the same. Otherwise it is a single column. */
export function csvSheet(original: string, { skipRows, columns }: FileSettings = {}, mayLackHeader = false): Sheet {
  const { text, named } = normalise(original);
  // Excel does not show the line that names the delimiter.
  const rowsWith = (delimiter: string, onSkip?: OnSkip): Generator<CsvRow> =>
    without(skipRows, csvRows(text, delimiter, named ? 0 : 1), onSkip);
  const present = named ? [named] : DELIMITERS.filter((each) => text.includes(each));
  const [best] = present
    .map((each) => layoutWith(each, [...rowsWith(each).take(SAMPLE)], columns?.length))
    .filter(({ fitting }) => fitting > 0)
    .sort((a, b) => b.fitting - a.fitting);
  const isSplit = mayLackHeader || Number(columns?.length) > 1;
  const unsplit = columns?.length === 1 ? NO_DELIMITER : ',';
  const delimiter = best?.delimiter ?? named ?? (isSplit ? present[0] : undefined) ?? unsplit;
  return { rows: (onSkip) => rowsWith(delimiter, onSkip), headerLine: best?.headerLine ?? 0, delimiter };
}

/** One record for each row, with its values as they are written. */
export const parseCsv = (text: string, settings?: TableSettings): Record<string, string>[] => [
  ...recordsOf(csvSheet(text, settings), settings),
];
