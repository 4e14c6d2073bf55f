// The origins that a table allows a connection to call: those of its keys and values that are URLs.
import type { Engine } from '../engine/engine';
import type { EntryPage } from '../store/queries/tables/entries';

const PAGE = 2000;

async function originsIn(engine: Engine, table: string): Promise<Set<string>> {
  const origins = new Set<string>();
  for (let after: string | null = ''; after !== null;) {
    const { items, next }: EntryPage = await engine.read('findEntries', { table, after, limit: PAGE });
    for (const text of items.flatMap(({ key, value }) => [key, value])) {
      const url = /^https?:\/\//i.test(text) && URL.parse(text);
      if (url) origins.add(url.origin);
    }
    after = next;
  }
  return origins;
}

interface Reading {
  revision: number;
  origins: Promise<Set<string>>;
}

const known = new WeakMap<Engine, Map<string, Reading>>();

/** As the table is now. Its entries are read again only after a change. Rejects if the store is away. */
export async function allowedOrigins(engine: Engine, table: string): Promise<ReadonlySet<string>> {
  const tables = known.get(engine) ?? new Map<string, Reading>();
  known.set(engine, tables);
  const revision = await engine.read('tableRevision', table);
  let read = tables.get(table);
  if (read?.revision !== revision) {
    tables.set(table, (read = { revision, origins: originsIn(engine, table) }));
    read.origins.catch(() => tables.delete(table));
  }
  return read.origins;
}
