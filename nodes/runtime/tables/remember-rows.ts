// Reads the entries that a node is to remember out of a message and its reply.
import { Template } from '../../../lib/calls/template';
import { compileField, hitsOf, type Subject } from '../../../lib/document/fields/field';
import { faultOf } from '../../../lib/document/formats/entry-sheet';
import { isRounded } from '../../../lib/document/values/decimal';
import { entryKey, entryText } from '../../../lib/document/values/entry-key';
import { isPlaceholder } from '../../../lib/document/values/identifier';
import { textOf } from '../../../lib/document/values/text';
import { MASK } from '../../../lib/masking/masks';
import { problem, ProblemError, type Problem } from '../../../lib/model/problems/problem';
import type { Remembering } from '../../../lib/model/protocol/commands';
import { IN_REPLY, isRowList, rememberRows } from '../../../lib/model/work/remember';
import { isTableName, LONGEST_TABLE_NAME } from '../../../lib/model/work/tables';

/** They share a commit with the attempt's other work. */
const MOST_ENTRIES = 5000;

export interface Subjects {
  message: () => Subject;
  reply: () => Subject;
}

/** Gives at least one text, and throws if it cannot. */
type Reader = (subjects: Subjects, node: string) => string[];

function textIn(hit: unknown, field: string): string {
  if (isRounded(hit)) throw new ProblemError(problem('data', 'rounded-number', { field, value: String(hit) }));
  const text = hit === null ? '' : textOf(hit);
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
    return (subjects, node) => [template.fill(subjects[place], node)];
  }
  const { locate } = compileField(source);
  return (subjects) => {
    const hits = hitsOf(locate(subjects[place]()));
    return (hits.length > 0 ? hits : [null]).map((hit) => textIn(hit, written));
  };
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

  /** Fields with several values are paired in their order. Returns the problem if an entry would be lost or wrong. */
  entriesIn(subjects: Subjects, node: string): Remembering['entries'] | Problem {
    const entries: Remembering['entries'] = [];
    for (const { table, key: readKeys, value: readValues } of this.rows) {
      try {
        const [keys, values] = [readKeys(subjects, node).map(entryKey), readValues(subjects, node).map(entryText)];
        if (keys.length !== values.length)
          throw new ProblemError(problem('data', 'remember-unpaired', { keys: keys.length, values: values.length }));
        if (entries.length + keys.length > MOST_ENTRIES)
          throw new ProblemError(problem('data', 'remember-too-many', { limit: MOST_ENTRIES }));
        for (const [at, key] of keys.entries()) {
          const value = values[at] ?? '';
          const fault = faultOf(key, value);
          if (fault) throw new ProblemError(fault);
          entries.push({ table, key, value });
        }
      } catch (error) {
        return problem('flow', 'not-remembered', { node, table }, [ProblemError.from(error).problem]);
      }
    }
    return entries;
  }
}
