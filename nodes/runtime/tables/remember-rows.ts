// Reads the entries that a node is to remember out of a message and its reply.
import { Template } from '../../../lib/calls/template';
import type { Subject } from '../../../lib/document/fields/field';
import { faultOf } from '../../../lib/document/formats/entry-sheet';
import { isRounded } from '../../../lib/document/values/decimal';
import { entryKey, entryText } from '../../../lib/document/values/entry-key';
import { isPlaceholder } from '../../../lib/document/values/identifier';
import { textOf } from '../../../lib/document/values/text';
import { SourceField } from '../../../lib/mapping/source/source-field';
import { valuesByItem } from '../../../lib/mapping/source/values-by-item';
import { MASK } from '../../../lib/masking/masks';
import { excerpt, problem, ProblemError, type Problem } from '../../../lib/model/problems/problem';
import type { Remembering } from '../../../lib/model/protocol/commands';
import { IN_REPLY, isRowList, rememberRows } from '../../../lib/model/work/remember';
import { isTableName, LONGEST_TABLE_NAME } from '../../../lib/model/work/tables';

/** They share a commit with the attempt's other work. */
const MOST_ENTRIES = 5000;

export interface Subjects {
  message: () => Subject;
  reply: () => Subject;
}

interface Reader {
  written: string;
  /** An item of a list that has no value gives undefined. */
  read: (subjects: Subjects, node: string) => unknown[];
}

function textIn(hit: unknown, field: string): string {
  if (isRounded(hit)) throw new ProblemError(problem('data', 'rounded-number', { field, value: String(hit) }));
  const text = hit === null || hit === undefined ? '' : textOf(hit);
  if (text === undefined) throw new ProblemError(problem('data', 'identifier-not-text', { field }));
  if (!entryText(text) || isPlaceholder(entryText(text)) || text.includes(MASK))
    throw new ProblemError(problem('data', 'remember-field-empty', { field }));
  return text;
}

function readerOf(written: string): Reader {
  const place = written.startsWith(IN_REPLY) ? 'reply' : 'message';
  const source = place === 'reply' ? written.slice(IN_REPLY.length) : written;
  if (source.includes('{{')) {
    const template = new Template(source);
    return { written, read: (subjects, node) => [template.fill(subjects[place], node)] };
  }
  const field = new SourceField(source);
  return { written, read: (subjects) => valuesByItem(field, subjects[place]()) };
}

const withoutGaps = (hits: unknown[]): unknown[] => hits.filter((hit) => hit !== undefined);

/** Lists are paired item by item. Throws if there is no pair, or an entry would be lost or wrong. */
function pairsOf(key: Reader, value: Reader, subjects: Subjects, node: string): Map<string, string> {
  let [keys, values] = [key.read(subjects, node), value.read(subjects, node)];
  if (keys.length < 2 || values.length < 2) [keys, values] = [withoutGaps(keys), withoutGaps(values)];
  for (const [hits, { written }] of [
    [keys, key],
    [values, value],
  ] as const)
    if (withoutGaps(hits).length === 0)
      throw new ProblemError(problem('data', 'remember-field-empty', { field: written }));
  if (keys.length !== values.length)
    throw new ProblemError(problem('data', 'remember-unpaired', { keys: keys.length, values: values.length }));
  const pairs = new Map<string, string>();
  for (const [at, hit] of keys.entries()) {
    if (hit === undefined && values[at] === undefined) continue;
    const [name, text] = [entryKey(textIn(hit, key.written)), entryText(textIn(values[at], value.written))];
    const fault = faultOf(name, text);
    if (fault) throw new ProblemError(fault);
    if ((pairs.get(name) ?? text) !== text)
      throw new ProblemError(problem('data', 'remember-key-twice', { value: excerpt(name, 60) }));
    pairs.set(name, text);
  }
  return pairs;
}

export class RememberRows {
  private readonly rows: { table: string; key: Reader; value: Reader }[];

  /** Returns nothing for a node that remembers nothing. Throws if the setting is invalid. */
  static read(saved: unknown): RememberRows | undefined {
    if (!isRowList(saved)) throw new ProblemError(problem('flow', 'remember-incomplete'));
    return rememberRows(saved).length > 0 ? new RememberRows(saved) : undefined;
  }

  private constructor(saved: unknown) {
    this.rows = rememberRows(saved).map(({ table, key, value }) => {
      if (!table || !key || !value) throw new ProblemError(problem('flow', 'remember-incomplete'));
      if (!isTableName(entryText(table)))
        throw new ProblemError(problem('flow', 'table-unnamed', { limit: LONGEST_TABLE_NAME }));
      return { table: entryText(table), key: readerOf(key), value: readerOf(value) };
    });
  }

  /** Returns the problem if an entry would be lost or wrong. */
  entriesIn(subjects: Subjects, node: string): Remembering['entries'] | Problem {
    const entries: Remembering['entries'] = [];
    for (const { table, ...row } of this.rows) {
      try {
        const pairs = pairsOf(row.key, row.value, subjects, node);
        if (entries.length + pairs.size > MOST_ENTRIES)
          throw new ProblemError(problem('data', 'remember-too-many', { limit: MOST_ENTRIES }));
        for (const [key, value] of pairs) entries.push({ table, key, value });
      } catch (error) {
        return problem('flow', 'not-remembered', { node, table }, [ProblemError.from(error).problem]);
      }
    }
    return entries;
  }
}
