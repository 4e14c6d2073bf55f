// Which routes use which tables.
import { entryText } from '../../../lib/document/values/entry-key';
import { listedOrigins, tableOfOrigin } from '../../../lib/model/config/call-settings';
import { isJsonObject } from '../../../lib/model/objects';
import { routesBefore } from '../wiring/routes-behind';
import type { Vertex } from '../wiring/graph';
import type { Wiring } from '../wiring/wiring';

const known = new WeakMap<Wiring, Map<string, string[]>>();

const tablesIn = (rows: unknown): unknown[] =>
  Array.isArray(rows) ? rows.filter(isJsonObject).map(({ table }) => table) : [];

function tablesOf(wiring: Wiring, { saved }: Vertex): string[] {
  if (!saved.type.startsWith('dispatch-')) return [];
  const { fields, remember, connection } = saved as Record<string, unknown>;
  const { origins } =
    (typeof connection === 'string' && (wiring.savedNode(connection) as Record<string, unknown>)) || {};
  const names = [...tablesIn(fields), ...tablesIn(remember), ...listedOrigins(origins).map(tableOfOrigin)];
  return names.flatMap((name) => (typeof name === 'string' && entryText(name)) || []);
}

/** By a table's name, the ids of the dispatches and routes whose work reads it or remembers in it. */
export function tableUses(wiring: Wiring): ReadonlyMap<string, string[]> {
  let uses = known.get(wiring);
  if (uses) return uses;
  const users = [...wiring.graph.values()].flatMap((vertex) =>
    tablesOf(wiring, vertex).map((table) => ({ table, vertex })),
  );
  uses = new Map();
  for (const [table, own] of Map.groupBy(users, (user) => user.table))
    uses.set(table, routesBefore(wiring, new Set(own.map(({ vertex }) => vertex.id))));
  known.set(wiring, uses);
  return uses;
}
