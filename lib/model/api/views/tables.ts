// The responses about tables.
import { Type, type Static } from '@sinclair/typebox';
import { ENTRY_SOURCES } from '../../work/tables';
import { about, COUNT, FLAG, ID, listOf, oneOf, orNull, shape, TEXT, TIME } from '../json-schema';
import { pageOf } from './common';

export type TableView = Static<typeof TABLE>;
const TABLE = shape(
  {
    name: TEXT,
    size: about('How many entries it has', COUNT),
    changedAt: orNull(TIME),
    routes: about('The deployed routes that read it or remember in it', listOf(shape({ id: TEXT, name: TEXT }))),
    mayEdit: FLAG,
  },
  { title: 'Table' },
);

export type EntryView = Static<typeof ENTRY>;
const ENTRY = shape(
  {
    key: TEXT,
    value: TEXT,
    remembered: about('A flow has written it, so its key matches in this letter case only', FLAG),
    revision: about('Pass it with a change, which is then refused if someone else has been faster', ID),
    changedAt: TIME,
    changedBy: orNull(TEXT),
  },
  { title: 'Entry' },
);

/** A null `before` is a new entry, and a null `value` a deletion. */
const DIFFERENCE = { key: TEXT, before: orNull(TEXT), value: orNull(TEXT) };

export type EntryChangeView = Static<typeof ENTRY_CHANGE>;
const ENTRY_CHANGE = shape(
  {
    id: ID,
    ...DIFFERENCE,
    at: TIME,
    source: oneOf(ENTRY_SOURCES),
    user: orNull(TEXT),
    note: orNull(TEXT),
    operation: about('The one that has remembered it', orNull(ID)),
  },
  { title: 'EntryChange' },
);

export type EditView = Static<typeof EDIT>;
const EDIT = shape(
  {
    added: COUNT,
    changed: COUNT,
    deleted: COUNT,
    unchanged: COUNT,
    continued: about('How many records have lacked one of the entries', COUNT),
  },
  { title: 'TableEdit' },
);

export type ImportView = Static<typeof IMPORT>;
const IMPORT = shape(
  {
    ...EDIT.properties,
    revision: about('Pass that of a preview to the import, which then overwrites no later change', COUNT),
    headings: about('The row that is taken for headings', orNull(listOf(TEXT))),
    changes: about('The first 50 of each kind', listOf(shape(DIFFERENCE))),
    problems: about(
      'Of a preview: the first 50 rows that keep the sheet out',
      listOf(shape({ row: ID, message: TEXT })),
    ),
    problemCount: COUNT,
  },
  { title: 'TableImport' },
);

export const TABLE_RESPONSES = {
  'GET tables': shape({ items: listOf(TABLE), next: Type.Null() }),
  'GET tables/:id/entries': shape({ items: listOf(ENTRY), next: orNull(TEXT) }),
  'POST tables/:id/entries': EDIT,
  'POST tables/:id/entries/delete': EDIT,
  'POST tables/:id/import': IMPORT,
  'GET tables/:id/trail': pageOf(ENTRY_CHANGE),
};
