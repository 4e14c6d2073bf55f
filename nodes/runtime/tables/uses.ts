// Which routes use which tables.
import { entryText } from '../../../lib/document/values/entry-key';
import { routesBefore } from '../wiring/routes-behind';
import type { Vertex } from '../wiring/graph';
import type { Wiring } from '../wiring/wiring';

const known = new WeakMap<Wiring, Map<string, string[]>>();

function tablesOf({ saved }: Vertex): string[] {
  const { type, fields, remember } = saved as { type: string; fields?: unknown; remember?: unknown };
  const rows = type === 'dispatch-map' ? fields : type.startsWith('dispatch-') && remember;
  const names = Array.isArray(rows) ? (rows as ({ table?: unknown } | null)[]).map((row) => row?.table) : [];
  return names.flatMap((name) => (typeof name === 'string' && entryText(name)) || []);
}

/** By a table's name, the ids of the dispatches and routes whose work reads it or remembers in it. */
export function tableUses(wiring: Wiring): ReadonlyMap<string, string[]> {
  let uses = known.get(wiring);
  if (uses) return uses;
  const users = [...wiring.graph.values()].flatMap((vertex) => tablesOf(vertex).map((table) => ({ table, vertex })));
  uses = new Map();
  for (const [table, own] of Map.groupBy(users, (user) => user.table))
    uses.set(table, routesBefore(wiring, new Set(own.map(({ vertex }) => vertex.id))));
  known.set(wiring, uses);
  return uses;
}
